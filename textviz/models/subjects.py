"""Finds the subjects that people mention, as a codebook: groups of words that are alike.

Words of bare opinion ("great") and of framing ("we stayed") are left out. The commonest of the others are
compared by meaning, by the words that share their clauses, and by spelling, and are joined by average
linkage. The groups that the most documents mention are the topics, unless they only set the scene. So a topic
does not change with the number asked for.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import compress

import numpy as np
import scipy
import scipy.sparse as sp

from textviz import han
from textviz.arrays import largest, ones_at, sample, unit_rows
from textviz.models.codebook.code import Code
from textviz.models.encoder import SentenceVectors
from textviz.models.names import MOST, MOST_PARTS, SEPARATOR, as_written, theme_name
from textviz.models.semantic import static
from textviz.models.weighting import body_counts
from textviz.paths import DATA
from textviz.text import chinese
from textviz.text.clauses import clauses_of
from textviz.text.negation import plain_word
from textviz.text.rules import COMMON, KEPT
from textviz.text.terms import Terms
from textviz.text.tone import NEUTRAL, is_opinion, tones
from textviz.text.wordlists import packaged
from textviz.threads import one_blas_thread

Vectors = np.ndarray | SentenceVectors | None  # the documents' own, or a sentence model to encode the words

# Chosen on reviews of hotels, cars and cosmetics, where halving or doubling one moves kappa by about 0.02.
N_WORDS, N_CONTEXTS = 400, 2000  # the words that are grouped, and those that describe them
N_DIMS = 50  # of that description
SPELLING = 0.5  # what it adds to the likeness of two words at most, where meaning and context each add 1
TOPIC_PAIRS, THEME_PAIRS = 0.01, 0.08  # the share of all pairs of words that are alike enough to be joined
LIKENESS_LIMITS = 0.3, 1.0  # of what those shares come to, as few words have few pairs
_RIVAL = 20  # a longer word distorts a word's count from so many documents, and from half of that word's
# A word's sense is judged from so many clauses, and is another below this part of a true member's score.
_SENSE_CLAUSES, _SAME_SENSE = 30, 0.1
_DOCUMENTS = 30_000  # that are read
_NO_WORD = re.compile(r"\d|^\W+$|^[不没].$")
_DEGREES = tuple("很太挺真超最好不没")  # 很脏 is a word of the dictionary, but no other subject than 脏
_NO_SUBJECT = tuple("mqtrpcuye")  # jieba's tags of numbers, measures, times and function words
# A word in so many documents, with "this" before so many of its uses, is the very thing that is reviewed.
_REVIEWED_SHARE, _POINTED_AT = 0.2, 0.03
# A subject only sets the scene if it opens texts so many times as often as chance gives, and is praised or
# blamed so many times as often as the usual subject. Chosen on reviews of lounges, hotels, cars and shops.
_OPENS, _JUDGED = 1.25, 0.8
_SCENE_SHARE = 0.12  # of the documents; a rarer subject that people begin with is their reason for writing
_USUAL_SUBJECTS, _TONED = 25, 3000  # the commonest, which say what is usual; the documents whose tone is read


@cache
def common_matters() -> dict[str, tuple[int, str]]:
    """For each word of a common matter: the matter's number, and its name in that word's language."""
    matters = tomllib.loads((DATA / "words" / "matters.toml").read_text(encoding="utf-8"))["matters"]
    lists = ((number, line.split()) for number, matter in enumerate(matters) for line in matter.values())
    return {word: (number, words[0]) for number, words in lists for word in words}


def are_subjects(words: list[str]) -> np.ndarray:
    """A mask of the `words` that may name a subject: not bare opinion, framing, a number or a time."""
    framing = {*packaged("framing"), *packaged("general_words")}
    listed = [word in framing or plain_word(word) in framing or bool(_NO_WORD.search(word)) for word in words]
    tagged = [tag.startswith(_NO_SUBJECT) for tag in chinese.tags(words)]
    return ~(np.array(listed, bool) | np.array(tagged, bool) | is_opinion(words))


def names_a_subject(terms: Terms) -> np.ndarray:
    """(documents,): False where one holds only opinion and framing, as "Great, would buy again" does."""
    return terms.all_counts @ are_subjects(terms.lexicon).astype(np.int32) > 0


def _is_reviewed(word: str, texts: Sequence[str]) -> bool:
    before = re.findall(rf"(this |这[个家款本部台]?)?{re.escape(word)}", "\n".join(texts).lower())
    return sum(map(bool, before)) > max(_POINTED_AT * len(before), 1)


def _meanings(words: list[str], is_english: bool) -> np.ndarray:
    """(words, dimensions): static vectors, less what the words of one script have in common."""
    is_han, parts = np.array([bool(han.HAN.search(word)) for word in words]), [np.zeros((len(words), 0))]
    for own, vectors_of in ((is_han, static.chinese_vectors), (~is_han & is_english, static.word_vectors)):
        if own.any():
            vectors = unit_rows(vectors_of(words))
            parts.append((vectors - vectors[own].sum(0) / (own.sum() + 5)) * own[:, None])
    return unit_rows(np.hstack(parts))


def _contexts(clauses: sp.csc_matrix, columns: np.ndarray) -> np.ndarray:
    """(columns, dimensions): the words that share each one's clauses, by positive PMI and its main axes."""
    own = np.arange(len(columns)), columns
    together = (clauses[:, columns].T @ clauses).toarray()
    together[own] = 0
    usual = clauses.T @ (clauses.getnnz(1) - 1.0)
    expected = np.outer(together.sum(1), usual / max(usual.sum(), 1))
    pmi = np.maximum(np.log((together + 1) / (expected + 1)), 0)
    pmi[own] = pmi.max(1)  # so words that stand together are alike too, as are those that replace each other
    pmi = unit_rows(unit_rows(pmi) - unit_rows(pmi).mean(0)) * pmi.any(1, keepdims=True)
    spreads, axes = np.linalg.eigh(pmi @ pmi.T)
    return unit_rows((axes * np.sqrt(np.maximum(spreads, 0)))[:, -N_DIMS:].round(6))


