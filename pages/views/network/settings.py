"""The settings that all the Network page's views share, and the pair model that follows from them."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show
from textviz.analysis.network.topic import titles, usual_source
from textviz.errors import TextvizError
from textviz.models.pairs import PairModel, pl_lda
from textviz.models.topic_model import TopicModel
from textviz.project.settings import DEFAULTS, LIMITS
from textviz.wording import say


@dataclass(frozen=True)
class Settings:
    source: str  # labels or topics
    window: int
    n_words: int
    n_pairs: int
    min_label_size: int

    def fit_options(self) -> dict[str, Any]:
        if self.source == "labels":
            return {"min_label_size": self.min_label_size}
        # Names do not shape the pairs, so renaming a topic must not refit them.
        return {"model": jobs.run(_unnamed, jobs.model())}

    def fit(self) -> tuple[PairModel, dict[int, str]]:
        """The pair model, and the title of each label or topic to show."""
        pairs = jobs.run(pl_lda, jobs.terms(), self.window, **self.fit_options())
        names = titles(pairs, jobs.model() if pairs.from_topics else None)
        if not names:
            raise TextvizError("network.all_hidden")
        return pairs, names


def _unnamed(model: TopicModel) -> TopicModel:
    return replace(model, given_names=(), hidden=(), notes=())


def choose(*, by_label: bool) -> Settings:
    sizes = [len(rows) for rows in jobs.corpus().label_rows.values()]
    source, least = usual_source(len(sizes)), 1
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if sizes and by_label:
            source = controls.segmented(
                "network.source", ("labels", "topics"), source, label_visibility="collapsed"
            )
        with st.popover(say("network.settings"), icon=":material/tune:"), st.container(width=300):
            window = controls.slider("network.window", *LIMITS["window"], DEFAULTS["window"])
            n_words = controls.slider("network.n_words", *LIMITS["n_words"], DEFAULTS["n_words"])
            n_pairs = controls.slider("network.n_pairs", *LIMITS["n_pairs"], DEFAULTS["n_pairs"], step=5)
            if source == "labels" and by_label:
                least = controls.number("network.min_label_size", 1, max(sizes), 1)
    return Settings(source, window, n_words, n_pairs, least)


def pick(pairs: PairModel, names: dict[int, str], key: str = "", default: int = 0, **kwargs: Any) -> int:
    """A menu of the labels or topics. A label is kept by name, since its place changes with the corpus."""
    sizes = pairs.members.getnnz(axis=1)
    places = {pairs.names[place]: place for place in names}
    chosen = controls.select(
        key or ("network.topic" if pairs.from_topics else "network.label"),
        places,
        pairs.names[default],
        names=lambda name: f"{names[places[name]]} ({sizes[places[name]]:,})",
        **kwargs,
    )
    return places[chosen]


def caveats(pairs: PairModel, label: int) -> None:
    """What the reader must know before trusting this network."""
    if not pairs.from_topics and len(pairs.names) == 1:
        show.text(say("network.one_label"), "note")
    if len(pairs.documents(label)) == 1:
        show.text(say("network.one_document"), "note")


def footnotes(pairs: PairModel) -> None:
    show.notes(pairs.notes)
    if not pairs.terms.corpus.label_rows:
        show.text(say("network.no_labels"), "caption")
