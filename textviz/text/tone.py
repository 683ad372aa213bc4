"""Whether a passage praises or complains, by the English and Chinese lists in data/words/tone_*.toml.

The lists are matched against the text as written, not against its Terms. So a passage's tone depends on its
own document alone: no stop list, setting or added file can change it.
"""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from textviz.ingest.corpus import Corpus
from textviz.paths import DATA
from textviz.text.characters import DIGIT, LETTER, characters, code_points
from textviz.text.phrases import normal_forms
from textviz.text.terms import Terms

LANGUAGES = ("en", "zh")
NEUTRAL = 0.25  # a tone nearer to 0 than this is neither praise nor complaint

_BLOCK = 1_000_000  # characters that are matched at a time
_CODE_BITS = 21
_FIRST_HAN = 0x3400
# These were chosen on reviews of hotels, lounges, cars and online shops.
_REACH_LATIN, _REACH_HAN = 20, 4  # the characters between a negator, or a measured thing, and its word
_STRESSED = 1.3  # "very good" against "good"
_DENIED_COMPLAINT, _DENIED_PRAISE = 1.2, -1.8  # "not bad" is fainter praise than "good"
_BARE_NEGATOR = -0.8  # "it did not arrive"
_FROM_DOCUMENT = 0.24  # the most that the rest of a document adds: too little to make praise or complaint
OPINION_PER_100 = 1.3  # laws, papers, news and speeches have 0.2 to 1.1; tweets and reviews 1.6 to 12
_SPECIFIC_WORTH = 0.4  # in that rate, since papers and laws too say "effective" and 完善


class _Lists(NamedTuple):
    """The entries, and a tree of their letters. A node is a place in `edges`, plus 1; the root is 0."""

    entries: pd.DataFrame  # weight, and a mask for each heading and role
    edges: pd.Index  # the parent node and the character, as one number
    whole: np.ndarray  # by node: the entry that ends there, or -1
    beginning: np.ndarray  # the same, for entries with *


class _Opinions(NamedTuple):
    """What a corpus's texts say. A place counts characters through all the texts, with one between two."""

    text_starts: np.ndarray  # (documents + 1,)
    places: np.ndarray  # of the words of opinion
    totals: np.ndarray  # (places + 1,): the sum of the weights before each


@cache
def _lists() -> _Lists:
    listed: dict[str, dict[str, float]] = {}
    for language in LANGUAGES:
        headings = tomllib.loads((DATA / "words" / f"tone_{language}.toml").read_text(encoding="utf-8"))
        for heading, groups in headings.items():
            for key, words in groups.items():
                facts = {key: 1.0} if heading == "roles" else {heading: 1.0, "weight": float(key)}
                for word in words.split():
                    listed.setdefault(word.replace("_", " "), {}).update(facts)
    listed["\n"] = {"breaks": 1.0}
    nodes: dict[int, int] = {}
    ends = np.full((2, sum(map(len, listed)) + 1), -1)
    for number, word in enumerate(listed):
        node = 0
        for character in word.removesuffix("*"):
            node = nodes.setdefault(node << _CODE_BITS | ord(character), len(nodes) + 1)
        ends[int(word.endswith("*")), node] = number
    entries = pd.DataFrame(list(listed.values())).fillna(0)
    entries = entries.astype(dict.fromkeys(entries.columns.drop("weight"), bool))
    return _Lists(entries, pd.Index(list(nodes)), *ends)


@cache
def _folding() -> np.ndarray:
    """By code point: its normal form. Line ends stay, since they part clauses."""
    return np.where(characters().folded == ord("\n"), ord("\n"), normal_forms())


def _matches(texts: Sequence[str]) -> pd.DataFrame:
    """The entries in `texts`, joined by line breaks, with `start`, `end` and `reach`. The longest wins."""
    lists, codes = _lists(), _folding()[code_points("\n".join(texts) + "\n\0")]
    letter = np.isin(characters().kind[codes], (LETTER, DIGIT), kind="table")
    within_word = letter & np.roll(letter, 1)
    starts = np.flatnonzero(~within_word & (codes != ord(" ")))
    found, ends = np.full(len(starts), -1), np.zeros_like(starts)
    walking, nodes, at = np.arange(len(starts)), np.zeros_like(starts), starts
    while len(walking):  # all starts go down the tree together, a character at a time
        nodes = lists.edges.get_indexer(nodes << _CODE_BITS | codes[at]) + 1
        walking, at, nodes = walking[nodes > 0], at[nodes > 0] + 1, nodes[nodes > 0]
        entry = np.where(
            within_word[at] | (lists.whole[nodes] < 0), lists.beginning[nodes], lists.whole[nodes]
        )
        found[walking[entry >= 0]], ends[walking[entry >= 0]] = entry[entry >= 0], at[entry >= 0]
    starts, ends, found = starts[found >= 0], ends[found >= 0], found[found >= 0]
    free = starts >= np.append(0, np.maximum.accumulate(ends)[:-1])
    reach = np.where(codes[starts[free]] < _FIRST_HAN, _REACH_LATIN, _REACH_HAN)
    return lists.entries.take(found[free]).assign(start=starts[free], end=ends[free], reach=reach)


