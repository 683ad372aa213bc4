"""All of a user's work on one corpus: the documents, the choices, and the results that follow from them."""

import platform
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache, partial, reduce
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import pandas as pd

from textviz import __version__
from textviz.analysis.topics.checks import TopicCheck
from textviz.cache import cached
from textviz.checks import require_among, require_type
from textviz.ingest.batches import with_batch, without_batch
from textviz.ingest.corpus import Corpus
from textviz.ingest.matching import Documents, read_like
from textviz.ingest.read import read
from textviz.ingest.refine import Refinement, refine
from textviz.models.added import extended, without_added
from textviz.models.encoder import SentenceVectors
from textviz.models.settings import AUTO, TopicSettings, first_settings
from textviz.models.steering import has_set_aside
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.project import settings
from textviz.project.results import RESULTS, STORED, sources
from textviz.summary import Summarised
from textviz.text.added import extended_terms, rewound
from textviz.text.settings import TextSettings
from textviz.text.terms import Terms
from textviz.wording import Note, say

UNDO_STEPS, UNDO_READINGS = 100, 3  # each other reading of the files holds a whole corpus
_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "gensim", "jieba", "simplemma", "stopwordsiso")


@cache
def versions() -> dict[str, str]:
    """Of textviz, and of the libraries that shape its results."""
    found = {"textviz": __version__}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found | {"Python": platform.python_version()}


_NOT_CHOSEN = TopicSettings(AUTO)  # stands for the settings that suit a new project's documents


@dataclass(frozen=True)
class Pin:
    kind: str  # figure, network, table or passage
    title: str
    content: str  # JSON
    note: str = ""
    quotes: bool = False  # whether it holds source text
    made_by: tuple[Note, ...] = ()  # the page, documents and settings that made it


@dataclass(frozen=True)
class Feedback:
    """The hits of one query that the user has marked, each as its id and whether it is relevant."""

    query: str
    given: tuple[tuple[str, bool], ...] = ()
    used: tuple[tuple[str, bool], ...] = ()  # those that shape the ranking


