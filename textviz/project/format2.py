"""Migrates a project of format 2, whose model held the fit, the edits and the calibration in one record."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import scipy

from textviz.analysis.topics.checks import TopicCheck
from textviz.fingerprint import fingerprint
from textviz.ingest.batches import batch_ends, fitted_size
from textviz.models.anchors import Anchor
from textviz.models.edits import Edits, Placement, Split
from textviz.models.fitted import Fit
from textviz.models.learning import widened
from textviz.models.passages import LEARNED, Mentions
from textviz.models.scoring import Calibration
from textviz.models.settings import AUTO, TopicSettings
from textviz.models.steering import Steering, steer
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import Topic, TopicModel
from textviz.project.project import Project
from textviz.text.added import first_terms
from textviz.text.terms import Terms
from textviz.wording import Note

Stored = dict[str, Any]


def _without(*keys: str) -> Callable[[Stored], Stored]:
    return lambda stored: {key: value for key, value in stored.items() if key not in keys}


def _unplaced_check(stored: Stored) -> Stored:
    """It knew its topic and sample only by a fingerprint of the topic's texts; see `with_checks`."""
    n = len(stored["marks"])
    unknown = {"topics": [[stored["members"]]], "documents": [""] * n}
    return unknown | {"marks": stored["marks"], "counted": [True] * n, "in_order": False}


# For each kind of record whose keys have changed: its stored keys, as today's.
_KEYS: dict[str, Callable[[Stored], Stored]] = {
    "Project": _without("settled"),
    "TopicCheck": _unplaced_check,
    "TopicEdit": _without("by_tokens"),
    "OldModel": _without("parts", "kept_names", "uncorrected", "halves"),
}


def renewed(kind: type, stored: Stored) -> Stored:
    return _KEYS.get(kind.__name__, dict)(stored)


@dataclass(frozen=True, eq=False)
class OldModel:
    terms: Terms
    settings: TopicSettings
    topic_term: np.ndarray
    doc_topic: np.ndarray
    alpha: np.ndarray
    history: np.ndarray
    given_names: tuple[str, ...] = ()
    hidden: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()
    vectors: np.ndarray | None = None
    seeded: tuple[int, ...] = ()
    beta: float | None = None
    corrected: tuple[tuple[int, int], ...] = ()
    also: np.ndarray | None = None  # (row, topic) for each further topic that a document was counted under
    sharpness: float | None = None


def _as_fit(old: OldModel, size: int) -> TopicModel:
    """`old` as a model without edits, fitted to its first `size` documents."""
    vectors, terms = None if old.vectors is None else old.vectors[:size], first_terms(old.terms, size)
    fit = Fit(
        terms, old.settings, old.topic_term, old.doc_topic[:size], old.alpha, old.history, old.beta, vectors
    )
    seeds = [old.seeded.index(k) if k in old.seeded else None for k in range(len(old.alpha))]
    calibration = Calibration(old.sharpness) if old.sharpness else None
    return _as_shown(replace(TopicModel.of(fit, seed=seeds), terms=old.terms, calibration=calibration), old)


def _as_shown(model: TopicModel, old: OldModel) -> TopicModel:
    """`model` with the numbers and names of `old`, which has the same topics in the same order."""
    names = old.given_names or ("",) * model.n_topics
    topics = (replace(x, name=names[k], hidden=k in old.hidden) for k, x in enumerate(model.topics))
    placed = tuple(Placement(row, model.topics[topic].id) for row, topic in old.corrected)
    edits = Edits(model.edits.steps, placed, by_sentences=old.also is not None)
    model = replace(
        model, topics=tuple(topics), topic_term=old.topic_term, doc_topic=old.doc_topic, edits=edits
    )
    model = replace(model, notes=old.notes, mentions=None)
    if old.also is None:
        return model
    rows, topics = old.also.T
    further = Mentions.of(rows, 0, old.terms.corpus.lengths[rows], topics, LEARNED)
    return replace(model, mentions=Mentions.joined(model.passages, further))


