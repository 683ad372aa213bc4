"""One edit of a model's topics, in terms that outlast it: topics by id and words, documents by key."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from textviz.arrays import row_numbers
from textviz.checks import as_tuples, require_among, require_type, require_whole, require_within
from textviz.errors import TextvizError
from textviz.fingerprint import fingerprint
from textviz.models.anchors import Anchor, anchors_of, document_keys
from textviz.models.passages import Mentions
from textviz.models.regroup import halves
from textviz.models.topic_model import TopicModel

ACTIONS = ("rename", "theme", "merge", "hide", "show", "move", "new", "reject", "tone", "split", "sentences")
PLACING = ("move", "new", "reject")


@dataclass(frozen=True)
class TopicEdit:
    """One change to a model's topics. Make it with `TopicEdit.of`, and apply it with `steer`.

    action      one of those of `TopicEdit.of`
    anchors     its topics
    name        for "rename", "theme", "new" and "merge"; "" is the automatic name, or no theme
    documents   the keys of those that it places; for "split", of typical ones of the new half
    staying     for "split", the keys of typical documents of the half that keeps the number
    places      where it is about passages: the start and end in each of `documents`, and then of `staying`
    taken_from  the topics that those passages leave
    batch       the first batch that learns from it
    tone        for "tone"
    """

    action: str
    anchors: tuple[Anchor, ...]
    name: str = ""
    documents: tuple[str, ...] = ()
    staying: tuple[str, ...] = ()
    places: tuple[tuple[int, int], ...] = ()
    taken_from: tuple[Anchor, ...] = ()
    batch: int = 0
    tone: float = 0.0

    def __post_init__(self) -> None:
        require_among("action", self.action, ACTIONS)
        require_type("name", self.name, str)
        for name, kind in (("anchors", Anchor), ("documents", str), ("staying", str)):
            require_type(name, getattr(self, name), tuple, list)
            object.__setattr__(self, name, tuple(getattr(self, name)))
            for item in getattr(self, name):
                require_type(name, item, kind)

    @classmethod
    def of(
        cls,
        model: TopicModel,
        action: str,
        topics: int | Iterable[int] = (),
        name: str = "",
        *,
        rows: ArrayLike = (),
        mentions: ArrayLike = (),
        passages: Iterable[tuple[int, int, int]] = (),
        tone: float = 0.0,
        batch: int | None = None,
    ) -> "TopicEdit":
        """An edit of some of a model's topics.

        model     the TopicModel, with all earlier edits applied
        action    "rename", "merge", "hide", "show" or "split" topics, or put them under a "theme"; "move"
                  rows or mentions to a topic, or make them a "new" one; "reject" mentions, or set their
                  "tone"; or count documents by their "sentences"
        topics    one topic or several, counted from 0; none for "new", "reject", "tone" and "sentences"
        name      the name, for "rename", "theme" and "new"
        rows      documents: row numbers, or True or False for each
        mentions  rows of `mention_table`; they leave their present topics
        passages  (row, start, end) of passages that are no mentions yet
        tone      from -1 to 1
        batch     the first batch whose documents learn from a correction; 0 is all. By default earlier
                  figures stay: it is the latest batch or, for a new topic, that of its first document.
        """
        require_type("model", model, TopicModel)
        require_among("action", action, ACTIONS)
        require_type("name", name, str)
        require_within("tone", tone, -1, 1)
        name, corpus = " ".join(name.split()), model.terms.corpus
        chosen = (
            [] if action in ("new", "reject", "tone", "sentences") else sorted(set(model.checked(topics)))
        )
        if (action == "merge" and len(chosen) < 2) or (action in ("rename", "move", "split") and chosen[1:]):
            raise TextvizError("topics.edit_count")
        if action in ("rename", "new") and name in model.names and [model.names.index(name)] != chosen:
            raise TextvizError("topics.name_taken", name=name)
        if action == "reject" and not model.is_of_mentions:
            raise TextvizError("topics.cannot_reject")
        if action not in (*PLACING, "tone", "split"):
            return cls(action, anchors_of(model, chosen), name)
        if action == "split":
            staying, moved = halves(model, chosen[0])
        else:
            moved = _chosen_passages(model, rows, mentions, passages)
            staying = moved.take(np.arange(0))
        if batch is None:
            batch = int(corpus.batches[moved.rows[0] if action == "new" else -1])
        require_whole("batch", batch, 0)
        by_passage = model.is_of_mentions or action == "tone"
        places = [np.append(getattr(moved, x), getattr(staying, x)) for x in ("starts", "ends")]
        left = sorted({*moved.topics.tolist()} - {-1, *chosen}) if by_passage and action in PLACING else []
        return cls(
            action,
            anchors_of(model, chosen),
            name,
            document_keys(corpus, moved.rows if by_passage else np.unique(moved.rows)),
            document_keys(corpus, staying.rows),
            as_tuples(np.column_stack(places)) if by_passage else (),
            anchors_of(model, left),
            int(batch),
            float(tone),
        )

    @property
    def topic_words(self) -> str:
        """The first words of its topics."""
        return " + ".join(" ".join(anchor.words[:3]) for anchor in self.anchors or self.taken_from)

    @property
    def made_id(self) -> str:
        """The id of the topic that a "new" or a "split" makes, in whichever fit."""
        return fingerprint((self.action, self.name, self.documents, self.places))[:12]


def _chosen_passages(
    model: TopicModel, rows: ArrayLike, mentions: ArrayLike, passages: Iterable[tuple[int, int, int]]
) -> Mentions:
    """With their present topics, or -1. A document stands as one passage."""
    lengths = model.terms.corpus.lengths
    whole = row_numbers(rows, len(lengths))
    given = np.array(list(passages), int).reshape(-1, 3).T
    if not (
        given[1].min(initial=0) >= 0 and (given[2] <= lengths[row_numbers(given[0], len(lengths))]).all()
    ):
        raise TextvizError("topics.no_such_passage")
    chosen = Mentions.joined(
        model.passages.take(row_numbers(mentions, len(model.passages))),
        Mentions.of(whole, 0, lengths[whole], -1),
        Mentions.of(given[0], given[1], given[2], -1),
    )
    if not len(chosen):
        raise TextvizError("topics.no_rows")
    return chosen
