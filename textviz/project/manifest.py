"""A project as a manifest and its members, and back. A project file and an autosave folder hold the same."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.fitted import Fit
from textviz.models.passages import Mentions
from textviz.models.topic_model import TopicModel
from textviz.project import format1, format2
from textviz.project.members import Member, Opener, holds, read_member
from textviz.project.project import Project, versions
from textviz.project.schema import Reader, Writer
from textviz.text.terms import Removed, Terms
from textviz.threads import each

FORMAT = 3
MANIFEST = "project.json"
_RESULTS = {"corpus": Corpus, "terms": Terms, "fitted": TopicModel, "model": TopicModel}
_DAMAGE = (
    ValueError, TypeError, LookupError, AttributeError, EOFError, MemoryError, OverflowError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip
_member_names: WeakKeyDictionary[Any, dict[str, str]] = WeakKeyDictionary()  # or each save would hash all


def pack(project: Project, write: Callable[[dict[str, Member]], dict[str, str]]) -> bytes:
    """The manifest. `write` is given the members by name, keeps them, and returns their hashes."""
    members: dict[str, Member] = {}

    def name_member(owner: Any, key: str, member: Member) -> str:
        if owner not in _member_names and not _is_sound(owner):
            raise TextvizError("store.unstorable", name=type(owner).__name__, value="its sizes do not agree")
        names = _member_names.setdefault(owner, {})
        if key not in names:
            names[key] = member.name()
        members[names[key]] = member
        return names[key]

    writer = Writer(name_member)

    def state(step: Project) -> dict[str, Any]:
        # Automatic names are kept too, as a later release may word them differently.
        results = {name: getattr(x, "named", x) for name, x in step.results.copy().items()}
        return {
            "choices": writer.fields(step),
            "results": {name: writer.record(_RESULTS[name], result) for name, result in results.items()},
            "made_with": (step.made_with or versions()) if "fitted" in results else {},
        }

    manifest = {
        "format": FORMAT,
        "name": project.title,
        "documents": len(project.loaded),
        "project": state(project),
        "history": [state(step) for step in project.history],
        "view": project.view,
        "records": writer.records,
    }
    return json.dumps(manifest | {"members": write(members)}, default=str).encode()


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise TextvizError("store.damaged") from error


def read_manifest(open_member: Opener) -> dict[str, Any]:
    with refusing_damage(), open_member(MANIFEST) as file:
        manifest = json.load(file)
        if manifest["format"] > FORMAT:
            raise TextvizError("store.newer", found=manifest["format"], known=FORMAT)
    return manifest


def unpack(open_member: Opener) -> Project:
    manifest = read_manifest(open_member)
    is_format1, is_old = manifest["format"] == 1, manifest["format"] < 3
    read = cache(partial(read_member, open_member))

    def member(name: str, kind: Any) -> Any:
        data, digest = read(name)
        if not holds(data, kind):
            raise TypeError(kind)
        # Format 1 has no hashes, but its members are named by their content.
        if not (Member(data, kind).name() == name if is_format1 else digest == manifest["members"][name]):
            raise ValueError(name)
        return data

    with refusing_damage():
        each(read, list(manifest.get("members", ())))
        if is_format1:
            manifest = format1.migrated(manifest)
        renew = format2.renewed if is_old else None
        reader = Reader(manifest["records"], member, partial(_checked, is_format1), renew)
        states = [_read_state(reader, x, is_old) for x in (*manifest["history"], manifest["project"])]
        *history, project = format2.with_checks(format2.with_methods(states)) if is_old else states
        return replace(project, view=dict(manifest["view"]), history=tuple(history))


def _checked(is_format1: bool, record: Any) -> Any:
    if not _is_sound(record):
        raise ValueError(type(record).__name__)
    return format1.upgraded(record) if is_format1 else record


def _read_state(reader: Reader, state: dict[str, Any], is_old: bool) -> Project:
    stored = dict(state["results"])
    old = {
        x: reader.read(format2.OldModel, stored.pop(x)) for x in ("fitted", "model") if is_old and x in stored
    }
    project: Project = replace(
        reader.read(Project, state["choices"]),
        results={name: reader.read(_RESULTS[name], x) for name, x in stored.items()},
        made_with={name: str(x) for name, x in state["made_with"].items()},
    )
    return (
        format2.with_models(project, old, reader.read(tuple[str, ...], state["topic_names"]))
        if old
        else project
    )


def _is_sound(record: object) -> bool:
    """Whether its shapes and ranges agree. The compiled kernels trust them."""
    if isinstance(record, Corpus):
        columns: list[Any] = [record.labels, record.ids, record.dates, record.sources, record.metadata]
        columns += [record.files, record.rows, record.batches, record.whole_rows]
        return all(len(column) == len(record) for column in columns) and record.dates.dtype.kind == "M"
    if isinstance(record, Terms):
        parts = [x for x in (record, record.removed) if x is not None]
        return 0 <= record.n_words <= len(record.lexicon) and all(_are_tokens(x, record) for x in parts)
    if isinstance(record, Fit | TopicModel | format2.OldModel):
        k, terms = len(record.topics if isinstance(record, TopicModel) else record.alpha), record.terms
        shapes = record.topic_term.shape, record.doc_topic.shape, record.alpha.shape
        mentions = getattr(record, "mentions", None)
        return shapes == ((k, terms.n_words), (len(terms), k), (k,)) and _are_mentions(
            mentions, len(terms), k
        )
    return True


def _are_mentions(mentions: Mentions | None, n_documents: int, n_topics: int) -> bool:
    return mentions is None or (
        all(
            x.shape == (len(mentions),) and x.dtype.kind == "i" and (x >= 0).all()
            for x in vars(mentions).values()
        )
        and mentions.rows.max(initial=0) < n_documents
        and mentions.topics.max(initial=0) < n_topics
    )


def _are_tokens(part: Terms | Removed, terms: Terms) -> bool:
    ids, offsets = part.token_ids, part.offsets
    return (
        ids.dtype.kind == offsets.dtype.kind == "i"
        and (offsets.shape, offsets[0], (offsets[-1],)) == ((len(terms) + 1,), 0, ids.shape)
        and bool((np.diff(offsets) >= 0).all())
        and 0 <= ids.min(initial=0) <= ids.max(initial=0) < len(terms.lexicon)
        and part.starts.shape == part.widths.shape in (ids.shape, (0,))  # format 1 has no places
    )
