"""Applies the user's names, merges and hidden topics to a fitted model.

An edit remembers its topics by their words, so it can be applied to another fit. A word's weight is its part
in the topic's Kullback-Leibler divergence from the corpus, which leaves out the words that all topics share.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from textviz.arrays import largest
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.models.topic_model import TopicModel
from textviz.wording import note

ACTIONS = ("rename", "merge", "hide", "show")
_WORDS, _LEADING, _STILL_WITHIN = 100, 3, 20
# Half of a topic, or a topic fused with an equal, has a cosine of 0.71 with it; neither is a clear match.
_CLEAR, _MARGIN, _SAME = 0.8, 0.2, 1 - 1e-6


@dataclass(frozen=True)
class Anchor:
    """A topic as it was when it was edited."""

    words: tuple[str, ...]
    weights: tuple[float, ...]
    place: int  # tells identical topics apart, and nothing else


@dataclass(frozen=True)
class TopicEdit:
    action: str
    anchors: tuple[Anchor, ...]
    name: str = ""  # for "rename"; "" brings the automatic name back

    @classmethod
    def of(cls, model: TopicModel, action: str, topics: int | Iterable[int], name: str = "") -> "TopicEdit":
        """An edit of `topics`, numbered as in `model`, which has all earlier edits applied."""
        chosen = sorted({int(x) for x in (topics if isinstance(topics, Iterable) else [topics])})
        require_among("action", action, ACTIONS)
        if not chosen or chosen[0] < 0 or chosen[-1] >= model.n_topics:
            raise TextvizError("topics.no_such_topic", last=model.n_topics - 1)
        if (action == "merge" and len(chosen) < 2) or (action == "rename" and len(chosen) > 1):
            raise TextvizError("topics.edit_count")
        columns, weights = _profiles(model)
        words = model.terms.vocabulary
        anchors = [Anchor(tuple(words[i] for i in columns[k]), tuple(weights[k].tolist()), k) for k in chosen]
        return cls(action, tuple(anchors), " ".join(name.split()))

    @property
    def summary(self) -> str:
        """The new name, or the first words of its topics."""
        return self.name or " + ".join(" ".join(anchor.words[:3]) for anchor in self.anchors)


def steer(model: TopicModel, edits: Iterable[TopicEdit]) -> TopicModel:
    """`model` with each edit applied in turn. Edits whose topics it lacks are named in its notes."""
    steered, missed, _ = _apply_all(model, edits)
    if not missed:
        return steered
    report = note("topics.unmatched", edits="; ".join(dict.fromkeys(edit.summary for edit in missed)))
    return replace(steered, notes=(*steered.notes, report))


def unmatched(model: TopicModel, edits: Iterable[TopicEdit]) -> list[TopicEdit]:
    """The edits that `steer` leaves out."""
    return _apply_all(model, edits)[1]


def merged_counts(model: TopicModel, edits: Iterable[TopicEdit]) -> list[int]:
    """For each topic that `steer` gives, how many of the model's it is made of."""
    return _apply_all(model, edits)[2]


def edited_topics(model: TopicModel, edit: TopicEdit) -> list[int]:
    """The topics of `model` to which `edit` applies; none if it is left out."""
    return _match(model, edit, _profiles(model))


def _match(model: TopicModel, edit: TopicEdit, profiles: tuple[np.ndarray, np.ndarray]) -> list[int]:
    topics = [_find(anchor, model, *profiles) for anchor in edit.anchors]
    hides_all = edit.action == "hide" and set(topics) >= set(model.shown)  # every view needs a topic
    return [] if -1 in topics or len(set(topics)) < len(topics) or hides_all else topics


def _apply_all(
    model: TopicModel, edits: Iterable[TopicEdit]
) -> tuple[TopicModel, list[TopicEdit], list[int]]:
    missed, profiles, parts = [], None, [1] * model.n_topics
    for edit in edits:
        profiles = profiles or _profiles(model)
        if not (topics := _match(model, edit, profiles)):
            missed.append(edit)
        elif edit.action == "merge":
            groups = [sorted(topics), *([k] for k in range(model.n_topics) if k not in topics)]
            groups.sort(key=lambda group: -model.shares[group].sum())
            parts = [sum(parts[k] for k in group) for group in groups]
            model, profiles = _merged(model, groups), None
        elif edit.action == "rename":
            names = list(model.given_names or ("",) * model.n_topics)
            names[topics[0]] = edit.name
            model = replace(model, given_names=tuple(names))
        else:
            hidden = {*model.hidden, *topics} if edit.action == "hide" else {*model.hidden} - {*topics}
            model = replace(model, hidden=tuple(sorted(hidden)))
    return model, missed, parts


def _profiles(model: TopicModel) -> tuple[np.ndarray, np.ndarray]:
    """(topics, words) twice: each topic's weightiest columns, and their weights."""
    usual = np.maximum(np.einsum("k,kw->w", model.shares, model.topic_term), 1e-30)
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
    # Words that have since been stopped do not count against a match, unless they were most of the topic.
    if wanted @ wanted <= 0.5 * np.square(anchor.weights).sum():
        return -1
    cosines = (wanted[columns] * weights).sum(1) / np.linalg.norm(weights, axis=1) / np.linalg.norm(wanted)
    if anchor.place < model.n_topics and cosines[anchor.place] >= _SAME:
        return anchor.place
    best, second = np.sort(np.append(cosines, 0))[:-3:-1]
    clear = (best >= _CLEAR and best - second >= _MARGIN) or best >= _SAME > second
    # "tax, budget, deficit" may split into a large "budget, deficit" and a small "tax"; a name may be either.
    leading = largest(wanted, min(_LEADING, int(np.count_nonzero(wanted))))
    topic = int(cosines.argmax())
    return topic if clear and np.isin(leading, columns[topic, :_STILL_WITHIN]).all() else -1


def _merged(model: TopicModel, groups: list[list[int]]) -> TopicModel:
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
    )
