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
from textviz.models.codebook.likeness import Meaning
from textviz.models.codebook.rules import Ruled, finder_of
from textviz.models.subjects import common_matters
from textviz.models.weighting import Weighting
from textviz.text.negation import plain_word
from textviz.text.phrases import QUOTED, normalised
from textviz.text.terms import Terms

FEWEST_USES = 5  # the company of a rarer word is chance
_OWN = 0.2  # a character tells of a code that has this share of its uses: 价 does, the 好 of 好闻 does not


class Relatives:
    """The words of some documents, by their roots and their company."""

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

    def _by_company(self, word: str, columns: list[int]) -> np.ndarray:
        """For the words in `columns`, the cosine of their company with that of `word`."""
        clauses, beside = self._company
        own = np.asarray(clauses[np.unique(self.finder.holding(word))].sum(0)).ravel()
        own[[x for x in self._sharing(word[0]) if word in self.finder.terms.lexicon[x]]] = 0
        return beside[columns] @ unit_rows(own)

    def _sharing(self, roots: Iterable[str]) -> list[int]:
        return list({column for root in roots for column in self._roots.get(root, [])})

    def of_matter(self, names: Iterable[str]) -> list[int]:
        """The words of the common matters, such as "price", that are among `names`."""
        ids, wanted = self.finder.terms.word_ids, set(map(normalised, names))
        return [ids[word] for word, (_, name) in common_matters().items() if name in wanted and word in ids]

    def nearness(self, ruled: Ruled) -> np.ndarray:
        """(lexicon,): how near each word is to a code's, up to 1.

        In English it is the cosine of their meanings, or 1 for the same stem: "located" for "location".
        In Chinese it is the cosine of their company, if they share a character or a matter: 房价 for 价格.
        """
        words = [normalised(word) for word in ruled.words if not QUOTED.fullmatch(word)]
        near, lexicon = cached(Meaning, self.finder.terms, None).of_words(words), self.finder.terms.lexicon
        found = self.finder.mask(ruled.found)
        for word in words:
            if not HAN.search(word):
                near[self._sharing(self._roots_of(word))] = 1
                continue
            uses = {root: found[self.finder.holding(root)] for root in self._roots_of(word)}
            roots = [root for root, is_own in uses.items() if is_own.sum() >= _OWN * len(is_own)]
            columns = [x for x in self._sharing(roots) if len(lexicon[x]) > 1 and self.uses[x] >= FEWEST_USES]
            columns += self.of_matter(words)
            near[columns] = np.maximum(near[columns], self._by_company(word, columns))
        return near
