"""How a project gets its sentence vectors, and which of its results see them.

`Project.encoded` holds the vectors of all its texts, also of those that a filter leaves out. It names no
folder and no address, so nothing that follows from it downloads.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Refinement, refine
from textviz.models.encoder import Encoder, SentenceVectors, sentence_vectors
from textviz.models.encoder.own import is_own, read_own
from textviz.wording import Note, note

if TYPE_CHECKING:
    from textviz.project.project import Project


def encode(
    loaded: Corpus,
    refinement: Refinement,
    known: SentenceVectors | None,
    encoder: Encoder,
    mirror: str | None = None,
    sample: bool = True,
) -> SentenceVectors:
    """What a project with these documents keeps as `encoded`. The rest is as in `sentence_vectors`."""
    whole = refine(loaded, Refinement(split=refinement.split, length=refinement.length))
    if is_own(encoder):
        values = read_own(encoder)
        return sentence_vectors(whole if len(values) == len(whole) else refine(loaded, refinement), values)
    return sentence_vectors(whole, encoder, mirror=mirror, sample=sample, known=known)


def vectors_of(corpus: Corpus, encoded: SentenceVectors | None) -> SentenceVectors | None:
    """The vectors for Search, Map and Classify. If some cannot be had, those go on with words alone."""
    try:
        return None if encoded is None else encoded.of(corpus.texts)
    except TextvizError as error:
        if error.note.key not in ("encoder.model_lacking", "encoder.own_lacking"):
            raise
        return None


def for_topics(
    corpus: Corpus, method: str, encoded: SentenceVectors | None
) -> np.ndarray | SentenceVectors | None:
    """The vectors for a fit, if its method uses them. Topics are never fitted without them unawares."""
    if encoded is not None and encoded.digest and method in ("codebook", "mentions"):
        return encoded.take(np.arange(0))  # the model alone, which then encodes the clauses or the words
    if encoded is None or method not in ("semantic", "mentions"):
        return None
    return encoded.of(corpus.texts).values


def keeping(project: "Project", vectors: SentenceVectors | None) -> "Project":
    """`project` with those of its result `vectors` that had to be encoded, as after adding documents.

    No earlier vector changes, so its results stay.
    """
    if vectors is None or project.encoded is None:
        return project
    encoded = project.encoded.including(vectors)
    return project if encoded is project.encoded else replace(project, encoded=encoded)


def notes_on(project: "Project") -> tuple[Note, ...]:
    """What the user should know about the project's vectors. It encodes nothing."""
    if project.encoded is None:
        return ()
    rows = cached(SentenceVectors.rows_of, project.encoded, project.corpus.texts)
    if (rows < 0).any() and not project.encoded.can_encode:
        return (note("encoder.unused"),)
    return project.encoded.notes_on(rows[rows >= 0])
