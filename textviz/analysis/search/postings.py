"""The inverted index: each word's documents, and each word's related forms."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp
from Stemmer import Stemmer

from textviz.arrays import row_sums
from textviz.checks import require_memory
from textviz.han import HAN
from textviz.models.weighting import Weighting
from textviz.text.negation import plain_word
from textviz.text.phrases import NormalisedTexts
from textviz.text.terms import Terms


def _stems(words: list[str]) -> list[str]:
    """Without hyphens, so that B-737 is related to B737. A Stemmer may not be shared between threads."""
    return Stemmer("english", 0).stemWords([word.replace("-", "") for word in words])


@dataclass(frozen=True, eq=False, repr=False)
class Postings:
    """What the rankings read. Make one with `Postings.of(terms)`."""

    terms: Terms
    counts: sp.csc_matrix  # (documents, lexicon)
    tfidf: Weighting
    lengths: np.ndarray  # (documents,): tokens
    stems: pd.Index  # the stems of the lexicon
    stem_of: np.ndarray  # (lexicon,): places in `stems`
    holders: dict[str, list[int]]  # for each Chinese character, the words that hold it
    negated: dict[str, list[int]]  # for "good", the words that negate it, such as "not good"

    @classmethod
    def of(cls, terms: Terms) -> "Postings":
        require_memory(28 * len(terms.token_ids), "search.too_large")
        stem_of, stems = pd.factorize(np.array(_stems(terms.lexicon), object))
        holders, negated = defaultdict(list), defaultdict(list)
        for column, word in enumerate(terms.lexicon):
            if (" " in word or not word.isascii()) and (plain := plain_word(word)) != word:
                for part in {plain, *plain.split()}:  # "no hot water" holds "water" too
                    negated[part].append(column)
            if not word.isascii():
                for character in set(HAN.findall(word)):
                    holders[character].append(column)
        known = pd.Index(stems, dtype=object)
        known.get_indexer(stems[:1])  # builds its hash table now, and not on the first query
        counts, lengths = terms.all_counts.tocsc(), row_sums(terms.all_counts, terms.all_counts.data)
        tfidf = Weighting.fit(terms.all_counts)
        return cls(terms, counts, tfidf, lengths, known, stem_of, dict(holders), dict(negated))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def texts(self) -> NormalisedTexts:
        """For phrases. It is made when the first is looked for."""
        return NormalisedTexts(self.terms.corpus.texts)

    @property
    def doc_frequency(self) -> np.ndarray:
        """(lexicon,): the number of documents that hold each word."""
        return np.diff(self.counts.indptr)

    def relatives(self, word: str) -> list[int]:
        """The other words that share an English word's stem, or that hold a Chinese word within them."""
        lexicon = self.terms.lexicon
        if characters := HAN.findall(word):
            found = min((self.holders.get(x, []) for x in characters), key=len)
            return [i for i in found if word in lexicon[i] and word != lexicon[i]]
        stem = _stems([word])[0]
        if stem not in self.stems:
            return []
        same = np.flatnonzero(self.stem_of == self.stems.get_loc(stem)).tolist()
        return [i for i in same if word != lexicon[i]]

    def negations(self, word: str) -> list[int]:
        """The columns of the negations of `word`. If it is itself one, that of the plain word too."""
        plain, ids = plain_word(word), self.terms.word_ids
        found = self.negated.get(word, [])
        if plain != word:
            found = found + self.negated.get(plain, []) + ([ids[plain]] if plain in ids else [])
        return [column for column in found if column != ids.get(word)]

    def forms(self, word: str) -> list[int]:
        """The columns that stand for a word: its own, or its relatives if it has none or is one character."""
        own = [self.terms.word_ids[word]] if word in self.terms.word_ids else []
        return own if own and not HAN.fullmatch(word) else own + self.relatives(word)

    def whole_word(self, typed: str) -> str | None:
        """The word that preprocessing makes of `typed`, if all of it is one word."""
        spans = self.terms.analyse(typed)
        return spans[0].word if len(spans) == 1 and spans[0].end - spans[0].start == len(typed) else None

    def rows(self, columns: list[int]) -> np.ndarray:
        """A mask of the documents that hold any of these words."""
        found = np.zeros(len(self), bool)
        found[self.counts[:, columns].indices] = True
        return found