def _with_ids(fitted: TopicModel, edits: tuple[TopicEdit, ...]) -> list[TopicEdit]:
    """The edits, knowing their topics' ids. They remembered topics by their words before any correction."""
    model, known = fitted, []
    for edit in edits:
        steering = Steering(model, [edit])
        found = zip(edit.anchors, map(steering.topic_of, edit.anchors), strict=True)
        edit = replace(edit, anchors=tuple(_with_id(model, anchor, topic) for anchor, topic in found))
        rows = steering.passages(edit)[0].rows
        if edit.action == "new" and len(rows):
            edit = replace(edit, batch=int(model.terms.corpus.batches[rows[0]]))
            words = np.asarray(model.terms.counts[rows].sum(0)).ravel() + model.word_shares
            model = replace(
                model,
                topics=(*model.topics, Topic((edit.made_id,), found_name=edit.made_id)),
                topic_term=np.vstack([model.topic_term, words / words.sum()]),
                doc_topic=widened(model.doc_topic, model.n_topics + 1),
            )
        elif edit.action in ("merge", "split"):
            model = steer(model, edit)
        known.append(edit)
    return known


def _with_id(model: TopicModel, anchor: Anchor, topic: int) -> Anchor:
    """The halves of a split may now differ a little, so they are also known by their number."""
    if topic < 0 and anchor.n_topics == model.n_topics and anchor.place < model.n_topics:
        halves = {
            x for step in model.edits.steps if isinstance(step, Split) for x in (step.topic, step.new_topic)
        }
        topic = anchor.place if anchor.place in halves else -1
    return (
        anchor
        if topic < 0
        else replace(anchor, id=model.topics[topic].id, n_parts=len(model.topics[topic].parts))
    )


def _with_found_names(model: TopicModel, names: dict[tuple[str, ...], str]) -> TopicModel:
    return replace(model, topics=tuple(replace(x, found_name=names.get(x.parts, "")) for x in model.topics))


def with_methods(states: list[Project]) -> list[Project]:
    """The `states` of Undo and then the present one, with the method that "auto" chose at the time."""
    if not (fitted := states[-1].results.get("fitted")):
        return states
    method = fitted.settings.method
    return [
        replace(x, topics=replace(x.topics, method=method)) if x.topics.method == AUTO else x for x in states
    ]


def with_models(project: Project, old: dict[str, OldModel], shown: tuple[str, ...]) -> Project:
    """`project` with its `old` "fitted" and "model". They keep their counts, and the names `shown`."""
    if "fitted" not in old:
        return project
    size = fitted_size(old["fitted"].terms.corpus, project.fitted_batches)
    fitted = _as_fit(old["fitted"], size)
    if "model" not in old:
        return replace(project, results=project.results | {"fitted": fitted})
    edits = _with_ids(fitted, project.edits)
    model = steer(fitted, edits)
    if model.n_topics != len(old["model"].alpha):  # an edit no longer finds its topic
        model = _as_fit(old["model"], size)
    likeness = np.sqrt(old["model"].topic_term) @ np.sqrt(model.topic_term).T
    order = scipy.optimize.linear_sum_assignment(-likeness - 1e-6 * np.eye(len(likeness)))[1].tolist()
    if order != sorted(order):
        model = model.grouped([[k] for k in order], (model.topics[k] for k in order))
    model = _as_shown(model, old["model"])
    names = {topic.parts: name for topic, name in zip(model.topics, shown, strict=True) if not topic.name}
    results = {"fitted": _with_found_names(fitted, names), "model": _with_found_names(model, names)}
    return replace(project, edits=tuple(edits), results=project.results | results)


def with_checks(states: list[Project]) -> list[Project]:
    """Each check gets the topic and the documents that it was made on, if any stored model still has them."""
    if not any(state.topic_checks for state in states):
        return states
    samples = {}
    for model in (x.results[name] for x in states for name in ("fitted", "model") if name in x.results):
        for topic, end in product(range(model.n_topics), batch_ends(model.terms.corpus, 0)):
            rows = np.flatnonzero(model.members[:end, topic])
            key = fingerprint([model.terms.corpus.texts[row] for row in rows.tolist()])
            sample = np.random.RandomState(int(key[:8], 16)).permutation(rows)
            samples[key] = model, topic, sample, int(model.terms.corpus.batches[end - 1])

    def placed(check: TopicCheck) -> TopicCheck:
        if check.topics[0][0] not in samples:
            return check
        model, topic, rows, batch = samples[check.topics[0][0]]
        found = TopicCheck.on(model, rows[: len(check.marks)], [topic], check.marks)
        return replace(found, batch=batch, in_order=False)

    return [replace(state, topic_checks=tuple(map(placed, state.topic_checks))) for state in states]
