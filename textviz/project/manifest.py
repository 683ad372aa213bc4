"""The manifest that a project file and a project's autosave folder both begin with."""

import dataclasses
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel
from textviz.project.project import STAGES, Project
from textviz.project.records import Member, Opener, Reader, Writer
from textviz.project.versions import versions
from textviz.text.terms import Terms

FORMAT = 1
MANIFEST = "project.json"
_RESULTS = {"corpus": Corpus, "terms": Terms, "fitted": TopicModel, "model": TopicModel}
_DAMAGE = (
    ValueError, TypeError, LookupError, AttributeError, EOFError, MemoryError, OverflowError, RuntimeError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def pack(project: Project) -> tuple[bytes, dict[str, Member]]:
    """The manifest, and the data files that it names."""
    writer, results = Writer(), project.results.copy()
    choices = [field.name for field in dataclasses.fields(project) if field.compare]
    manifest = {
        "format": FORMAT,
        "made_with": project.made_with or versions(),
        "name": project.loaded.name,
        "documents": len(project.loaded),
        "project": {name: writer.encode(getattr(project, name)) for name in choices},
        "results": {stage: writer.encode(results[stage]) for stage in STAGES if stage in results},
        # Automatic names are kept too, as a later release may word them differently.
        "topic_names": results["model"].names if "model" in results else [],
        "records": writer.records,
    }
    return json.dumps(manifest, default=str).encode(), writer.members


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
    with refusing_damage():
        reader = Reader(manifest["records"], open_member)
        project: Project = reader.fields(Project, manifest["project"])
        results = {stage: reader.decode(_RESULTS[stage], x) for stage, x in manifest["results"].items()}
        names = list(reader.decode(tuple[str, ...], manifest["topic_names"]))
        for record in (project.loaded, *results.values()):
            _check(record)
        if "model" in results and results["model"].names != names:
            results["model"] = dataclasses.replace(results["model"], given_names=tuple(names))
            _check(results["model"])
        project.results.update(results)
        if "fitted" in results:
            project.made_with.update({name: str(x) for name, x in manifest["made_with"].items()})
    return project


def _check(record: Corpus | Terms | TopicModel) -> None:
    """The compiled kernels trust these shapes and ranges."""
    if isinstance(record, Corpus):
        columns = (record.labels, record.ids, record.dates, record.sources, record.metadata)
        sound = all(len(column) == len(record) for column in columns) and record.dates.dtype.kind == "M"
    elif isinstance(record, Terms):
        _check(record.corpus)
        n_lexicon, removed = len(record.lexicon), record.removed
        sound = 0 <= record.n_words <= n_lexicon and all(
            ids.dtype.kind == offsets.dtype.kind == "i"
            and (offsets.shape, offsets[0], (offsets[-1],)) == ((len(record) + 1,), 0, ids.shape)
            and bool((np.diff(offsets) >= 0).all())
            and 0 <= ids.min(initial=0) <= ids.max(initial=0) < n_lexicon
            for ids, offsets in ((x.token_ids, x.offsets) for x in (record, removed or record))
        )
    else:
        _check(record.terms)
        k = record.n_topics
        shapes = (record.topic_term.shape, record.doc_topic.shape, record.alpha.shape)
        sound = shapes == ((k, record.terms.n_words), (len(record.terms), k), (k,))
        sound = sound and len(record.given_names) in (0, k)
    if not sound:
        raise ValueError(type(record).__name__)
