"""The controls that the views share."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.analysis.classify.evaluation import Classification
from textviz.analysis.classify.features import KINDS, MOST, FeatureSettings, usual_topics
from textviz.analysis.classify.labeller import require_labels
from textviz.analysis.classify.splits import Split, make_split, split_columns
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text.terms import Terms
from textviz.wording import say

WIDTH = 220


def _partly_labelled(corpus: Corpus) -> bool:
    return bool(corpus.label_rows) and not all(corpus.labels)


def learn_none(corpus: Corpus) -> bool:
    return bool(state.option("classify.learn_none")) and _partly_labelled(corpus)


def can_learn(corpus: Corpus) -> bool:
    """If not, says what is needed and what can still be done."""
    try:
        require_labels(corpus, learn_none(corpus))
    except TextvizError as error:
        show.text(f"{error}\n{say('classify.still')}", "note")
        if _partly_labelled(corpus):
            controls.toggle("classify.learn_none")
        return False
    return True


def row() -> "st.delta_generator.DeltaGenerator":
    return st.container(horizontal=True, vertical_alignment="bottom")


def kind_name(kind: str) -> str:
    return say(f"classify.features_{kind}")


def classifier_name(name: str) -> str:
    return say(f"classify.classifier_{name}")


def statement(*results: Classification) -> str:
    """How they were tested, and on how many topics."""
    n_topics = max(result.labeller.features.n_topics for result in results)
    return f"{results[0].statement} {say('classify.topics_used', n=n_topics) if n_topics else ''}".strip()


def kind() -> str:
    return controls.select("classify.features", KINDS, width=WIDTH)


def classifier() -> str:
    return controls.select("classify.classifier", CLASSIFIERS, width=WIDTH)


def sizes(*offered: str) -> FeatureSettings:
    """Controls for the `offered` of "n_topics" and "n_dims", and for the seed."""
    usual = FeatureSettings(usual_topics(jobs.terms()))
    chosen = {x: controls.number(f"classify.{x}", 2, MOST, getattr(usual, x), step=10) for x in offered}
    return FeatureSettings(**chosen, seed=controls.number("classify.seed", 0, 999_999, 0))


@dataclass(frozen=True)
class Choices:
    settings: FeatureSettings
    learn_none: bool
    test: str
    share: float

    def split(self, terms: Terms) -> Split:
        options = {"share": self.share, "seed": self.settings.seed, "learn_none": self.learn_none}
        return jobs.run(make_split, terms, self.test, **options)  # type: ignore[arg-type]


def the_rest(corpus: Corpus, *, tests: bool = True, without: str = "") -> Choices:
    """The split, and the folded settings. Call it inside a `row`."""
    test, percent = "random", 25
    if tests:
        ways = {"random": say("classify.test_random")}
        if not np.isnat(corpus.dates).all():
            ways["date"] = say("classify.test_date")
        columns = [name for name in jobs.run(split_columns, corpus) if name not in ("random", "date")]
        ways |= {name: say("classify.test_column", name=name) for name in columns}
        test = controls.select("classify.test", ways, names=ways.__getitem__, width=WIDTH)
    with st.popover(say("classify.more"), icon=":material/tune:"):
        if tests and test in ("random", "date"):
            percent = controls.slider("classify.share", 5, 90, percent, step=5, format="%d%%")
        settings = sizes(*(name for name in ("n_topics", "n_dims") if name != without))
        if _partly_labelled(corpus):
            controls.toggle("classify.learn_none")
    return Choices(settings, learn_none(corpus), test, percent / 100)
