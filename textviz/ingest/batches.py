"""Adds a batch of documents to the end of a corpus, and takes one out again."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.ingest import limits, sources
from textviz.ingest.cells import in_one_spelling, usual_spellings
from textviz.ingest.columns import unique
from textviz.ingest.corpus import Corpus
from textviz.ingest.formats.transcripts import is_role
from textviz.ingest.matching import matched
from textviz.ingest.origin import Batch, Origin
from textviz.ingest.overlap import known_rows
from textviz.wording import note


def fitted_size(corpus: Corpus, last: int) -> int:
    """How many documents the batches up to `last` have; if a filter leaves none, the first one left has."""
    return int(np.searchsorted(corpus.batches, max(last, corpus.batches[0]), "right"))


def fitted_part(corpus: Corpus, last: int) -> Corpus:
    """The documents of the batches up to `last`."""
    return first_rows(corpus, fitted_size(corpus, last))


def first_rows(corpus: Corpus, size: int) -> Corpus:
    """The first `size` documents of `corpus`."""
    return corpus if size == len(corpus) else corpus.take(np.arange(size))


def batch_ends(corpus: Corpus, start: int) -> list[int]:
    """The row at which each batch ends, of those from row `start` on."""
    return (start + np.cumsum(np.unique(corpus.batches[start:], return_counts=True)[1])).tolist()


def _only(corpus: Corpus, kept: np.ndarray) -> Corpus:
    """The documents that the mask keeps, and of their source table only the rows that they came from."""
    corpus = corpus.take(kept)
    if corpus.whole is None:
        return corpus
    rows, places = np.unique(corpus.whole_rows, return_inverse=True)
    return replace(corpus, whole=corpus.whole.take(rows), whole_rows=places)


def _joined_origin(old: Origin, new: Corpus, batch: Batch) -> Origin:
    if not old.layouts:  # a corpus made of lists has no files to stand beside
        return replace(old, batches=(*old.batches, batch))
    layouts = tuple(dict.fromkeys([*old.layouts, *new.origin.layouts]))
    places = [*map(layouts.index, new.origin.layouts), -1]
    sizes = np.bincount(new.files[new.files >= 0], minlength=len(new.origin.report)).tolist()
    report = [
        replace(file, layout=places[file.layout], batch=batch.number, documents=size)
        for file, size in zip(new.origin.report, sizes, strict=True)
    ]
    return replace(old, layouts=layouts, report=(*old.report, *report), batches=(*old.batches, batch))


def _written(corpus: Corpus, other: Corpus) -> pd.DataFrame:
    """Its `written`, with the label, date and id columns that only `other` keeps there."""
    texts = {name for layout in corpus.origin.layouts for name in layout.text}
    names = set(other.written).intersection(corpus.columns).difference(corpus.written, corpus.metadata, texts)
    return corpus.written.assign(**{name: corpus.column(name).astype("str") for name in sorted(names)})


def _joined_frame(old: Corpus, new: Corpus) -> pd.DataFrame | None:
    if old.frame is None or new.frame is None:
        return None
    # Two frames that each number their rows from 0 would give each number twice.
    renumber = not old.origin.index and bool(old.frame.index.isin(new.frame.index).any())
    return pd.concat([old.frame, new.frame], ignore_index=renumber)


def _new_ids(old: Corpus, new: Corpus, number: int) -> list[str]:
    """Row numbers, and ids that are taken, get the batch's number: "17" of batch 1 is "b1-17"."""
    taken, own = set(old.ids), any(layout.id for layout in new.origin.layouts)
    ids = [f"b{number}-{x}" if x in taken or (not own and x[:1].isdigit()) else x for x in new.ids]
    return unique([*old.ids, *ids])[len(old) :]