def _spellings(words: list[str]) -> np.ndarray:
    grams = static.character_grams(words).sign().toarray()
    return unit_rows(grams * np.log1p(len(words) / grams.sum(0)))


def _grouped(likeness: np.ndarray, least: float) -> np.ndarray:
    """Each one's group, from 0. The members of a group have a mean `likeness` of about `least` or more."""
    if len(likeness) < 2:
        return np.zeros(len(likeness), int)
    top = likeness.max()
    tree = scipy.cluster.hierarchy.linkage(top - likeness[np.triu_indices(len(likeness), 1)], "average")
    return scipy.cluster.hierarchy.fcluster(tree, top - least, "distance") - 1


def _are_alike(counts: np.ndarray) -> bool:
    """`counts` are of the words in some clauses, in each half of a subject's clauses, and in all.

    One half tells which words go with the subject, and the other what its own clauses score by them.
    """
    some, half, other_half, usual = counts / counts.sum(1, keepdims=True).clip(1)
    weights = (half - usual) / (half + usual + 1e-9)
    score, of_a_member = (some - usual) @ weights, (other_half - usual) @ weights
    return bool(of_a_member <= 0 or score >= _SAME_SENSE * of_a_member)


class Subjects:
    """The subject words of some documents, and how alike they are. All numbers of topics share it."""

    def __init__(self, terms: Terms, rows: np.ndarray, vectors: Vectors) -> None:
        self.terms, self._vectors, self._rows = terms, vectors, sample(np.unique(rows), _DOCUMENTS)
        clauses, size = clauses_of(terms), len(terms.lexicon)
        read = np.isin(clauses.rows, self._rows)
        counts = body_counts(clauses.terms)[read]
        # "not clean" is about the same as "clean".
        plain = [terms.word_ids.get(plain_word(word), i) for i, word in enumerate(terms.lexicon)]
        counts = counts @ ones_at(np.arange(size), np.array(plain), (size, size))
        owners = np.searchsorted(self._rows, clauses.rows[read])
        holding = ones_at(owners, np.arange(len(owners)), (len(self._rows), len(owners))) @ counts
        sizes = holding.getnnz(0)
        common = largest(sizes, N_CONTEXTS)
        words = [terms.lexicon[i] for i in common]
        usable = are_subjects(words) & (sizes[common] > 1)
        if terms.removed:  # a word that is too common to tell documents apart is still worth counting
            usable &= np.isin(terms.removed.reasons[common], (KEPT, COMMON))
        texts = [terms.corpus.texts[row][:2000] for row in sample(self._rows, 1000)]
        widespread = np.flatnonzero(usable & (sizes[common] > _REVIEWED_SHARE * len(self._rows)))
        self._reviewed = [i for i in widespread if _is_reviewed(words[i], texts)]
        self._reviewed_words = [words[i] for i in self._reviewed]
        usable[self._reviewed] = False
        self._sizes = dict(zip(words, sizes[common].tolist(), strict=True))
        of_matter = np.isin(words, list(common_matters())) & (sizes[common] > 0)  # however rare
        self._columns = np.flatnonzero(usable & (usable.cumsum() <= N_WORDS) | of_matter)
        self._by_clause = counts[:, common].sign().tocsr()
        self._clauses = self._by_clause.tocsc()
        self.words = [words[i] for i in self._columns]  # the commonest first
        self._holding = (holding[:, common[self._columns]] > 0).toarray()  # (documents, words)

    @cached_property
    def likeness(self) -> np.ndarray:
        """(words, words)"""
        if isinstance(self._vectors, SentenceVectors):
            meanings = self._vectors.transform(self.words)
            meanings = unit_rows(meanings - meanings.mean(0))
        else:
            meanings = _meanings(self.words, "en" in self.terms.lists.languages)
        with one_blas_thread():
            contexts = _contexts(self._clauses, self._columns)
            parts = [meanings, contexts, SPELLING**0.5 * _spellings(self.words)]
            if isinstance(self._vectors, np.ndarray):  # a word means what its documents have in common
                documents = unit_rows(self._vectors[self._rows].astype(np.float32))
                parts.append(SPELLING**0.5 * unit_rows(self._holding.T @ (documents - documents.mean(0))))
            return np.sum([part @ part.T for part in parts], 0)

    def _least(self, share: float) -> float:
        """The likeness that such a `share` of all pairs of words reach."""
        pairs = self.likeness[np.triu_indices(len(self.words), 1)]
        return float(np.clip(np.quantile(pairs, 1 - share) if len(pairs) else 0, *LIKENESS_LIMITS))

    @cached_property
    def groups(self) -> list[np.ndarray]:
        """The places in `words` of each subject, the one with most documents first."""
        if not self.words:
            return []
        matters = np.array([common_matters().get(word, (-1 - i,))[0] for i, word in enumerate(self.words)])
        likeness = np.where(matters[:, None] == matters, self.likeness.max() + 1, self.likeness)
        is_quality = np.isin(self.words, packaged("qualities"))
        likeness[is_quality[:, None] != is_quality] = 0
        numbers = _grouped(likeness, self._least(TOPIC_PAIRS))
        joined = (np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers))
        groups = [part for group in joined for part in self._by_sense(group, matters[group] >= 0)]
        sizes = np.array([self._holding[:, group].any(1).sum() for group in groups])
        return [groups[i] for i in largest(sizes, int((sizes > 1).sum()))]

    def _by_sense(self, group: np.ndarray, is_sure: np.ndarray) -> Iterator[np.ndarray]:
        """The `group` less the words that by themselves speak of something else, and each of those alone.

        "Internet access" joins "access" to wifi, but all that "access" then adds is about getting in.
        """
        columns, kept = self._columns[group], np.ones(len(group), bool)
        if len(doubtful := 1 + np.flatnonzero(~is_sure[1:])):
            own = self._by_clause[np.unique(self._clauses[:, columns].indices)]
            held, usual = own[:, columns].toarray() > 0, np.diff(self._clauses.indptr)
        for place in doubtful:
            is_alone, others = held[:, place] & (held.sum(1) == 1), np.flatnonzero(~held[:, place])
            if min(is_alone.sum(), len(others)) >= _SENSE_CLAUSES:
                counts = [own[rows].getnnz(0) for rows in (is_alone, others[::2], others[1::2])]
                kept[place] = _are_alike(np.delete([*counts, usual], columns, 1))
                # "Customer" is in most clauses on service, and by itself would be the same topic again.
                if not kept[place] and held[~is_alone, place].mean() < 0.5:
                    yield group[[place]]
        yield group[kept]

    @cached_property
    def scene(self) -> list[int]:
        """The places in `groups` of those that tell where and when, as "before my flight" does of a lounge.

        People set the scene first, and do not judge it: an opinion beside it is of what they review.
        """
        clauses, some = clauses_of(self.terms), sample(self._rows, _TONED)
        used = np.flatnonzero(np.isin(clauses.rows, some))
        held = self._clauses[np.isin(clauses.rows[np.isin(clauses.rows, self._rows)], some)]
        rows = np.searchsorted(some, clauses.rows[used])
        toned = abs(tones(self.terms.take(some), rows, clauses.starts[used], clauses.ends[used])) >= NEUTRAL
        judges, opens = toned & (held[:, self._reviewed].getnnz(1) == 0), np.diff(rows, prepend=-1) > 0
        facts = np.column_stack([np.ones(len(rows)), judges, opens, 1 / np.bincount(rows)[rows]])
        sums = [facts[held[:, self._columns[group]].getnnz(1) > 0].sum(0) for group in self.groups]
        size, judged, opening, expected = np.reshape(sums, (-1, 4)).T
        judged = judged / np.maximum(size, 1)
        is_early = opening > np.maximum(_OPENS * expected, expected + 2 * np.sqrt(expected + 1))
        is_matter = np.isin(self.words, list(common_matters()))
        found = np.flatnonzero(is_early & (judged < _JUDGED * np.median(judged[:_USUAL_SUBJECTS])))
        common = (x for x in found.tolist() if self._holding[:, self.groups[x]].any(1).mean() >= _SCENE_SHARE)
        return [place for place in common if not is_matter[self.groups[place]].any()]

    def background(self) -> set[str]:
        """The words for the very thing that is reviewed, and those of the `scene`."""
        return {*self._reviewed_words, *(self.words[i] for place in self.scene for i in self.groups[place])}

    def set_apart(self, n_topics: int, seed_words: Sequence[Sequence[str]]) -> list[str]:
        """The names of the groups of the `scene` that would have been among so many topics."""
        is_seed = np.isin(self.words, [word for seeds in seed_words for word in seeds])
        passed = [self.groups[place] for turn, place in enumerate(self.scene) if place - turn < n_topics]
        return [self._name(group) for group in passed if not is_seed[group].any()]

    def codes(self, n_topics: int, seed_words: Sequence[Sequence[str]] = ()) -> tuple[Code, ...]:
        """At most `n_topics`, the seeded ones first."""
        seeded, others = self._around(seed_words)
        others = others[: n_topics - len(seeded)]
        groups, typed = [*seeded, *others], [*seed_words, *[()] * len(others)]
        names = [*(SEPARATOR.join(seeds[:MOST_PARTS]) for seeds in seed_words), *map(self._name, others)]
        themes = self._themes(groups, names)
        return tuple(
            Code(names[k], (*typed[k], *self._rules(group)), themes[k], by_name=False, id=k)
            for k, group in enumerate(groups)
        )

    def _around(self, seed_words: Sequence[Sequence[str]]) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The words that join each list of seeds, which are those grouped with one; and the other groups."""
        owners = np.full(len(self.words), -1)
        for topic, seeds in enumerate(seed_words):
            owners[np.isin(self.words, seeds)] = topic
        others = [x for place, x in enumerate(self.groups) if owners[x].max() < 0 and place not in self.scene]
        for group in self.groups:
            if len(seeded := group[owners[group] >= 0]):
                owners[group] = owners[seeded[self.likeness[np.ix_(group, seeded)].argmax(1)]]
        return [np.flatnonzero(owners == topic) for topic in range(len(seed_words))], others

    def _rules(self, group: np.ndarray) -> Iterator[str]:
        """Chinese is matched inside longer words, so a common one on another subject is barred: 卫生间."""
        own = [self.words[i] for i in group]
        for word in own:
            least = max(_RIVAL, self._sizes[word] / 2)
            longer = [x for x, size in self._sizes.items() if word in x and size > least]
            longer = [x for x in longer if x.removesuffix(word) not in _DEGREES]
            yield " NOT ".join([word, *(x for x in longer if han.HAN.search(x) and x not in own)])

    def _name(self, group: np.ndarray) -> str:
        """The few words that reach most of its documents. A word speaks for its compounds and its matter."""
        words, holding, matters = [self.words[i] for i in group], self._holding[:, group], common_matters()
        left, parts = holding.any(1), list[str]()
        enough = (1 - MOST) * left.sum()
        while left.sum() > enough and len(parts) < MOST_PARTS:
            word = words[holding[left].sum(0).argmax()]
            same = [word in matters and matters.get(x) == matters[word] for x in words]
            akin = [x in word or (word in x and not word.isascii()) for x in words]
            left &= ~holding[:, np.logical_or(same, akin)].any(1)
            parts.append(matters[word][1] if sum(same) > 1 else self._written(word))
        return SEPARATOR.join(dict.fromkeys(parts))

    def _written(self, word: str) -> str:
        column, rows = self.terms.word_ids[word], self._rows[self._holding[:, self.words.index(word)]]
        unnegated = [row for row in sample(rows, 100) if column in self.terms.ids(row)]
        return as_written(self.terms, column, np.array(unnegated)) if unnegated else word

    def _themes(self, groups: list[np.ndarray], names: list[str]) -> list[str]:
        """For each topic, a heading that it shares with those like it; or its own name."""
        weights = np.zeros((len(groups), len(self.words)))
        for row, group in zip(weights, groups, strict=True):
            row[group] = self._holding[:, group].sum(0) / self._holding[:, group].sum()
        numbers = _grouped(weights @ self.likeness @ weights.T, self._least(THEME_PAIRS))
        return [theme_name(list(compress(names, numbers == number))) for number in numbers]
