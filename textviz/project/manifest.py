"""A project as a manifest and its members, and back. A project file and an autosave folder hold the same."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel
from textviz.project import format1
from textviz.project.members import Member, Opener, read_member
from textviz.project.project import Project, versions
from textviz.project.schema import Reader, Writer
from textviz.text.terms import Removed, Terms

FORMAT = 2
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
        results = step.results.copy()
        return {
            "choices": writer.fields(step),
            "results": {name: writer.record(_RESULTS[name], result) for name, result in results.items()},
            # Automatic names are kept too, as a later release may word them differently.
            "topic_names": results["model"].names if "model" in results else [],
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
    is_format1 = manifest["format"] == 1

    def member(name: str, kind: Any) -> Any:
        with open_member(name) as file:
            data, digest = read_member(file, kind)
        # Format 1 has no hashes, but its members are named by their content.
        if not (Member(data, kind).name() == name if is_format1 else digest == manifest["members"][name]):
            raise ValueError(name)
        return data

    with refusing_damage():
        if is_format1:
            manifest = format1.migrated(manifest)
        reader = Reader(manifest["records"], member, partial(_checked, is_format1))
        history = tuple(_read_state(reader, step) for step in manifest["history"])
        project = replace(
            _read_state(reader, manifest["project"]), view=dict(manifest["view"]), history=history
        )
        if is_format1:
            project = format1.with_merged_parts(project)
            if "model" in project.results:
                project.results.update(_with_names(project.results, tuple(project.model.names)))
        return project


def _checked(is_format1: bool, record: Any) -> Any:
    if not _is_sound(record):
        raise ValueError(type(record).__name__)
    return format1.upgraded(record) if is_format1 else record


def _with_names(results: dict[str, Any], names: tuple[str, ...]) -> dict[str, TopicModel]:
    """The stored models with the automatic names of the release that made them, so that edits keep those."""
    model, fitted = results["model"], results.get("fitted")
    given = model.given_names or ("",) * model.n_topics
    kept = tuple("" if own else name for name, own in zip(names, given, strict=True))
    named = {"model": replace(model, kept_names=kept)}
    if fitted and (model.parts or model.n_topics == fitted.n_topics):  # else its merges are not known yet
        by_parts = {model.parts_of(topic): name for topic, name in enumerate(kept)}
        own = tuple(by_parts.get(fitted.parts_of(topic), "") for topic in range(fitted.n_topics))
        named["fitted"] = replace(fitted, kept_names=own)
    return named


def _read_state(reader: Reader, state: dict[str, Any]) -> Project:
    project: Project = reader.read(Project, state["choices"])
    results = {name: reader.read(_RESULTS[name], x) for name, x in state["results"].items()}
    names = reader.read(tuple[str, ...], state["topic_names"])
    if "model" in results and results["model"].names != list(names):
        results |= _with_names(results, names)
    made_with = {name: str(x) for name, x in state["made_with"].items()}
    return replace(project, results=results, made_with=made_with)


def _is_sound(record: object) -> bool:
    """Whether its shapes and ranges agree. The compiled kernels trust them."""
    if isinstance(record, Corpus):
        columns: list[Any] = [record.labels, record.ids, record.dates, record.sources, record.metadata]
        columns += [record.files, record.rows, record.batches, record.whole_rows]
        return all(len(column) == len(record) for column in columns) and record.dates.dtype.kind == "M"
    if isinstance(record, Terms):
        parts = [x for x in (record, record.removed) if x is not None]
        return 0 <= record.n_words <= len(record.lexicon) and all(_are_tokens(x, record) for x in parts)
    if isinstance(record, TopicModel):
        k, terms = record.n_topics, record.terms
        shapes = (record.topic_term.shape, record.doc_topic.shape, record.alpha.shape)
        named = len(record.given_names) in (0, k)
        return named and shapes == ((k, terms.n_words), (len(terms), k), (k,))
    return True


def _are_tokens(part: Terms | Removed, terms: Terms) -> bool:
    ids, offsets = part.token_ids, part.offsets
    return (
        ids.dtype.kind == offsets.dtype.kind == "i"
        and (offsets.shape, offsets[0], (offsets[-1],)) == ((len(terms) + 1,), 0, ids.shape)
        and bool((np.diff(offsets) >= 0).all())
        and 0 <= ids.min(initial=0) <= ids.max(initial=0) < len(terms.lexicon)
        and part.starts.shape == part.widths.shape in (ids.shape, (0,))  # format 1 has no places
    )