def _joined(old: Corpus, new: Corpus, origin: Origin) -> Corpus:
    number, whole, whole_rows = origin.batches[-1].number, None, np.zeros(0, np.int64)
    if old.whole is not None or new.whole is not None:
        old, new = old.remembering(), new.remembering()
        assert old.whole is not None and new.whole is not None
        whole = _joined(old.whole, new.whole, origin)
        whole_rows = np.append(old.whole_rows, new.whole_rows + len(old.whole))
    has_file = (new.files >= 0) & bool(origin.layouts)
    moved = replace(
        new,
        ids=_new_ids(old, new, number),
        sources=old.sources.max() + 1 + np.unique(new.sources, return_inverse=True)[1],
        files=np.where(has_file, new.files + len(old.origin.report), -1),
        batches=np.full(len(new), number),
        written=_written(new, old),
    )
    joined = replace(old, written=_written(old, new)).followed_by(moved)
    joined = replace(joined, origin=origin, whole=whole, whole_rows=whole_rows, frame=_joined_frame(old, new))
    if not (column := old.source_column) or column != new.source_column:
        return joined
    return replace(joined, sources=sources.shared(joined.sources, joined.column(column)))


def _spelled_like(corpus: Corpus, new: Corpus) -> Corpus:
    """`new`, with those of its labels that `corpus` has spelled as they are there."""
    if any(set(x.labels) & set(corpus.origin.options.as_written or ()) for x in corpus.origin.layouts):
        return new
    usual = usual_spellings(dict.fromkeys([*corpus.label_rows, *new.label_rows]).keys())
    return replace(new, labels=in_one_spelling(new.labels, usual))


def _with_own_speakers(new: Corpus) -> Corpus:
    """The "Speaker 2" of `new` is not that of an earlier file, so it takes the name of its own."""
    if not all(layout.has_turns for layout in new.origin.layouts) or "speaker" not in new.metadata:
        return new
    speakers, whole = new.metadata["speaker"], new.whole and _with_own_speakers(new.whole)
    named = speakers.where(~speakers.map(is_role), speakers + " (" + new.column("file") + ")")
    labels = [[name] if x == [old] else x for x, old, name in zip(new.labels, speakers, named, strict=True)]
    return replace(new, metadata=new.metadata.assign(speaker=named), labels=labels, whole=whole)


def with_batch(corpus: Corpus, new: Corpus, number: int, columns: Mapping[str, str]) -> Corpus:
    """`corpus`, and then those documents of `new` that it lacks, as the batch `number`.

    `columns` gives the name in `corpus` of each column of `new` that is named otherwise.
    """
    name, given = new.name or f"#{number}", new.origin
    new, notes = matched(corpus, replace(new, name=name), columns)
    known = known_rows(corpus, new)
    if known.all():
        raise TextvizError("batches.all_known", name=name, count=len(new))
    if known.any():
        notes.insert(0, note("batches.known", count=int(known.sum())))
    new = _spelled_like(corpus, _with_own_speakers(_only(new, ~known)))
    limits.check_documents(len(corpus) + len(new))
    batch = Batch(number, name, given.files, given.options, tuple(columns.items()), (*notes, *new.notes))
    return _joined(corpus, new, _joined_origin(corpus.origin, new, batch))


def without_batch(corpus: Corpus, number: int) -> Corpus:
    """`corpus` without the documents, files and columns that came with the batch `number`."""
    old = corpus.origin
    if number not in (numbers := [batch.number for batch in old.batches]):
        raise TextvizError("batches.no_such_batch", numbers=", ".join(map(str, numbers)) or "–")
    stays = np.array([file.batch != number for file in old.report], bool)
    report = [file for file in old.report if file.batch != number]
    used = sorted({file.layout for file in report} - {-1})
    origin = replace(
        old,
        layouts=tuple(old.layouts[place] for place in used),
        report=tuple(replace(x, layout=used.index(x.layout)) if x.layout >= 0 else x for x in report),
        batches=tuple(batch for batch in old.batches if batch.number != number),
    )
    read = {name for layout in origin.layouts for name in layout.columns}
    gone = [name for layout in old.layouts for name in layout.columns if name not in read]

    def rest(part: Corpus) -> Corpus:
        part = part.take(part.batches != number)
        return replace(
            part,
            origin=origin,
            files=np.append(np.cumsum(stays) - 1, -1)[part.files],
            metadata=part.metadata.drop(columns=gone, errors="ignore"),
            written=part.written.drop(columns=gone, errors="ignore"),
            frame=None if part.frame is None else part.frame.drop(columns=gone, errors="ignore"),
        )

    left = rest(corpus)
    if corpus.whole is None:
        return left
    places = np.cumsum(corpus.whole.batches != number) - 1
    return replace(left, whole=rest(corpus.whole), whole_rows=places[left.whole_rows])
