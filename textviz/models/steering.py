"""Applies the user's names, merges and hidden topics to a fitted model.

An edit remembers its topics by their words, so it can be applied to another fit. A word's weight is its part
in the topic's Kullback-Leibler divergence from the corpus, which leaves out the words that all topics share.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textviz.arrays import largest
from textviz.checks import as_tuples, require_among, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.topic_model import TopicModel
from textviz.wording import note

ACTIONS = ("rename", "merge", "hide", "show")
_WORDS = 100  # by which an edit remembers a topic
_LEADING, _PROMINENT = 3, 20  # the words that a name is likely to rest on, and those that a reader sees
# The least cosine with the remembered words, and the least lead over the next topic.
_CLOSE, _CLOSE_LEAD = 0.8, 0.2
_DRIFTED, _DRIFTED_LEAD = 0.65, 0.3
_SAME = 1 - 1e-6


@dataclass(frozen=True)
class Anchor:
    """A topic as it was when it was edited."""

    words: tuple[str, ...]
    weights: tuple[float, ...]
    place: int  # tells identical topics apart, and nothing else
    n_parts: int = 1  # the fitted topics that were merged in it
    n_topics: int = 0  # of its model; 0 if that is not known

    def __post_init__(self) -> None:
        for name in ("words", "weights"):
            object.__setattr__(self, name, as_tuples(getattr(self, name)))


@dataclass(frozen=True)
class TopicEdit:
    """One name, merge, hiding or showing of topics. Make it with `TopicEdit.of`, and apply it with `steer`.

    action   "rename", "merge", "hide" or "show"
    anchors  its topics, each remembered by its words
    name     for "rename"; "" brings the automatic name back
    """

    action: str
    anchors: tuple[Anchor, ...]
    name: str = ""

    def __post_init__(self) -> None:
        require_among("action", self.action, ACTIONS)
        require_type("name", self.name, str)
        require_type("anchors", self.anchors, tuple, list)
        object.__setattr__(self, "anchors", tuple(self.anchors))
        for anchor in self.anchors:
            require_type("anchors", anchor, Anchor)

    @classmethod
    def of(cls, model: TopicModel, action: str, topics: int | Iterable[int], name: str = "") -> "TopicEdit":
        """An edit of some of a model's topics.

        model   the TopicModel, with all earlier edits applied
        action  "rename", "merge", "hide" or "show"
        topics  one topic or several, counted from 0
        name    the new name, for "rename"
        """
        require_type("model", model, TopicModel)
        require_type("name", name, str)
        chosen = sorted(set(model.checked(topics)))
        if (action == "merge" and len(chosen) < 2) or (action == "rename" and len(chosen) > 1):
            raise TextvizError("topics.edit_count")
        columns, weights = _profiles(model)
        anchors = []
        for topic in chosen:
            words = tuple(model.terms.lexicon[i] for i in columns[topic])
            n_parts = len(model.parts_of(topic))
            anchors.append(Anchor(words, tuple(weights[topic].tolist()), topic, n_parts, model.n_topics))
        return cls(action, tuple(anchors), " ".join(name.split()))

    @property
    def topic_words(self) -> str:
        """The first words of its topics."""
        return " + ".join(" ".join(anchor.words[:_LEADING]) for anchor in self.anchors)


def steer(model: TopicModel, edits: TopicEdit | Iterable[TopicEdit]) -> TopicModel:
    """A topic model with the user's names, merges and hidden topics.

    model  a TopicModel; it need not be the fit on which the edits were made
    edits  TopicEdits, applied in turn. Those whose topics it lacks are set aside, and named in its notes.
    """
    require_type("model", model, TopicModel)
    edits = list(edits) if isinstance(edits, Iterable) else [edits]
    steered, parts = _apply_all(model, edits)
    set_aside = [edit.name or edit.topic_words for edit, found in zip(edits, parts, strict=True) if not found]
    if not set_aside:
        return steered
    report = note("topics.unmatched", edits="; ".join(dict.fromkeys(set_aside)))
    return replace(steered, notes=(*steered.notes, report))


def edited_topics(model: TopicModel, edit: TopicEdit) -> list[int]:
    """The topics of `model` to which `edit` applies; none if it is set aside."""
    return _match(model, edit, _profiles(model))


def edited_parts(model: TopicModel, edits: Sequence[TopicEdit]) -> list[set[int]]:
    """For each edit in turn, the fitted topics to which it applies; none if it is set aside."""
    return _apply_all(model, edits)[1]


def dependents(edits: Sequence[TopicEdit], parts: Sequence[set[int]], place: int) -> list[int]:
    """The later edits that were made to the result of the edit at `place`. Only a merge has any.

    `parts` are the `edited_parts` of the edits.
    """
    if edits[place].action != "merge" or not parts[place]:
        return []
    return [later for later in range(place + 1, len(edits)) if parts[place] <= parts[later]]


def take_back(model: TopicModel, edits: Sequence[TopicEdit], place: int) -> list[TopicEdit]:
    """The edits without one of them, and without what was done to its result, such as naming a merge.

    model  the TopicModel as it was fitted, before the edits
    edits  its TopicEdits
    place  of the edit to take back, counted from 0
    """
    require_type("model", model, TopicModel)
    require_type("edits", edits, list, tuple)
    require_whole("place", place, 0, len(edits) - 1)
    gone = {place, *dependents(edits, edited_parts(model, edits), place)}
    return [edit for i, edit in enumerate(edits) if i not in gone]


def _match(model: TopicModel, edit: TopicEdit, profiles: tuple[np.ndarray, np.ndarray]) -> list[int]:
    topics = [_find(anchor, model, *profiles) for anchor in edit.anchors]
    if -1 in topics or len(set(topics)) < len(topics):
        return []
    for anchor, topic in zip(edit.anchors, topics, strict=True):
        if len(model.parts_of(topic)) < anchor.n_parts:  # what was done to a merge is set aside with it
            return []
    if edit.action == "hide" and set(topics) >= set(model.shown):  # every view needs a topic
        return []
    return topics


def _apply_all(model: TopicModel, edits: Sequence[TopicEdit]) -> tuple[TopicModel, list[set[int]]]:
    """The steered model, and the `edited_parts`."""
    parts, profiles = [], None
    for edit in edits:
        require_type("edits", edit, TopicEdit)
        profiles = profiles or _profiles(model)
        topics = _match(model, edit, profiles)
        parts.append({part for topic in topics for part in model.parts_of(topic)})
        if not topics:
            continue
        if edit.action == "merge":
            model, profiles = _merged(model, topics), None
        elif edit.action == "rename":
            names = list(model.given_names or ("",) * model.n_topics)
            names[topics[0]] = edit.name
            model = replace(model, given_names=tuple(names))
        else:
            hidden = {*model.hidden, *topics} if edit.action == "hide" else {*model.hidden} - {*topics}
            model = replace(model, hidden=tuple(sorted(hidden)))
    return model, parts


def _profiles(model: TopicModel) -> tuple[np.ndarray, np.ndarray]:
    """(topics, words) twice: each topic's weightiest columns, and their weights."""
    usual = model.word_shares
    size = min(_WORDS, len(usual))
    columns, weights = np.zeros((model.n_topics, size), int), np.zeros((model.n_topics, size))
    for topic, chance in enumerate(model.topic_term):
        # The small constant leaves a profile to a topic that is the whole corpus.
        weight = chance * (np.log(np.maximum(chance / usual, 1)) + 0.01)
        columns[topic] = largest(weight, size)
        weights[topic] = np.sqrt(weight[columns[topic]])
    return columns, weights


