"""Applies the user's edits to a model: names, themes, merges, splits, new topics and corrections."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textviz.arrays import row_numbers
from textviz.checks import as_tuples, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models import regroup
from textviz.models.anchors import Anchor, document_rows, find, profiles
from textviz.models.correcting import end_of_batch, taught
from textviz.models.edits import Placement
from textviz.models.names import SEPARATOR, phrase_names, theme_name
from textviz.models.passages import Mentions
from textviz.models.sentences import sentence_mentions
from textviz.models.topic_edit import PLACING, TopicEdit
from textviz.models.topic_model import Topic, TopicModel
from textviz.text.added import first_terms
from textviz.wording import note

_SET_ASIDE = "topics.unmatched"  # the key of the note on edits that found no topic or document


def _with_theme(model: TopicModel, topics: list[int], theme: str) -> TopicModel:
    """`model` with `topics` under `theme`. A theme that was named after one that leaves it is named again."""
    moved = model.with_topics(topics, theme=theme)
    for old in dict.fromkeys(model.topics[k].theme for k in topics if model.topics[k].theme != theme):
        before, after = ([k for k, x in enumerate(m.topics) if x.theme == old] for m in (model, moved))
        firsts = [x.found_name.partition(SEPARATOR)[0] for x in model.topics]
        parts = set(old.split(SEPARATOR))
        is_proposed = len(parts) > 1 and parts <= {firsts[k] for k in before}
        if is_proposed and after and not parts <= {firsts[k] for k in after}:
            moved = moved.with_topics(after, theme=theme_name([model.topics[k].found_name for k in after]))
    return moved


class Steering:
    """A model part-way through its edits. Corrections wait, so that it learns from a run of them at once."""

    def __init__(self, model: TopicModel, edits: Sequence[TopicEdit]) -> None:
        require_type("model", model, TopicModel)
        for edit in edits:
            require_type("edits", edit, TopicEdit)
        self.model, self._counted_by = model, model.edits.steps
        self._waiting: list[Placement] = []
        self._batch = 0
        keys = [key for edit in edits for key in (*edit.documents, *edit.staying)]
        self._rows = document_rows(model.terms.corpus, keys)
        self._found: dict[Anchor, int] = {}  # hundreds of moves name the same few topics
        self._profiles: tuple[np.ndarray, np.ndarray] | None = None

    def passages(self, edit: TopicEdit) -> list[Mentions]:
        """Those of its `documents`, and of those `staying`, that the model has."""
        rows = np.array([self._rows.get(key, -1) for key in (*edit.documents, *edit.staying)], int)
        places = (
            np.array(edit.places, int).T if edit.places else (0 * rows, self.model.terms.corpus.lengths[rows])
        )
        stays = np.arange(len(rows)) >= len(edit.documents)
        parts = ((rows >= 0) & (stays == x) for x in (False, True))
        return [Mentions.of(rows[x], places[0][x], places[1][x], 0) for x in parts]

    def topic_of(self, anchor: Anchor) -> int:
        """-1 if the model lacks it."""
        model = self.model
        if (topic := model.number_of(anchor.id)) is not None:
            return topic
        if model.settings.method == "codebook":  # the code is gone
            return -1
        if anchor not in self._found:
            self._profiles = self._profiles or profiles(model)
            self._found[anchor] = find(anchor, model, *self._profiles)
        return self._found[anchor]

    def match(self, edit: TopicEdit) -> list[int] | None:
        """The topics to which `edit` applies, or None if it is set aside."""
        model, topics = self.model, [self.topic_of(anchor) for anchor in edit.anchors]
        if -1 in topics or len(set(topics)) < len(topics):
            return None
        for anchor, topic in zip(edit.anchors, topics, strict=True):
            # What was done to a merge is set aside with it, but for moves, which go to its first part.
            if len(model.topics[topic].parts) < anchor.n_parts and edit.action != "move":
                return None
        if edit.action == "hide" and len({*topics, *model.hidden}) == len(model.topics):  # views need a topic
            return None
        if edit.action == "reject" and all(self.topic_of(anchor) < 0 for anchor in edit.taken_from):
            return None
        if edit.action in (*PLACING, "split") and bool(edit.places) != model.is_of_mentions:
            return None  # a passage's topic is not its document's main subject
        for keys in (edit.documents, edit.staying):
            if keys and not any(key in self._rows for key in keys):
                return None
        return topics

    def apply(self, edit: TopicEdit) -> set[str]:
        """Returns the ids in the topics that `edit` changed or made; none if it is set aside."""
        topics = self.match(edit)
        if topics is None:
            return set()
        self.model = self.model.named
        parts = {part for k in topics or range(len(self.model.topics)) for part in self.model.topics[k].parts}
        if edit.action in PLACING:
            self._place(edit, topics)
        elif edit.action in ("merge", "split"):
            self._regroup(edit, topics)
        elif edit.action in ("tone", "sentences"):
            self._set(edit)
        elif edit.action in ("hide", "show"):
            self.model = self.model.with_topics(topics, hidden=edit.action == "hide")
        elif edit.action == "theme":
            self.model = _with_theme(self.model, topics, edit.name)
        else:
            self.model = self.model.with_topics(topics, name=edit.name)
        return {edit.made_id} if edit.action in ("new", "split") else parts

    def _set(self, edit: TopicEdit) -> None:
        model, edits = self.model, self.model.edits
        if edit.action == "tone":
            own = self.passages(edit)[0]
            tones = [(row, start, end, edit.tone) for row, start, end in own.places]
            self.model = replace(model, edits=replace(edits, tones=(*edits.tones, *tones)))
        elif not model.is_of_mentions:
            self.model = replace(model, edits=replace(edits, by_sentences=True))

    def _place(self, edit: TopicEdit, topics: list[int]) -> None:
        batch = edit.batch if edit.batch > self.model.fit.terms.corpus.batches[-1] else 0
        if batch != self._batch:
            self._learn()
        model, own, self._batch = self.model, self.passages(edit)[0], batch
        if edit.action == "new":
            known = first_terms(model.terms, end_of_batch(model, model.terms.corpus.batches[own.rows[-1]]))
            (found,) = phrase_names(known, [np.unique(own.rows)], taken=[x.found_name for x in model.topics])
            new = Topic((edit.made_id,), edit.name, found or str(len(model.topics) + 1))
            self.model, topics = replace(model, topics=(*model.topics, new)), [len(model.topics)]
        target = self.model.topics[topics[0]].id if topics else ""
        left = tuple(model.topics[k].id for k in map(self.topic_of, edit.taken_from) if k >= 0)
        for row, start, end in own.places:
            self._waiting.append(Placement(row, target, left, start, end))

    def _learn(self) -> None:
        if self._waiting:
            self.model = taught(self.model, self._waiting, self._batch).named
            self._waiting, self._found, self._profiles = [], {}, None

    def _regroup(self, edit: TopicEdit, topics: list[int]) -> None:
        self._learn()
        if edit.action == "merge":
            self.model = regroup.merged(self.model, topics, edit.name)
        else:
            (leaving, staying), end = self.passages(edit), end_of_batch(self.model, edit.batch)
            self.model = regroup.split(self.model, topics[0], staying, leaving, edit.made_id, end)
        self._found, self._profiles = {}, None

    def finished(self) -> TopicModel:
        """The model with all edits so far."""
        self._learn()
        model = self.model
        if model.edits.by_sentences and (model.mentions is None or model.edits.steps is not self._counted_by):
            return replace(model, mentions=sentence_mentions(model))
        return model


def steer(model: TopicModel, edits: TopicEdit | Iterable[TopicEdit]) -> TopicModel:
    """A topic model with the user's names, merges, corrections and other edits.

    model  a TopicModel; it need not be the fit on which the edits were made
    edits  TopicEdits, applied in turn. Those whose topics it lacks are set aside, and named in its notes.
    """
    edits = list(edits) if isinstance(edits, Iterable) else [edits]
    steering = Steering(model, edits)
    set_aside = [edit for edit in edits if not steering.apply(edit)]
    model = steering.finished()
    if not set_aside:
        return model
    names = dict.fromkeys(edit.name or edit.topic_words or "…" for edit in set_aside)
    return replace(model, notes=(*model.notes, note(_SET_ASIDE, edits="; ".join(names))))


def steered(
    fitted: TopicModel, edits: tuple[TopicEdit, ...], last: tuple[tuple[TopicEdit, ...], TopicModel] | None
) -> TopicModel:
    """As `steer`. Where `last` has the first of the `edits` and their model, it goes on from there."""
    if last and edits[: len(last[0])] == last[0]:
        return steer(last[1], edits[len(last[0]) :])
    return steer(fitted, edits)


def has_set_aside(model: TopicModel) -> bool:
    return any(x.key == _SET_ASIDE for x in model.notes)


def count_by_sentences(model: TopicModel) -> TopicModel:
    """A topic model that also counts each document under the other topics that its clauses raise.

    model  a TopicModel. Only its `mentions`, and so its counts, change; shares may then add up to over 100%.
    """
    return steer(model, TopicEdit.of(model, "sentences"))


def corrections(
    model: TopicModel, rows: ArrayLike, topics: int | str | Iterable[int | str], *, batch: int | None = None
) -> list[TopicEdit]:
    """The TopicEdits that `correct` makes of `model`, `rows` and `topics`, to keep in a Project's edits.

    `batch` is as in `TopicEdit.of`.
    """
    require_type("model", model, TopicModel)
    chosen = row_numbers(rows, len(model.terms)).tolist()
    given = as_tuples(topics)
    targets = given if isinstance(given, tuple) else (given,) * len(chosen)
    if len(targets) != len(chosen):
        raise TextvizError("topics.unequal_rows", rows=len(chosen), topics=len(targets))
    groups: dict[int | str, list[int]] = {}
    for row, target in dict(zip(chosen, targets, strict=True)).items():
        require_type("topics", target, int, str)
        groups.setdefault(model.names.index(target) if target in model.names else target, []).append(row)
    edits, n_topics = [], model.n_topics
    numbers = sorted(x for x in groups if isinstance(x, int))
    in_order: list[int | str] = [*numbers, *(x for x in groups if isinstance(x, str))]
    for target in in_order:
        if isinstance(target, str) or target == n_topics:
            name = target if isinstance(target, str) else ""
            edits.append(TopicEdit.of(model, "new", name=name, rows=groups[target], batch=batch))
            n_topics += 1
        else:
            edits.append(TopicEdit.of(model, "move", target, rows=groups[target], batch=batch))
    return edits


def correct(model: TopicModel, rows: ArrayLike, topics: int | str | Iterable[int | str]) -> TopicModel:
    """A topic model in which some documents have the given topics, and the others have learned from them.

    model   a TopicModel. Its topics keep their numbers, and its earlier corrections hold.
    rows    row numbers, or True or False for each document
    topics  one for all rows, or one for each: a number from 0, or a name. The next free number, or a name
            that no topic has, makes a new topic.
    """
    return steer(model, corrections(model, rows, topics))


def edit_arguments(model: TopicModel, edit: TopicEdit) -> dict[str, Any] | None:
    """The keywords with which `TopicEdit.of` makes `edit` again, if of whole rows; None if set aside."""
    steering = Steering(model, [edit])
    topics = steering.match(edit)
    if topics is None:
        return None
    rows = [] if edit.action == "split" else steering.passages(edit)[0].rows.tolist()
    keywords = {key: x for key, x in {"topics": topics, "name": edit.name, "rows": rows}.items() if x}
    return keywords | ({"batch": edit.batch} if edit.documents and model.terms.corpus.batches[-1] else {})


def edited_parts(model: TopicModel, edits: Sequence[TopicEdit]) -> list[set[str]]:
    """For each of `edits` in turn, the ids of the topics to which it applies; none if it is set aside."""
    steering = Steering(model, edits)
    return [steering.apply(edit) for edit in edits]


def dependents(edits: Sequence[TopicEdit], parts: Sequence[set[str]], place: int) -> list[int]:
    """The later `edits` that were made to the topic which the one at `place` made, if it made any.

    `parts` are the `edited_parts` of the edits.
    """
    if edits[place].action not in ("merge", "split", "new") or not parts[place]:
        return []
    kept = ("sentences", "tone", "reject", *(["move"] if edits[place].action == "merge" else []))
    later = range(place + 1, len(edits))
    return [i for i in later if parts[place] <= parts[i] and edits[i].action not in kept]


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
