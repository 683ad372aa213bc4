"""The corpus's words that are near a code's own: in their spelling, and in the company that they keep."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Stemmer import Stemmer

from textviz.arrays import unit_rows
from textviz.cache import cached
from textviz.han import HAN
from textviz.models.codebook.rules import Ruled, finder_of
from textviz.models.weighting import Weighting
from textviz.text.negation import plain_word
from textviz.text.phrases import QUOTED, normalised
from textviz.text.terms import Terms

FEWEST_USES = 5  # the company of a rarer word is chance


class Relatives:
    """Get one with `relatives_of`."""

    def __init__(self, terms: Terms) -> None:
        self.finder, self._roots = finder_of(terms), defaultdict[str, list[int]](list)
        self.uses = np.diff(self.finder.words.indptr)  # (lexicon,): the clauses that hold each word
        for column, word in enumerate(terms.lexicon):
            for root in self._roots_of(plain_word(word)):
                self._roots[root].append(column)

    def _roots_of(self, word: str) -> Iterable[str]:
        """Its Chinese characters, or its English stem."""
        return set(HAN.findall(word)) or [Stemmer("english", 0).stemWord(word)]

    @cached_property
    def _company(self) -> tuple[sp.csr_matrix, sp.csr_matrix]:
        """(clauses, lexicon) and (lexicon, lexicon): the words of each clause, and those beside each word."""
        held = self.finder.words.tocsr().sign().astype(np.float32)
        rarity = sp.diags(np.log(held.shape[0] / (1 + self.uses)).astype(np.float32))
        beside = (held.T @ held - sp.diags(self.uses.astype(np.float32))).tocsr() @ rarity
        return held @ rarity, Weighting("count", np.ones(len(self.uses), np.float32)).apply(beside, unit=True)

    def by_company(self, word: str, columns: np.ndarray) -> np.ndarray:
        """For the words in `columns`, the cosine of their company with that of `word`."""
        clauses, beside = self._company
        own = np.asarray(clauses[np.unique(self.finder.holding(word))].sum(0)).ravel()
        own[[x for x in self.sharing_root(word) if word in self.finder.terms.lexicon[x]]] = 0
        return beside[columns] @ unit_rows(own)

    def sharing_root(self, word: str) -> np.ndarray:
        return np.unique([x for root in self._roots_of(word) for x in self._roots.get(root, [])]).astype(int)

    def nearness(self, ruled: Ruled) -> np.ndarray:
        """(lexicon,): 1 for another word of the same stem, as "located" is for "location".

        A shared Chinese character says less, so it takes the same company too: 房价 for 价格, but not 评价.
        """
        near, lexicon = np.zeros(len(self.uses), np.float32), self.finder.terms.lexicon
        for word in (normalised(x) for x in ruled.words if not QUOTED.fullmatch(x)):
            columns = self.sharing_root(word)
            if not HAN.search(word):
                near[columns] = 1
                continue
            # One character, or a word commoner than the whole code, is too general: 好 for 好吃.
            columns = columns[(self.uses[columns] >= FEWEST_USES) & (self.uses[columns] <= len(ruled.found))]
            columns = columns[[len(lexicon[x]) > 1 for x in columns]]
            near[columns] = np.maximum(near[columns], self.by_company(word, columns))
        return near


def _relatives(terms: Terms) -> Relatives:
    return Relatives(terms)


def relatives_of(terms: Terms) -> Relatives:
    return cached(_relatives, terms)
