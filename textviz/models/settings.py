"""What the user chooses about a topic model."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain
from statistics import median, median_low
from typing import TYPE_CHECKING, Any

from textviz import han
from textviz.checks import as_tuples, require_among, require_type, require_whole, require_within
from textviz.models.codebook.code import Code, numbered
from textviz.wording import Note, note

if TYPE_CHECKING:
    from textviz.ingest.corpus import Corpus

METHODS = ("mentions", "semantic", "lda", "plsa", "labeled_lda", "nmf", "hdp")
AUTO = "auto"  # "mentions", "semantic" or "lda", whichever suits the corpus
CODEBOOK = "codebook"  # counts the user's codes, and finds no topics
SHORT_TEXT = 300  # letters, or half as many Chinese characters; longer texts tend to mix subjects
FEWEST_SEMANTIC, MOST_SEMANTIC = 20, 250_000  # the documents for which "auto" may choose semantic topics
INFERENCES = ("fast", "gibbs", "gensim")
MENTIONED = 20  # the usual number of topics of mentions
MOST_TOPICS, LAST_SEED = 1000, 2**32 - 1
WINDOW, N_WORDS, N_PAIRS = 5, 20, 100  # PL-LDA's window and the size of its networks, as in its paper
IGNORED = "models.ignored"  # the key of the note on options that have no effect
CHOSE = "models.chose_"  # how the keys of the notes on what "auto" chose begin
# The headings of a column of opinion: a question, or such as "Review".
_ASKS_OPINION = re.compile(
    r"(?i)[?？]|\breview(?!ed|er)|feedback|improve|suggestion|complaint|评价|評價|意见|意見|建议|建議|反馈"
)
_OPTIONS = {
    AUTO: ("n_topics", "inference", "alpha", "beta", "seed_words"),
    "mentions": ("n_topics", "seed_words"),
    "semantic": ("n_topics", "seed_words"),
    "lda": ("n_topics", "inference", "alpha", "beta", "seed_words"),
    "plsa": ("n_topics", "tempering", "normalise", "label_start"),
    "labeled_lda": ("alpha", "beta"),
    "nmf": ("n_topics",),
    "hdp": (),
    CODEBOOK: ("codes", "learn"),
}


def ignored_notes(method: str, options: Sequence[str]) -> tuple[Note, ...]:
    """Says that `options`, if there are any, have no effect under `method`."""
    return (note(IGNORED, method=method, options=", ".join(options)),) if options else ()


def page_notes(notes: Iterable[Note]) -> list[Note]:
    """The notes to show on a page, which keeps the options of other methods for when they are chosen."""
    return [x for x in notes if x.key != IGNORED]


def _as_group(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


@dataclass(frozen=True)
class TopicSettings:
    """Which topic model to fit, and how. An option of another method has no effect, and leaves a note.

    method       "mentions", "semantic", "lda", "plsa", "labeled_lda", "nmf", "hdp" or "codebook"; or "auto",
                 which is "mentions" for opinion, and else "semantic" for short texts and "lda" for long ones
    n_topics     the number of topics; Labeled LDA and HDP set their own
    seed         the same seed gives the same topics
    inference    for LDA: "fast", "gibbs" or "gensim"
    alpha, beta  for LDA and Labeled LDA: the priors of documents and of topics; None leaves them to the model
    seed_words   for LDA, mentions and semantic topics: a list of words for each seeded topic
    tempering    for PLSA: the exponent of tempered EM, from 0.5 to 1
    normalise    for PLSA: divide the counts by document length and word frequency
    label_start  for PLSA: each document begins on its labels' topics
    codes        for "codebook": a Code for each topic
    learn        for "codebook": add the passages that say the same as the rules' in other words
    """

    method: str = "lda"
    n_topics: int = 10
    seed: int = 0
    inference: str = "fast"
    alpha: float | None = None
    beta: float | None = None
    seed_words: tuple[tuple[str, ...], ...] = ()
    tempering: float = 1.0
    normalise: bool = False
    label_start: bool = False
    codes: tuple[Code, ...] = ()
    learn: bool = True

    def __post_init__(self) -> None:
        """Takes seed words as lists too, a lone word for a group of one, and NumPy's numbers for Python's."""
        given = () if self.seed_words is None else self.seed_words
        given = as_tuples(given.values() if isinstance(given, Mapping) else given)
        groups = tuple(map(_as_group, _as_group(given)))
        for word in chain.from_iterable(groups):
            require_type("seed_words", word, str)
        object.__setattr__(self, "seed_words", groups)
        object.__setattr__(self, "codes", numbered(self.codes))
        for name in ("n_topics", "seed", "alpha", "beta", "tempering", "normalise", "label_start", "learn"):
            object.__setattr__(self, name, as_tuples(getattr(self, name)))

    @property
    def ignored(self) -> list[str]:
        """The options that are set, but belong to other methods."""
        own = ("method", "seed", *_OPTIONS[self.method])
        return [x.name for x in fields(self) if x.name not in own and getattr(self, x.name) != x.default]

    def in_effect(self) -> "TopicSettings":
        """These settings, with the options of other methods at their defaults. Refuses impossible ones."""
        require_among("method", self.method, (AUTO, *METHODS, CODEBOOK))
        own = {name: getattr(self, name) for name in _OPTIONS[self.method]}
        used = TopicSettings(self.method, seed=self.seed, **own)
        require_among("inference", used.inference, INFERENCES)
        require_whole("n_topics", used.n_topics, 1)
        require_whole("seed", used.seed, 0, LAST_SEED)
        require_within("tempering", used.tempering, 0.5, 1)
        for name, prior in (("alpha", used.alpha), ("beta", used.beta)):
            if prior is not None:
                require_within(name, prior, 0.000001, 1000)
        groups = (tuple(filter(None, map(str.strip, group))) for group in used.seed_words)
        return replace(used, seed_words=tuple(filter(None, groups)))


def _is_opinion(corpus: "Corpus", texts: list[str]) -> bool:
    """Whether the `texts` praise and complain. Answers to a question may do so in plain words."""
    from textviz.text.languages import detect
    from textviz.text.tone import LANGUAGES, OPINION_PER_100, opinion_rate

    headings = [name for layout in corpus.origin.layouts for name in (*layout.text, *layout.questions)]
    is_asked = any(map(_ASKS_OPINION.search, headings)) and set(detect(texts)) <= set(LANGUAGES)
    are_papers = bool(corpus.keyword_columns)
    return is_asked or (not are_papers and opinion_rate(texts) >= OPINION_PER_100)


def choose_method(
    settings: TopicSettings, corpus: "Corpus", *, mentions: bool = True
) -> tuple[TopicSettings, tuple[Note, ...]]:
    """`settings` with the method to fit, and a note that says why if that is not the one they name.

    It goes by the texts as written, so that a change of stop words never changes the method.
    Without `mentions`, "auto" takes a method that finds main subjects.
    """
    from textviz.text.clauses import are_single_clauses

    if settings.method not in (AUTO, "mentions"):
        return settings, ()
    rows = (~corpus.no_answer).nonzero()[0]
    texts = [corpus.texts[row][:2000] for row in rows[:: len(rows) // 1000 + 1]] or [""]
    length = int(median(corpus.lengths[rows].tolist())) if len(rows) else 0
    if settings.method == "mentions":
        if not are_single_clauses(texts):
            return settings, ()
        method, why = "semantic", note("models.chose_single_clauses")
    elif replace(settings, method="semantic").ignored != settings.ignored:
        method, why = "lda", note("models.chose_by_options")
    elif mentions and not are_single_clauses(texts) and _is_opinion(corpus, texts):
        method, why = "mentions", note("models.chose_mentions")
    elif median_low(han.width(text[: SHORT_TEXT + 1]) for text in texts) > SHORT_TEXT:
        method, why = "lda", note("models.chose_by_length", characters=length)
    elif len(rows) < FEWEST_SEMANTIC:
        method, why = "lda", note("models.chose_for_few", fewest=FEWEST_SEMANTIC)
    elif len(rows) > MOST_SEMANTIC:
        method, why = "lda", note("models.chose_for_many", most=MOST_SEMANTIC)
    else:
        method, why = "semantic", note("models.chose_semantic", characters=length)
    return replace(settings, method=method), (why,)


def first_settings(corpus: "Corpus") -> TopicSettings:
    """Those of a new project. People mention more matters than their texts have main subjects."""
    settings = TopicSettings(AUTO)
    return (
        replace(settings, n_topics=MENTIONED) if resolved(settings, corpus).method == "mentions" else settings
    )


def resolved(settings: TopicSettings, corpus: "Corpus") -> TopicSettings:
    """`settings` with the method that a fit of `corpus` would use."""
    return choose_method(settings, corpus)[0]
