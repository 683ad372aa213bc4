"""The sentence vectors of documents. They are found again by the texts, so a project needs no model."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from textviz import progress
from textviz.arrays import unit_rows
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.encoder import bert, hub, own, predict
from textviz.summary import Summarised
from textviz.wording import Note, note, say

Encoder: TypeAlias = "str | os.PathLike[str] | np.ndarray | pd.DataFrame | Sequence | SentenceVectors"
_BY_ROW = ("keys", "values", "predicted", "cut")


def _keys(texts: Sequence[str]) -> np.ndarray:
    digests = (hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8) for text in texts)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")


@dataclass(frozen=True, eq=False, repr=False)
class SentenceVectors(Summarised):
    """A vector for each of some texts. `sentence_vectors` makes them."""

    name: str  # of the model; "" for the user's own vectors
    digest: str  # of the model's files; "" for the user's own vectors
    keys: np.ndarray  # (texts,): a hash of each text
    values: np.ndarray  # (texts, dimensions), in half precision
    predicted: np.ndarray  # (texts,): whether it was predicted from a sample, and not encoded
    cut: np.ndarray  # (texts,): whether the text is longer than the model reads

    def __post_init__(self) -> None:
        kinds = [getattr(self, name).dtype.kind for name in _BY_ROW]
        shapes = {self.keys.shape, self.values.shape[:-1], self.predicted.shape, self.cut.shape}
        if kinds != ["u", "f", "b", "b"] or shapes != {(len(self),)} or not np.isfinite(self.values).all():
            raise ValueError("SentenceVectors needs one finite row for each text")

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def points(self) -> np.ndarray:
        """(texts, dimensions), each of length 1, or zero for a blank text."""
        return unit_rows(self.values.astype(np.float32))

    def centred(self, points: np.ndarray) -> np.ndarray:
        """`points` less what all these texts have in common, at length 1; a row of zeros stays."""
        return unit_rows(points - self._centre) * points.any(1, keepdims=True)

    @cached_property
    def _centre(self) -> np.ndarray:
        return self.points.mean(0)

    @property
    def title(self) -> str:
        """What to call their source."""
        return self.name.rpartition("/")[2] or say("encoder.own")

    @property
    def notes(self) -> tuple[Note, ...]:
        """Says how many were predicted, and how many were read only in part."""
        return self.notes_on(np.arange(len(self)))

    def notes_on(self, rows: np.ndarray) -> tuple[Note, ...]:
        """As `notes`, for these `rows`."""
        counts = {"encoder.predicted": self.predicted[rows].sum(), "encoder.cut": self.cut[rows].sum()}
        return tuple(note(key, n=int(n), total=len(rows)) for key, n in counts.items() if n)

    @property
    def can_encode(self) -> bool:
        """Whether new texts can be given vectors: this user has used the model on this computer."""
        return hub.remembered(self.digest) is not None

    def transform(self, texts: str | Sequence[str]) -> np.ndarray:
        """(texts, dimensions): the `points` of `texts`."""
        return self.of([texts] if isinstance(texts, str) else texts).points

    def of(self, texts: Sequence[str]) -> "SentenceVectors":
        """The vectors of `texts`, in their order. New ones need `can_encode`; it never downloads."""
        keys = _keys(texts)
        if np.array_equal(keys, self.keys):
            return self
        rows = self._rows(keys)
        known = self.take(np.unique(rows[rows >= 0]))._extended(texts, keys)
        return known.take(known._rows(keys))

    def rows_of(self, texts: Sequence[str]) -> np.ndarray:
        """The row of each of `texts`, or -1."""
        return self._rows(_keys(texts))

    def _rows(self, keys: np.ndarray) -> np.ndarray:
        known, first = self._order
        if not len(known):
            return np.full(len(keys), -1)
        places = np.searchsorted(known, keys).clip(max=len(known) - 1)
        return np.where(known[places] == keys, first[places], -1)

    @cached_property
    def _order(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.keys, return_index=True)

    def take(self, rows: np.ndarray) -> "SentenceVectors":
        """The vectors in these `rows`."""
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_ROW})

    def including(self, others: "SentenceVectors") -> "SentenceVectors":
        """These vectors, and after them the new ones among `others`, which are from the same model."""
        is_new = self._rows(others.keys) < 0
        return self._adding(others.take(is_new)) if is_new.any() else self

    def _extended(self, texts: Sequence[str], keys: np.ndarray, sample: bool = True) -> "SentenceVectors":
        new = [texts[row] for row in np.flatnonzero(self._rows(keys) < 0).tolist()]
        if not new:
            return self
        folder = hub.remembered(self.digest)
        model = bert.load(folder, self.name) if folder else None
        if not model or not self._is_from(model):
            key = "encoder.model_lacking" if self.digest else "encoder.own_lacking"
            raise TextvizError(key, n=len(new), name=self.name)
        return self._adding(_encoded(model, self.name, list(dict.fromkeys(new)), sample))

    def _is_from(self, model: bert.Bert) -> bool:
        return (model.digest, model.n_dims) == (self.digest, self.values.shape[1])

    def _adding(self, added: "SentenceVectors") -> "SentenceVectors":
        arrays = (np.concatenate([getattr(self, name), getattr(added, name)]) for name in _BY_ROW)
        return SentenceVectors(self.name, self.digest, *arrays)

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("encoder.summary", name=self.title, n=len(self), dimensions=self.values.shape[1])
        return line, pd.DataFrame(self.values[:5, :8])


def sentence_vectors(
    corpus: Corpus,
    encoder: Encoder = "auto",
    *,
    mirror: str | None = None,
    sample: bool = True,
    known: SentenceVectors | None = None,
) -> SentenceVectors:
    """A vector for each document, which places it by its meaning.

    corpus   the documents
    encoder  "auto", which is a small English or multilingual model, as the documents need; a model's name
             on the Hugging Face hub; a model's folder; or your own vectors, as a (documents, dimensions)
             array or a .npy or .csv file of one. A model is downloaded once.
    mirror   the address to download from, in place of the hub or of HF_ENDPOINT
    sample   whether a large corpus has only a sample encoded, and the other vectors predicted from it
    known    earlier vectors, such as a project's; those from the same model are not encoded again
    """
    require_type("corpus", corpus, Corpus)
    require_type("mirror", mirror, str, type(None))
    require_type("known", known, SentenceVectors, type(None))
    if isinstance(encoder, SentenceVectors):
        return encoder.of(corpus.texts)
    if own.is_own(encoder):
        return _given(corpus, own.read_own(encoder))
    if not isinstance(encoder, str | os.PathLike):
        raise TextvizError("encoder.wrong_type", given=type(encoder).__name__)
    with progress.part(0, 0.4):
        name, folder = hub.locate(hub.suitable(corpus.texts) if encoder == "auto" else encoder, mirror)
    with progress.part(0.4, 0.4):
        model = bert.load(folder, name)
    hub.remember(model.digest, folder)
    with progress.part(0.4, 1):
        if known is not None and known._is_from(model):
            kept = known if sample else known.take(~known.predicted)
            return kept._extended(corpus.texts, _keys(corpus.texts), sample).of(corpus.texts)
        return _encoded(model, name, list(dict.fromkeys(corpus.texts)), sample).of(corpus.texts)


def _encoded(model: bert.Bert, name: str, texts: list[str], sample: bool) -> SentenceVectors:
    require_memory(12 * len(texts) * model.n_dims, "encoder.memory")
    with progress.part(0, 0.05):
        tokens, cut = model.tokens(texts)
    chosen = predict.sampled(model, tokens) if sample else np.ones(len(texts), bool)
    known, others = ([tokens[row] for row in np.flatnonzero(rows)] for rows in (chosen, ~chosen))
    values = np.zeros((len(texts), model.n_dims), np.float16)
    with progress.part(0.05, 0.9 if others else 1):
        values[chosen] = vectors = model.encode(known)
    if others:
        with progress.part(0.9, 1):
            values[~chosen] = predict.predicted(model, known, vectors, others)
    return SentenceVectors(name, model.digest, _keys(texts), values, ~chosen, cut)


def _given(corpus: Corpus, values: np.ndarray) -> SentenceVectors:
    if len(values) != len(corpus):
        raise TextvizError("encoder.wrong_rows", rows=len(values), n=len(corpus))
    none = np.zeros(len(corpus), bool)
    return SentenceVectors("", "", _keys(corpus.texts), unit_rows(values).astype(np.float16), none, none)