def _find(anchor: Anchor, model: TopicModel, columns: np.ndarray, weights: np.ndarray) -> int:
    """The one topic that clearly is the anchor's, or -1."""
    terms = model.terms
    wanted = np.zeros(terms.n_words)
    for word, weight in zip(anchor.words, anchor.weights, strict=True):
        if (column := terms.word_ids.get(word, terms.n_words)) < terms.n_words:
            wanted[column] = weight
    # Words that have since been stopped do not count against a match, however much they weighed.
    known = [terms.word_ids.get(word, terms.n_words) < terms.n_words for word in anchor.words[:_PROMINENT]]
    if np.mean(known) < 0.5:
        return -1
    cosines = (wanted[columns] * weights).sum(1) / np.linalg.norm(weights, axis=1) / np.linalg.norm(wanted)
    if anchor.place < model.n_topics and cosines[anchor.place] >= _SAME:
        return anchor.place
    best, second = np.sort(np.append(cosines, 0))[:-3:-1]
    topic = int(cosines.argmax())
    if best >= _SAME > second:
        return topic
    # "tax, budget, deficit" may split into a large "budget, deficit" and a small "tax"; a name may be either.
    # While the number of topics stays the same, they drift more often than they split or fuse.
    n_leading = 1 if anchor.n_topics == model.n_topics else _LEADING
    leading = largest(wanted, min(n_leading, int(np.count_nonzero(wanted))))
    lost = np.setdiff1d(leading, columns[topic, :_PROMINENT])
    if np.isin(lost, columns[:, :_LEADING]).any():
        return -1
    if best >= _CLOSE and best - second >= _CLOSE_LEAD:
        return topic
    # A cosine of 0.7 may also be half of the topic, or the topic fused with another. But a half has a close
    # second, and a fusion has leading words that are new.
    is_fused = not wanted[columns[topic, :n_leading]].all()
    return topic if best >= _DRIFTED and best - second >= _DRIFTED_LEAD and not is_fused else -1


def _merged(model: TopicModel, topics: list[int]) -> TopicModel:
    """The model with `topics` added together, and all topics numbered by size again."""
    groups = [sorted(topics), *([k] for k in range(model.n_topics) if k not in topics)]
    groups.sort(key=lambda group: -model.shares[group].sum())
    names = model.given_names or ("",) * model.n_topics
    sizes = model.shares + 1e-12
    topic_term = [np.average(model.topic_term[group], 0, sizes[group]) for group in groups]
    return replace(
        model,
        topic_term=np.array(topic_term, model.topic_term.dtype),
        doc_topic=np.column_stack([model.doc_topic[:, group].sum(1) for group in groups]),
        alpha=np.array([model.alpha[group].sum() for group in groups]),
        given_names=tuple(" + ".join(dict.fromkeys(names[k] for k in x if names[k])) for x in groups),
        hidden=tuple(place for place, group in enumerate(groups) if set(group) <= set(model.hidden)),
        parts=tuple(tuple(sorted(part for k in group for part in model.parts_of(k))) for group in groups),
    )
