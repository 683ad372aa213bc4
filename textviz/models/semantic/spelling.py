"""How words are spelled, as a table to compare them by."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import han

_HAN_GRAMS, _LETTER_GRAMS = (1, 2), (4,)


def character_grams(words: list[str]) -> sp.csr_matrix:
    """(words, n-grams): single characters and pairs of a Chinese word, and runs of four of any other."""
    is_han = np.array([han.HAN.search(word) is not None for word in words], bool)
    spaced = [word if unspaced else f" {word} " for word, unspaced in zip(words, is_han, strict=True)]
    codes = np.frombuffer("".join(spaced).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(words)), list(map(len, spaced)))
    rows, keys, hashes = [], [], np.zeros(len(codes) + 1, np.uint64)
    for size in range(1, max(_LETTER_GRAMS) + 1):
        hashes = hashes[:-1] * np.uint64(0x110003) + codes[size - 1 :]
        first = owners[: len(hashes)]
        wanted = np.where(is_han[first], size in _HAN_GRAMS, size in _LETTER_GRAMS)
        wanted &= first == owners[size - 1 :]
        rows.append(first[wanted])
        keys.append(hashes[wanted])
    columns, grams = pd.factorize(np.concatenate(keys))
    cells = (np.ones(len(columns), np.float32), (np.concatenate(rows), columns))
    return sp.csr_matrix(cells, (len(words), len(grams)))
