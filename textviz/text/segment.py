"""Texts to streams of numbered forms: the costly step, which no stop word, synonym or threshold affects.

A form is a token as spelled after folding: `Models` has the form `models`, and later the word `model`.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from textviz.text import characters, chinese
from textviz.text.characters import END, HAN, LETTER, PAST_UNICODE, code_points, string
from textviz.text.clean import clean
from textviz.threads import in_turns

BATCH_CHARACTERS = 300_000


class Cut(NamedTuple):
    """One batch of documents, with forms numbered within it."""

    ids: np.ndarray  # (tokens,)
    starts: np.ndarray  # (tokens,): in each one's document as written
    widths: np.ndarray  # (tokens,)
    hashes: np.ndarray  # (forms,)
    counts: np.ndarray  # (forms, 2): how often each began without and with a capital
    spelling: np.ndarray  # the forms' code points, each followed by a space


@dataclass(frozen=True, eq=False, repr=False)
class Stream:
    batches: list[np.ndarray]  # int32 places in `forms`; whole documents, each closed by END
    starts: list[np.ndarray]  # for each batch, as in Cut
    widths: list[np.ndarray]
    forms: list[str]
    hashes: np.ndarray  # (forms,) uint64, the same in every stream
    counts: np.ndarray  # (forms,)
    capitals: np.ndarray  # (forms,): how often each began with a capital

    @cached_property
    def initials(self) -> np.ndarray:
        """(forms,): each form's first code point."""
        return np.array(self.forms, "U1").view(np.uint32)


def compact(places: np.ndarray) -> np.ndarray:
    """A copy in the smallest unsigned type that holds the numbers."""
    return places.astype(np.min_scalar_type(int(places.max(initial=0))))


def _simplify(codes: np.ndarray) -> None:
    """Converts only the documents that hold a traditional character, as OpenCC is slow."""
    found = np.flatnonzero(characters.traditional()[codes])
    bounds = np.append(-1, np.flatnonzero(codes == END))
    for doc in np.unique(np.searchsorted(bounds, found)):
        text = codes[bounds[doc - 1] + 1 : bounds[doc]]
        text[:] = code_points(characters.simplified(string(text)))


def _cut(texts: Sequence[str], unit: str, user_words: tuple[str, ...]) -> Cut:
    from textviz.text import scan  # numba is slow to import

    raw = code_points("\n".join([*(clean(text, unwrap=unit != "segmented") for text in texts), ""])).copy()
    raw[np.cumsum([len(text) + 1 for text in texts]) - 1] = PAST_UNICODE
    codes, kinds, origin = (np.empty(len(raw), dtype) for dtype in (np.uint32, np.uint8, np.int32))
    n = scan.fold(raw, *characters.characters(), codes, kinds, origin)
    codes, kinds, lengths = codes[:n], kinds[:n], np.zeros(0, np.int32)
    if kinds.max() == HAN:
        _simplify(codes)
        lengths = chinese.word_lengths(codes, kinds, unit, user_words)
    starts, ends = np.empty(n, np.int32), np.empty(n, np.int32)
    n_tokens = scan.scan(codes, kinds, lengths, unit == "segmented", starts, ends)
    starts, ends = starts[:n_tokens], ends[:n_tokens]
    ids, hashes = np.empty(n_tokens, np.int32), np.empty(n_tokens, np.uint64)
    counts = np.zeros((n_tokens, 2), np.int32)
    slots, spelling = np.zeros(1 << (n_tokens + 8).bit_length(), np.int32), np.empty(3 * n, np.uint32)
    n_forms, n_spelled = scan.number(codes, kinds, starts, ends, slots, ids, hashes, counts, spelling)
    places = np.empty((2, n_tokens), np.uint32)
    scan.locate(raw, origin, starts, ends, places)
    forms = hashes[:n_forms].copy(), counts[:n_forms].copy(), spelling[:n_spelled].copy()
    return Cut(ids, compact(places[0]), compact(places[1]), *forms)


def _forms(spelling: np.ndarray) -> list[str]:
    """NFKC here joins accents to their letters and parts ligatures, which changes lengths."""
    forms = string(spelling).split(" ")[:-1]
    unusual = np.flatnonzero((spelling > 127) & (characters.characters().kind[spelling] == LETTER))
    for i in set(np.searchsorted(np.flatnonzero(spelling == ord(" ")), unusual).tolist()):
        forms[i] = "".join(unicodedata.normalize("NFKC", forms[i]).lower().split())
    return forms


def segment(texts: Sequence[str], unit: str, user_words: tuple[str, ...]) -> Stream:
    """`texts` is not empty."""
    ends = np.cumsum([len(text) + 1 for text in texts])
    # Small batches share the cores evenly; large ones repeat fewer forms.
    batch_of = ends // np.clip(ends[-1] // 100, BATCH_CHARACTERS, 5 * BATCH_CHARACTERS)
    bounds = [0, *(np.flatnonzero(np.diff(batch_of)) + 1), len(texts)]
    cuts = list(in_turns(lambda rows: _cut(texts[slice(*rows)], unit, user_words), list(pairwise(bounds))))
    numbers, hashes = pd.factorize(np.concatenate([cut.hashes for cut in cuts]))
    small, capitals = (np.bincount(numbers, x) for x in np.concatenate([cut.counts for cut in cuts]).T)
    forms: list[str] = []
    done = 0
    for cut in cuts:
        shared = numbers[done : done + len(cut.hashes)].astype(np.int32)
        done += len(shared)
        sizes = np.diff(np.flatnonzero(cut.spelling == ord(" ")), prepend=-1)
        forms += _forms(cut.spelling[np.repeat(shared >= len(forms), sizes)])
        cut.ids[:] = shared.take(cut.ids)
    batches, starts, widths = ([cut[part] for cut in cuts] for part in range(3))
    return Stream(batches, starts, widths, forms, hashes, small + capitals, capitals)