@dataclass(frozen=True, eq=False, repr=False)
class Project(Summarised):
    """A corpus with all that was chosen for it. Each result is made when it is first asked for.

    loaded      the Corpus, as it was read
    refinement  a Refinement: filters, label merges and splitting
    text        TextSettings
    topics      TopicSettings
    edits       TopicEdits: the user's names, merges, corrections and other edits, in order
    encoded     SentenceVectors, for semantic topics, search, the map and classification

    The other settings are `tables`, `sweep`, `keywords`, `lsi`, `search`, `map`, `network`, `classify`,
    `orientation` and `report`. Any settings may be given as a dict, such as `lsi={"n_dims": 50}`.
    `add` gives it more documents, `take_out` removes them, and `refit` fits the topics to them too.
    """

    loaded: Corpus
    refinement: Refinement = field(default_factory=Refinement)
    text: TextSettings = field(default_factory=TextSettings)
    topics: TopicSettings = field(default_factory=lambda: _NOT_CHOSEN)
    edits: tuple[TopicEdit, ...] = ()
    tables: settings.TableSettings = field(default_factory=settings.TableSettings)
    sweep: settings.SweepSettings = field(default_factory=settings.SweepSettings)
    keywords: settings.KeywordSettings = field(default_factory=settings.KeywordSettings)
    lsi: settings.LsiSettings = field(default_factory=settings.LsiSettings)
    search: settings.SearchSettings = field(default_factory=settings.SearchSettings)
    map: settings.MapSettings = field(default_factory=settings.MapSettings)
    network: settings.NetworkSettings = field(default_factory=settings.NetworkSettings)
    classify: settings.ClassifySettings = field(default_factory=settings.ClassifySettings)
    orientation: settings.OrientationSettings = field(default_factory=settings.OrientationSettings)
    report: settings.ReportSettings = field(default_factory=settings.ReportSettings)
    pins: tuple[Pin, ...] = ()
    marks: tuple[Feedback, ...] = ()
    name: str = ""
    fitted_batches: int = 0  # the last batch that the topics are fitted to; they only score later ones
    topic_checks: tuple[TopicCheck, ...] = ()
    encoded: SentenceVectors | None = None  # of its texts, if the user has asked for them
    # Where the pages were last left, as JSON values by "page.control". No result depends on it.
    view: dict[str, Any] = field(default_factory=dict, compare=False)
    history: tuple["Project", ...] = field(default=(), compare=False)  # what Undo returns to, oldest first
    results: dict[str, Any] = field(default_factory=dict, compare=False)  # those of STORED made so far
    # The last model that was made, with its edits. Further edits are applied to it as it stands.
    last_model: tuple[tuple[TopicEdit, ...], TopicModel] | None = field(default=None, compare=False)
    # The versions that made the topics, where they came from a file.
    made_with: dict[str, str] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        require_type("loaded", self.loaded, Corpus)
        require_type("encoded", self.encoded, SentenceVectors, type(None))
        if self.topics is _NOT_CHOSEN:
            object.__setattr__(self, "topics", first_settings(self.loaded))
        for name, usual in SETTINGS.items():
            if isinstance(given := getattr(self, name), Mapping):
                object.__setattr__(self, name, _updated(usual, given))
            require_type(name, getattr(self, name), type(usual))
        lists = {"edits": TopicEdit, "pins": Pin, "marks": Feedback, "topic_checks": TopicCheck}
        for name, kind in lists.items():
            require_type(name, getattr(self, name), list, tuple)
            object.__setattr__(self, name, tuple(getattr(self, name)))
            for item in getattr(self, name):
                require_type(name, item, kind)

    @classmethod
    def of(cls, work: "Project | TopicModel") -> "Project":
        """A project as it is, or a project around a model that was fitted without one."""
        require_type("project", work, TopicModel, Project)
        if isinstance(work, Project):
            return work
        terms = work.terms
        results = {"corpus": terms.corpus, "terms": terms, "fitted": work, "model": work}
        return cls(terms.corpus, text=terms.settings, topics=work.settings, results=results)

    def change(self, **choices: Any) -> "Project":
        """A copy with other choices, named as in `Project`. It keeps the results that do not depend on them.

        A dict changes only the settings that it names: `project.change(topics={"n_topics": 5})`.
        """
        for name, value in choices.items():
            require_among("choice", name, CHOICES)
            if name in SETTINGS and isinstance(value, Mapping):
                choices[name] = _updated(getattr(self, name), value)
        changed = replace(self, **choices)
        stale = set(changed.differences(self))
        kept = {name: result for name, result in self.results.copy().items() if not sources(name) & stale}
        if "fitted" not in kept:
            return replace(changed, results=kept, last_model=None, made_with={})
        model = self.results.get("model")
        return replace(changed, results=kept, last_model=(self.edits, model) if model else self.last_model)

    @property
    def title(self) -> str:
        """The name that the user gave it, or else that of its documents."""
        return self.name or self.loaded.name

    @property
    def is_from_another_release(self) -> bool:
        """Whether its words and topics were made by other versions, and so might not be made again."""
        return bool(self.made_with) and self.made_with != versions()

    @property
    def has_groups(self) -> bool:
        """Whether exports show topics by group: the corpus has labels, or a column was chosen."""
        return bool(self.corpus.label_rows or self.tables.group_by or len(self.tables.columns) == 1)

    def differences(self, other: "Project") -> list[str]:
        """The names of the choices in which the two differ."""
        return [name for name in CHOICES if getattr(self, name) != getattr(other, name)]

    def change_undoably(self, **choices: Any) -> "Project":
        """As `change`, and `undo` takes it back."""
        return self.followed_by(self.change(**choices))

    def followed_by(self, changed: "Project") -> "Project":
        """The project `changed`, whose `undo` returns to this one."""
        if not changed.differences(self):
            return self
        # This release can make its own results again, but not another's.
        step = (
            replace(self, view={}, history=()) if self.is_from_another_release else Project(**self._choices())
        )
        history = [*self.history, step][-UNDO_STEPS:]
        while len({x.loaded for x in history}) > UNDO_READINGS:
            del history[0]
        changed = replace(changed, results=changed.results.copy())  # it may be a cached result
        return replace(changed, view=self.view, history=tuple(history))

    def undo(self) -> "Project":
        """The project as it was before the last `change_undoably`."""
        if not self.history:
            return self
        choices = self.history[-1]._choices()
        stored = (step.change(**choices) for step in reversed(self.history) if step.results)
        before = next((x for x in stored if "terms" in x.results), None) or self.change(**choices)
        return replace(before, view=self.view, history=self.history[:-1])

    def add(self, documents: Documents, *, columns: Mapping[str, str] | None = None) -> "Project":
        """A copy with more documents, which the topics score as they stand. No earlier figure moves.

        documents  a file, a folder, a list of them, a DataFrame or a Corpus. Known rows are left out.
        columns    the project's name for each of their columns that is named otherwise
        """
        require_type("columns", columns or {}, Mapping)
        new = documents if isinstance(documents, Corpus) else read_like(self.loaded, partial(read, documents))
        number = max(self.fitted_batches, int(self.loaded.batches.max())) + 1
        loaded, made = with_batch(self.loaded, new, number, columns or {}), self.results.copy()
        results: dict[str, Any] = {"corpus": refine(loaded, self.refinement)}
        if "terms" in made:
            results["terms"] = terms = extended_terms(made["terms"], results["corpus"])
            if "fitted" in made:
                results["fitted"] = extended(made["fitted"], terms)
            # Edits that were set aside may now find their documents.
            if (model := made.get("model")) and not has_set_aside(model):
                results["model"] = (
                    results["fitted"] if model is made.get("fitted") else extended(model, terms)
                )
        return replace(self, loaded=loaded, results=results, last_model=None)

    def take_out(self, batch: int) -> "Project":
        """A copy without an added batch. `batch` is its number in `loaded.origin.batches`."""
        smaller, fitted = self.change(loaded=without_batch(self.loaded, batch)), self.results.get("fitted")
        if not fitted or batch <= max(self.fitted_batches, fitted.terms.corpus.batches[0]):
            return smaller  # the topics were fitted to it too
        first = rewound(fitted.terms, self.fitted_batches)
        given = {"first_terms": first, "first_fit": without_added(fitted, first)}
        smaller = replace(smaller, results=given, made_with=self.made_with)
        return replace(smaller, results={name: smaller.result(name) for name in STORED})

    def refit(self) -> "Project":
        """A copy whose words and topics are made from all batches. `undo` takes it back."""
        return self.change_undoably(fitted_batches=int(self.loaded.batches.max()))

    def _choices(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CHOICES}

    def result(self, name: str, run: Callable[..., Any] = cached) -> Any:
        """The result of this name, such as "topic_table", "trends" or "index", under the project's settings.

        `run(function, *arguments)` does the work; the dashboard's shows progress.
        """
        require_among("result", name, RESULTS)
        if name in self.results:
            return self.results[name]

        def given(source: str) -> Any:
            first, *attributes = source.split(".")
            return reduce(
                getattr, attributes, self.result(first, run) if first in RESULTS else getattr(self, first)
            )

        row = RESULTS[name]
        if row.only_if and not given(row.only_if):
            return None
        keywords = {key: given(source) for key, source in row.keywords.items()}
        made = run(row.function, *(given(source) for source in row.inputs), **keywords)
        if name in STORED:
            self.results[name] = made
        return made.copy(deep=False) if isinstance(made, pd.DataFrame) else made  # the caller may change it

    @property
    def corpus(self) -> Corpus:
        """The documents in use, after the refinement."""
        return self.result("corpus")

    @property
    def terms(self) -> Terms:
        """Their words."""
        return self.result("terms")

    @property
    def model(self) -> TopicModel:
        """The topic model, with the user's names and merges."""
        return self.result("model")

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("store.summary", name=self.title, documents=len(self.loaded), pins=len(self.pins))
        return line, pd.DataFrame([repr(x) for x in self.results.values()], columns=[say("store.results")])


CHOICES = tuple(x.name for x in fields(Project) if x.compare)
# Each group of settings, as a new project has it.
SETTINGS: dict[str, Any] = {
    x.name: x.default_factory()
    for x in fields(Project)
    if is_dataclass(x.type) and callable(x.default_factory)
}


def _updated(old: Any, changes: Mapping[str, Any]) -> Any:
    for name in changes:
        require_among("setting", name, [x.name for x in fields(old)])
    return replace(old, **changes)
