"""What words are like in any context: by their spelling, and by tables of token vectors.

The Chinese table is made by data/words/make_vectors_zh.py. The English one is in the `wordllama` package (Lee
Miller; MIT). Only its two data files are read. Importing it would set up logging for the whole process, and
its loader may turn to the network.
"""

import re
from functools import cache
from importlib.util import find_spec
from itertools import chain, combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import han
from textviz.arrays import sample
from textviz.paths import DATA
from textviz.text.terms import Terms

CHINESE_TABLE = DATA / "words" / "vectors_zh.npz"
_WORD, _MOST_CHARACTERS = re.compile(r"[\w']+"), 1000
_HAN_GRAMS, _LETTER_GRAMS = (1, 2), (4,)
_MOST_TOKENS = 200_000  # that are read to learn how the words are written


@cache
def _table() -> tuple[Any, np.ndarray]:
    """The tokenizer, and (tokens, dimensions)."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    folder = Path(spec.origin).parent
    tokenizer = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    table = load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
    return tokenizer.compile(), table.astype(np.float32)


def word_vectors(words: list[str]) -> np.ndarray:
    """(words, dimensions): the sum of each one's tokens. A word that says little has a short vector."""
    return _tokens(words) @ _table()[1]


def chinese_vectors(words: list[str]) -> np.ndarray:
    """(words, dimensions): the sum of all the tokens that each one holds."""
    with np.load(CHINESE_TABLE) as stored:
        rows = {piece: row for row, piece in enumerate(stored["pieces"].tolist())}
        return pieces_in(words, rows) @ stored["table"].astype(np.float32)


def pieces_in(words: list[str], pieces: dict[str, int]) -> sp.csr_matrix:
    """(words, pieces): the counts of those that are part of each word."""
    parts = ((word[a:b] for a, b in combinations(range(len(word) + 1), 2)) for word in words)
    return _counted([[pieces[x] for x in own if x in pieces] for own in parts], len(pieces))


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


def lexicon_vectors(terms: Terms) -> np.ndarray:
    """(lexicon, dimensions): each word's vector, and the mean of those of its forms as they are written.

    The forms tell "Excel" from "excel", and "Windows" from "window".
    """
    tokens = sample(np.flatnonzero(terms.widths), _MOST_TOKENS)
    rows, starts = np.searchsorted(terms.offsets, tokens, "right") - 1, terms.starts[tokens].astype(int)
    places = zip(rows.tolist(), starts.tolist(), (starts + terms.widths[tokens]).tolist(), strict=True)
    texts, words = terms.corpus.texts, terms.token_ids[tokens]
    forms, written = pd.factorize(np.array([texts[row][start:end] for row, start, end in places], object))
    uses = np.bincount(words, minlength=len(terms.lexicon))
    shares = sp.csr_matrix((1 / uses[words], (words, forms)), (len(uses), len(written)), np.float32)
    own = sp.diags(np.where(uses, 1, 2).astype(np.float32))
    return (own @ _tokens(terms.lexicon) + shares @ _tokens(list(written))) @ _table()[1]


def function_word_vectors(terms: Terms, rows: np.ndarray) -> np.ndarray:
    """(rows, dimensions): the sum of each document's built-in stop words.

    Short as their vectors are, they tell "why was it not sent" from "how do I send it".
    """
    stopped = set(terms.removed.stop_words if terms.removed else ()) & set(terms.lists.stop_words)
    words = sorted(stopped - set(terms.settings.stop_words))
    columns = {word: column for column, word in enumerate(words)}
    texts = (terms.corpus.texts[row][:_MOST_CHARACTERS].lower().replace("’", "'") for row in rows.tolist())
    found = [[columns[word] for word in _WORD.findall(text) if word in columns] for text in texts]
    return _counted(found, len(words)) @ word_vectors(words)


def _tokens(words: list[str]) -> sp.csr_matrix:
    """(words, tokens)"""
    tokenizer, table = _table()
    return _counted([x.ids for x in tokenizer.encode_batch(words, add_special_tokens=False)], len(table))


def _counted(rows: list[list[int]], n_columns: int) -> sp.csr_matrix:
    columns, starts = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)])
    return sp.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(rows), n_columns))
