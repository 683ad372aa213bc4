"""What the user chooses about a project's results, beyond its documents, words and topic model.

It imports nothing heavy, so that --help can show the defaults. None means "chosen for the corpus".
"""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from textviz.checks import require_among, require_type, require_whole, require_within
from textviz.models.settings import LAST_SEED, MOST_TOPICS, N_PAIRS, N_WORDS, WINDOW, TopicSettings

if TYPE_CHECKING:
    from textviz.ingest.corpus import Corpus
    from textviz.models.encoder import SentenceVectors
    from textviz.models.topic_model import TopicModel

REPORT_PRESETS = ("findings", "paper")

TONES = ("all", "negative", "positive")


def _within(default: float | None, low: float, high: float) -> Any:
    return field(default=default, metadata={"limits": (low, high)})


def limits(settings: Any, name: str) -> tuple[Any, Any]:
    """The least and the most that a setting may be."""
    return next(x.metadata["limits"] for x in fields(settings) if x.name == name)


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if "limits" in setting.metadata and not (value is None and setting.default is None):
                low, high = setting.metadata["limits"]
                require_within(setting.name, value, low, high)
                if isinstance(low, int):
                    require_whole(setting.name, value, low)


@dataclass(frozen=True)
class TableSettings(_Checked):
    """How the topics are tabulated."""

    relevance: float = _within(0.6, 0.0, 1.0)
    level: str = "topics"  # or "themes"
    tone: str = "all"  # or count only the "negative" or the "positive" mentions
    coded_column: str = ""  # the user's earlier coding, against which the counts are checked
    period: str | None = None
    every: int = _within(1, 1, 100)  # periods in one step of a trend
    group_by: str = ""  # one column, which holds while `columns` is empty
    columns: tuple[str, ...] = ()  # what the topics are set against; by default the rating, or the labels
    breaks: str = ""  # where the periods of the evolution begin, as typed
    period_names: tuple[
        tuple[str, str, str], ...
    ] = ()  # a period, its topic's automatic name, and the user's

    def __post_init__(self) -> None:
        super().__post_init__()
        require_among("level", self.level, ("topics", "themes"))
        require_among("tone", self.tone, TONES)
        if isinstance(self.breaks, list | tuple):
            object.__setattr__(self, "breaks", ", ".join(map(str, self.breaks)))
        names = [self.columns] if isinstance(self.columns, str) else self.columns
        require_type("columns", names, list, tuple)
        object.__setattr__(self, "columns", tuple(map(str, names)))


@dataclass(frozen=True)
class SweepSettings(_Checked):
    """The numbers of topics to try."""

    first: int = _within(2, 2, MOST_TOPICS - 1)
    last: int = _within(20, 3, MOST_TOPICS)
    step: int = _within(1, 1, 100)

    @property
    def numbers(self) -> range:
        return range(self.first, max(self.last, self.first + 1) + 1, self.step)


@dataclass(frozen=True)
class KeywordSettings(_Checked):
    method: str = "tfidf"
    n: int = _within(10, 1, 50)


@dataclass(frozen=True)
class LsiSettings(_Checked):
    n_dims: int = _within(100, 2, 500)
    weighting: str = "tfidf"


@dataclass(frozen=True)
class SearchSettings(_Checked):
    method: str = "blend"
    expand: str = "none"  # or "lsi" or "plsa"
    overlap: float = _within(0.8, 0.6, 1.0)  # of near duplicates


@dataclass(frozen=True)
class MapSettings(_Checked):
    n_clusters: int | None = _within(None, 2, 100)
    similarity: float = _within(0.85, 0.5, 0.99)  # of near-synonyms