def _weights(matches: pd.DataFrame) -> np.ndarray:
    """What each match says, once the words around it are heeded."""
    of = {name: column.to_numpy() for name, column in matches.items()}
    order, weights = np.arange(len(matches)), of["weight"].copy()
    clause = np.cumsum(of["breaks"])

    def before(marked: np.ndarray, reach: np.ndarray | float = of["reach"]) -> np.ndarray:
        """For each match, the last `marked` one before it, if that is near and in its clause; else -1."""
        last = np.append(-1, np.maximum.accumulate(np.where(marked, order, -1))[:-1])
        return np.where((clause[last] == clause) & (of["start"] - of["end"][last] <= reach), last, -1)

    amount, worth = of["more"] * 1 - of["less"], of["wanted"] * 1 - of["unwanted"]
    thing, measure = before(worth != 0), before(amount != 0, 1)
    measured = np.where(thing >= 0, amount * worth[thing], 0) + np.where(
        measure >= 0, worth * amount[measure], 0
    )
    weights = np.where(measured != 0, 2.0 * np.sign(measured), weights)
    opinion = of["general"] | of["specific"] | (measured != 0)
    weights[opinion & (before(of["degrees"], 1) >= 0)] *= _STRESSED

    # A negator turns the first opinion after it, or says that something wanted is missing.
    target = opinion | of["wanted"]
    negator = before(of["negators"] | target)
    negated = target & (negator >= 0) & of["negators"][negator]
    weights[of["negators"]] = _BARE_NEGATOR
    weights[negator[negated]] = 0
    weights[negated] = np.where(weights[negated] < 0, _DENIED_COMPLAINT, _DENIED_PRAISE)
    wished = (weights > 0) & opinion & (before(of["wishes"], 2 * of["reach"]) >= 0)
    weights[wished] = -1
    weights[(weights > 0) & (before(of["hopes"], 2 * of["reach"]) >= 0)] = 0
    return weights


_read: WeakKeyDictionary[Corpus, _Opinions] = WeakKeyDictionary()


def _text_starts(texts: Iterable[str]) -> np.ndarray:
    return np.cumsum([0, *(len(text) + 1 for text in texts)])


def _opinions(corpus: Corpus) -> _Opinions:
    if corpus not in _read:
        text_starts = _text_starts(corpus.texts)
        cuts = [0, *(np.flatnonzero(np.diff(text_starts[:-1] // _BLOCK)) + 1), len(corpus)]
        places, weights = [], []
        for first, last in pairwise(cuts):
            matches = _matches(corpus.texts[first:last])
            at, said = matches["start"].to_numpy() + text_starts[first], _weights(matches)
            places.append(at[said != 0])
            weights.append(np.rint(said[said != 0] * 100).astype(int))  # whole numbers add up exactly
        totals = np.append(0, np.cumsum(np.concatenate(weights)))
        _read[corpus] = _Opinions(text_starts, np.concatenate(places), totals)
    return _read[corpus]


def tones(terms: Terms, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """From -1 (complaint) to 1 (praise), for each passage: the text of `rows` from `starts` to `ends`.

    A passage with no opinion of its own leans as its document does. In another language, all are NaN.
    """
    if unread_language(terms):
        return np.full(len(rows), np.nan)
    text_starts, places, totals = _opinions(terms.corpus)

    def said(first: np.ndarray, last: np.ndarray) -> np.ndarray:
        return (totals[np.searchsorted(places, last)] - totals[np.searchsorted(places, first)]) / 100

    own = said(text_starts[rows] + starts, text_starts[rows] + ends)
    rest = said(text_starts[rows], text_starts[np.asarray(rows) + 1]) - own
    return np.tanh(own / 3 + _FROM_DOCUMENT * np.tanh(rest / 6))


def is_opinion(words: Sequence[str]) -> np.ndarray:
    """A mask of the `words` that are bare opinion: "great", "not good", 很不错; not "dirty" or 便宜."""
    matches = _matches(words)
    owners = np.searchsorted(_text_starts(words), matches["start"], "right") - 1

    def by_word(values: pd.Series) -> np.ndarray:
        return np.bincount(owners, values, len(words) + 1)[: len(words)]

    bare = matches["general"] | matches["negators"] | matches["degrees"]
    covered = by_word((matches["end"] - matches["start"]) * bare)
    return (by_word(matches["general"]) > 0) & (covered >= [_least_covered(word) for word in words])


def _least_covered(word: str) -> int:
    """An entry with * leaves an English ending over, and Chinese may add a particle: 好的."""
    if word.isascii():
        return len(word.rpartition(" ")[0].replace(" ", "")) + max(len(word.rpartition(" ")[2]) - 5, 2)
    return len(word.rstrip("的了啊哦呀吧"))


def opinion_rate(texts: Sequence[str]) -> float:
    """The words of clear opinion in every 100 words of a sample of `texts`."""
    sample = [text[:2000] for text in texts[:: len(texts) // 1000 + 1]]
    is_han = code_points(" ".join(sample)) >= _FIRST_HAN
    n_words = is_han.sum() / 2 + (~is_han).sum() / 5.5  # by the usual lengths of words
    matches = _matches(sample)
    clear = matches[matches["weight"].abs() > 1]
    # One word counts for a third at most. It may be the subject, as 垃圾 is in letters about rubbish.
    uses = clear.index[clear["general"]].value_counts()
    general = np.minimum(uses, max(uses.sum() / 3, 1)).sum()
    found = max(general, _SPECIFIC_WORTH * clear["specific"].sum())
    return float(100 * (found - np.sqrt(found) / 2) / max(n_words, 1))  # less what chance may add to a few


def holds_opinion(terms: Terms) -> bool:
    """Whether the documents praise and complain, as reviews do, and laws, papers and news do not."""
    return not unread_language(terms) and opinion_rate(terms.corpus.texts) >= OPINION_PER_100


def unread_language(terms: Terms) -> str:
    """The code of the documents' main language if it has no list of opinions; else ""."""
    return next((code for code in terms.lists.languages[:1] if code not in LANGUAGES), "")
