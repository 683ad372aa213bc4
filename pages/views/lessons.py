"""The steps of the Learn page. Each shows a view of one method, with the controls that the view needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.classify import choices, orientation
from pages.views.classify import compare as classifiers
from pages.views.map import dimensions
from pages.views.network import canvas, methods, windows
from pages.views.network import settings as network_settings
from pages.views.preprocess import document, matrix
from pages.views.search import evaluation, results
from pages.views.topics import compare, encoder, learn, probe, related
from pages.views.topics import settings as topic_settings
from textviz.analysis.search import METHODS
from textviz.models.fit import fit
from textviz.models.settings import MOST_TOPICS


class Lesson(NamedTuple):
    draw: Callable[[], None]
    how: tuple[str, ...]  # the keys of its "How this works"


def _words() -> None:
    with st.container(key="preprocess-document"):  # its text is larger, for a projector
        document.draw()


def _of_topics(draw: Callable[..., None]) -> None:
    """These steps go on from LDA, so they show it first even where the project has topics of another kind."""
    has_mixtures = topic_settings.in_use(state.workspace().project).method not in encoder.WITH_VECTORS
    with (bar := show.bar(key="topics-bar")):
        with_lda = not has_mixtures and controls.segmented("lessons.topics", ("lda", "own")) == "lda"
        if with_lda:
            controls.number("topics.n_topics", 1, MOST_TOPICS, field="topics.n_topics", width=150)
        else:
            topic_settings.method()
    if with_lda:  # the project keeps its own topics
        draw(jobs.run(fit, jobs.terms(), replace(state.project().topics, method="lda")), bar)
    else:
        draw(jobs.model(), bar)


def _of_pairs(draw: Callable[..., None]) -> None:
    canvas.load_library()
    with st.container(key="lesson-aside", width="content"):
        chosen = network_settings.choose(by_label=True)
    draw(chosen)


def _classifiers() -> None:
    terms = jobs.terms()
    if choices.can_learn(terms.corpus):
        classifiers.draw(terms)


LESSONS = {
    "words": Lesson(_words, ("preprocess.how_document",)),
    "matrix": Lesson(matrix.draw, ("preprocess.how_matrix",)),
    "svd": Lesson(dimensions.draw_matrices, ("map.how_matrices",)),
    "dimensions": Lesson(dimensions.draw_ends, ("map.how_dimensions",)),
    "plsa": Lesson(partial(learn.draw, "plsa"), ("topics.how_learn",)),
    "lda": Lesson(partial(learn.draw, "lda"), ("topics.how_learn",)),
    "probe": Lesson(partial(_of_topics, probe.draw), ("topics.how_probe",)),
    "related": Lesson(partial(_of_topics, related.draw), ("topics.how_related",)),
    "fits": Lesson(partial(_of_topics, compare.draw), ("topics.how_compare",)),
    "orientation": Lesson(lambda: orientation.draw(jobs.terms()), ("classify.how_orientation",)),
    "pairs": Lesson(partial(_of_pairs, methods.draw), ("network.how_methods", "network.how_pairs")),
    "windows": Lesson(partial(_of_pairs, windows.draw), ("network.how_windows", "network.how_pairs")),
    "ranking": Lesson(lambda: results.draw(jobs.result("index"), METHODS), ("search.how_results",)),
    "rankings": Lesson(lambda: evaluation.draw(jobs.result("index")), ("search.how_evaluation",)),
    "classifiers": Lesson(_classifiers, ("classify.how_classes",)),
}