@dataclass(frozen=True)
class NetworkSettings(_Checked):
    source: str | None = None  # "labels" or "topics"
    window: int = _within(WINDOW, 1, 10)
    n_words: int = _within(N_WORDS, 5, 50)
    n_pairs: int = _within(N_PAIRS, 10, 300)
    min_label_size: int = _within(1, 1, 10**7)
    facets: bool = False
    # Co-word analysis
    measure: str | None = None
    keywords: str | None = None  # a column; "" is the text's words
    coword_words: int = _within(50, 5, 150)
    coword_pairs: int = _within(150, 10, 500)
    whole_documents: bool = False

    @property
    def by_topic(self) -> bool:
        return self.source in ("topics", "keywords")

    @property
    def coword_window(self) -> int | None:
        return None if self.whole_documents else self.window


@dataclass(frozen=True)
class ClassifySettings(_Checked):
    features: str | None = None
    classifier: str = "svm"
    test: str = "random"  # or "date", or a column that marks rows as "test"
    share: float = _within(0.25, 0.01, 0.99)
    learn_none: bool = False
    n_topics: int | None = _within(None, 2, 1000)
    n_dims: int = _within(220, 2, 1000)
    seed: int = _within(0, 0, LAST_SEED)


@dataclass(frozen=True)
class OrientationSettings(_Checked):
    positive: str | None = None  # seed words, as typed
    negative: str | None = None
    n_topics: int = _within(50, 2, 200)


@dataclass(frozen=True)
class ReportSettings:
    quotes: bool = True  # whether the report holds source text
    title: str = ""  # by default it names the corpus
    preset: str = "findings"
    sections: tuple[str, ...] = ("preset",)  # "preset" is the preset's own, and "-NAME" leaves one out

    def __post_init__(self) -> None:
        require_type("title", self.title, str)
        require_among("preset", self.preset, REPORT_PRESETS)
        names = [self.sections] if isinstance(self.sections, str) else self.sections
        require_type("sections", names, list, tuple)
        object.__setattr__(self, "sections", tuple(map(str, names)))


# A filter can take away the labels, dates or column that a setting names. The setting is kept for when they
# return, and these functions say what holds meanwhile.


def network_in_use(corpus: "Corpus", chosen: NetworkSettings) -> NetworkSettings:
    """Its source is "keywords" where the labels are too rare for networks: co-word analysis comes first."""
    from textviz.analysis.network import keywords

    if chosen.keywords not in ("", *keywords.listing_columns(corpus), *corpus.columns):
        chosen = replace(chosen, keywords=keywords.usual_column(corpus))
    if chosen.source is None and keywords.labels_are_keywords(corpus):
        return replace(chosen, source="keywords", min_label_size=1)
    sizes = [len(rows) for rows in corpus.label_rows.values()]
    usual = "labels" if len(sizes) > 1 else "topics"
    if not sizes or (chosen.source or usual) == "topics":
        return replace(chosen, source="topics", min_label_size=1)
    return replace(chosen, source="labels", min_label_size=min(chosen.min_label_size, max(sizes)))


def classify_in_use(
    corpus: "Corpus", chosen: ClassifySettings, vectors: "SentenceVectors | None"
) -> ClassifySettings:
    from textviz.analysis.classify.features import SENTENCES, usual_kind
    from textviz.analysis.classify.splits import ways_to_test

    test = chosen.test if chosen.test in ways_to_test(corpus) else "random"
    is_open = chosen.features is None or (chosen.features == SENTENCES and vectors is None)
    features = usual_kind(vectors) if is_open else chosen.features
    return replace(
        chosen, features=features, test=test, learn_none=chosen.learn_none and not all(corpus.labels)
    )


def at_level(model: "TopicModel", level: str) -> "TopicModel":
    """The model of the topics, or of their themes."""
    return model.by_theme if level == "themes" else model


def swept(topics: TopicSettings) -> TopicSettings:
    """What a sweep fits. It leaves out the present number, so that taking its advice starts no new sweep."""
    from textviz.analysis.topics.sweep import SWEEPABLE

    method = topics.method if topics.method in SWEEPABLE else "lda"
    return replace(topics, method=method, n_topics=TopicSettings().n_topics).in_effect()
