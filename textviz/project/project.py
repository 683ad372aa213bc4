"""All of a user's work on one corpus: the documents, the choices, and the results that follow from them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Refinement, refine
from textviz.models.fit import fit
from textviz.models.settings import TopicSettings
from textviz.models.steering import TopicEdit, steer
from textviz.models.topic_model import TopicModel
from textviz.summary import Summarised
from textviz.text.preprocess import make_terms
from textviz.text.settings import TextSettings
from textviz.text.terms import Terms
from textviz.wording import say

# Each result, the function that makes it, and that function's two arguments.
STAGES: dict[str, tuple[Callable[..., Any], str, str]] = {
    "corpus": (refine, "loaded", "refinement"),
    "terms": (make_terms, "corpus", "text"),
    "fitted": (fit, "terms", "topics"),
    "model": (steer, "fitted", "edits"),
}


@dataclass(frozen=True)
class Pin:
    kind: str  # figure, network, table or passage
    title: str
    content: str  # JSON
    note: str = ""
    quotes: bool = False  # whether it holds source text


@dataclass(frozen=True, eq=False, repr=False)
class Project(Summarised):
    loaded: Corpus
    refinement: Refinement = field(default_factory=Refinement)
    text: TextSettings = field(default_factory=TextSettings)
    topics: TopicSettings = field(default_factory=TopicSettings)
    edits: tuple[TopicEdit, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)  # the pages' controls, as JSON values
    pins: tuple[Pin, ...] = ()
    results: dict[str, Any] = field(default_factory=dict, compare=False)  # by stage, filled on demand
    # The versions that made `results`, where they came from a file.
    made_with: dict[str, str] = field(default_factory=dict, compare=False)

    def change(self, **fields: Any) -> "Project":
        """A copy with other choices. It keeps the results that do not depend on them."""
        stale = {name for name, value in fields.items() if value != getattr(self, name)}
        for stage, (_, source, settings) in STAGES.items():
            if stale & {source, settings}:
                stale.add(stage)
        kept = {stage: result for stage, result in self.results.copy().items() if stage not in stale}
        return replace(self, **fields, results=kept, made_with=self.made_with if "fitted" in kept else {})

    def result(self, stage: str, run: Callable[..., Any] = lambda work, *args: work(*args)) -> Any:
        """A stage's result. What is missing for it is made through `run`."""
        if stage not in self.results:
            work, source, settings = STAGES[stage]
            given = self.result(source, run) if source in STAGES else self.loaded
            self.results[stage] = run(work, given, getattr(self, settings))
        return self.results[stage]

    @property
    def corpus(self) -> Corpus:
        return self.result("corpus")

    @property
    def terms(self) -> Terms:
        return self.result("terms")

    @property
    def model(self) -> TopicModel:
        """The topic model, with the user's names and merges."""
        return self.result("model")

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("store.summary", name=self.loaded.name, documents=len(self.loaded), pins=len(self.pins))
        return line, pd.DataFrame(list(map(repr, self.results.values())), columns=[say("store.results")])
