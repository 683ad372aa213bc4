"""Finds words and phrases, in any of their forms, among all the words of some texts as they are written.

A codebook asks for thousands of words, so each must cost only as much as it has uses. No stop list, trimming
or Chinese word cut comes between: a unit is a run of letters, or one Chinese character or sign. Texts are
normalised as in `phrases`, and a hyphen or an apostrophe is as good as a space.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from textviz import threads
from textviz.text.characters import code_points, string
from textviz.text.phrases import END, INVISIBLE, LETTER, normal_forms, normalised

_GAPS = " '_-"
_UNIT = re.compile(rf"{LETTER}+\*?|[^*{_GAPS}]")
_TEXTS_AT_ONCE = 1000


def units_of(phrase: str) -> list[str]:
    """The units of a typed phrase. One that ends in * stands for all the words that begin so."""
    return _UNIT.findall(normalised(phrase))


@cache
def _is_letter() -> np.ndarray:
    """By code point."""
    found = np.zeros(len(normal_forms()), bool)
    for run in re.finditer(f"{LETTER}+", string(np.arange(0x20000, dtype=np.uint32))):
        found[run.start() : run.end()] = True
    return found


def _read(texts: Sequence[str]) -> tuple[np.ndarray, pa.Array]:
    """Where each unit begins in the joined `texts`, and the units. An END follows each text."""
    codes = normal_forms().take(code_points(" ".join([*texts, ""])))
    codes[np.cumsum([len(text) + 1 for text in texts]) - 1] = END
    places = np.flatnonzero(codes != INVISIBLE)
    codes = codes[places]
    is_letter, in_unit = _is_letter()[codes], ~np.isin(codes, code_points(_GAPS), kind="sort")
    begins = in_unit & ~(is_letter & np.append(False, is_letter[:-1]))
    offsets = codes.itemsize * np.append(np.flatnonzero(begins[in_unit]), in_unit.sum())
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(codes[in_unit])]
    units = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    return places[begins], units.dictionary_encode()


class WordIndex:
    """The units of `texts`. Those to which `base` gives the same word are forms of one another."""

    def __init__(self, texts: Sequence[str], base: Callable[[str], str]) -> None:
        self.origins = np.cumsum([0, *(len(text) + 1 for text in texts)])  # of the texts, if they were joined
        texts = texts or [""]
        parts = threads.slices(len(texts), _TEXTS_AT_ONCE)
        read = list(threads.in_turns(lambda part: _read(texts[part]), parts))
        self._places = np.concatenate(
            [x + self.origins[y.start] for (x, _), y in zip(read, parts, strict=True)]
        )
        units = pa.chunked_array([units for _, units in read]).combine_chunks()
        self._ids = units.indices.to_numpy()
        spelled = (x.decode("utf-32-le", "surrogatepass") for x in units.dictionary.to_pylist())
        self.units = {unit: number for number, unit in enumerate(spelled)}
        cells = np.ones(len(self._ids), bool), self._ids, np.arange(len(self._ids) + 1)
        self._uses = sp.csr_matrix(cells).tocsc()  # sorts them by unit in linear time
        self._base, self._forms = base, defaultdict[str, list[int]](list)
        for unit, number in self.units.items():
            self._forms[base(unit)].append(number)

    def _numbers(self, unit: str, exact: bool) -> list[int]:
        if unit.endswith("*"):
            return [number for other, number in self.units.items() if other.startswith(unit[:-1])]
        if exact:
            return [self.units[unit]] if unit in self.units else []
        return self._forms.get(self._base(unit), [])

    def find(self, units: Sequence[str], *, exact: bool = False) -> np.ndarray:
        """Where `units` stand in a row, in the joined texts. With `exact`, no other form will do."""
        wanted, bounds = [self._numbers(unit, exact) for unit in units], self._uses.indptr
        if not wanted or not all(wanted):
            return np.zeros(0, int)
        rarest = int(np.argmin([sum(bounds[x + 1] - bounds[x] for x in numbers) for numbers in wanted]))
        firsts = (
            np.concatenate([self._uses.indices[bounds[x] : bounds[x + 1]] for x in wanted[rarest]]) - rarest
        )
        firsts = firsts[(firsts >= 0) & (firsts + len(wanted) <= len(self._ids))]
        for step, numbers in enumerate(wanted):
            if step != rarest:
                firsts = firsts[np.isin(self._ids[firsts + step], numbers)]
        return self._places[firsts]
