"""Names groups of documents in their authors' words.

A name is a claim, so one word or phrase names a group only if most of its documents have it and few others
do. Otherwise the name lists a few words that mark the group, and that between them reach the most documents.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import scipy.sparse as sp

from textviz import han
from textviz.arrays import largest, sample
from textviz.text.terms import Terms
from textviz.text.wordlists import packaged

SEPARATOR = " · "
MOST_PARTS = 3  # of a name
MOST = 0.8  # the share of a group's documents that its name must fit, or it is made longer
_WIDTH = 38  # of a name, in letters
_CANDIDATES, _DOCUMENTS, _USES = 20, 1000, 40  # how much is read: words, a group's documents, a word's uses
# A phrase stands for its word if it has such a share and number of the uses.
_IN_PHRASE, _LEAST_USES = 2 / 3, 3
_MINOR = 0.05  # the worth of a word that fits any subject, or that the model does not rank high
_AGAIN = 0.25  # what a document counts for a word, if the name fits it already
_NUMBERED = re.compile(rf"^[\d\W]+$|\d[{han.HAN_RANGES}]|[{han.HAN_RANGES}]\d")  # 4月, 26日电, 1页
_JOINT = re.compile(r"[ -]| (?:of|for) ", re.IGNORECASE)  # between English words; Chinese ones must touch
# English words that are stop words by themselves, yet belong to a phrase: "on hold", "top up".
_BEFORE = re.compile(r"(?:\b(?:on|no|not) )?$", re.IGNORECASE)
_AFTER = re.compile(r"(?:[ -](?:up|in|out|off)\b)?", re.IGNORECASE)


@cache
def _general_words() -> frozenset[str]:
    return frozenset(packaged("general_words"))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _usual(forms: Sequence[str]) -> str:
    """The commonest of `forms`. A capital that only begins sentences is dropped."""
    folded, count = Counter(map(str.lower, forms)).most_common(1)[0]
    spellings = Counter(x for x in forms if x.lower() == folded)
    usual = spellings.most_common(1)[0][0]
    return folded if usual == folded.capitalize() and spellings[folded] > (1 - MOST) * count else usual


def as_written(terms: Terms, word: int, rows: np.ndarray) -> str:
    """`word` as the documents `rows` write it: as the whole phrase, if most of its uses are in one."""
    rows = sample(rows, _USES)
    texts = [terms.corpus.texts[row] for row in rows]
    at = np.array([terms.offsets[row] + np.argmax(terms.ids(row) == word) for row in rows])
    starts = terms.starts[at].astype(int)
    ends = starts + terms.widths[at]
    uses, enough = np.arange(len(rows)), max(_IN_PHRASE * len(rows), _LEAST_USES)

    def neighbour(use: int, token: int) -> int:
        """The word at `token`, if it goes on the phrase; or -1."""
        if not terms.offsets[rows[use]] <= token < terms.offsets[rows[use] + 1]:
            return -1
        start, other = int(terms.starts[token]), terms.lexicon[terms.token_ids[token]]
        gap = (
            slice(ends[use], start)
            if token > at[use]
            else slice(start + int(terms.widths[token]), starts[use])
        )
        joined = not texts[use][gap] if han.HAN.search(other) else _JOINT.fullmatch(texts[use][gap])
        is_word = len(other) > 1 and other not in _general_words() and not _NUMBERED.search(other)
        return int(terms.token_ids[token]) if joined and is_word else -1

    for step in (1, -1):
        for tokens in (at + step, at + 2 * step):
            others = np.array([neighbour(use, tokens[use]) for use in uses.tolist()])
            best, count = Counter(others.tolist()).most_common(1)[0]
            if best < 0 or count < enough:
                break
            uses, places = uses[others == best], terms.starts[tokens[uses[others == best]]].astype(int)
            starts[uses] = np.minimum(starts[uses], places)
            ends[uses] = np.maximum(ends[uses], places + terms.widths[tokens[uses]])
    plain, longer = [], []
    for text, start, end in ((texts[use], starts[use], ends[use]) for use in uses):
        before, after = _BEFORE.search(text, max(start - 4, 0), start), _AFTER.match(text, end)
        assert before and after
        plain.append(text[start:end])
        longer.append(before[0] + text[start:end] + after[0])
    keys = Counter(map(_letters, longer))
    written = _usual(longer if keys.most_common(1)[0][1] >= enough else plain)
    return " ".join(written.split()) or terms.lexicon[word]


def _keyness(terms: Terms, holding: sp.csc_matrix, size: int, top_words: Sequence[str]) -> np.ndarray:
    """(vocabulary,): how well each word marks a group of `size` documents, of which `holding` is a sample."""
    share = holding.getnnz(0) / holding.shape[0]
    other = np.maximum(terms.doc_frequency - share * size, 0) / max(len(terms) - size, 1)
    keyness = share * np.log1p(share / (other + 0.01)) * share / np.maximum(share + other, 1e-9)
    if top_words:
        keyness[~np.isin(np.arange(terms.n_words), [terms.word_ids[word] for word in top_words])] *= _MINOR
    for i in largest(keyness, 5 * _CANDIDATES).tolist():
        if _NUMBERED.search(terms.lexicon[i]):
            keyness[i] = 0
        elif terms.lexicon[i] in _general_words():
            keyness[i] *= _MINOR
    return keyness


def _name(terms: Terms, members: np.ndarray, top_words: Sequence[str], taken: set[frozenset[str]]) -> str:
    rows = sample(members, _DOCUMENTS)
    holding = terms.counts[rows].tocsc()
    keyness = _keyness(terms, holding, len(members), top_words)
    words = [i for i in largest(keyness, _CANDIDATES).tolist() if keyness[i]]
    held, worth = holding[:, words].toarray() > 0, keyness[words]
    parts, fitted, stray = list[str](), np.zeros(len(rows), bool), 0.0
    while worth.any():
        best = np.argmax(worth * (np.where(fitted, _AGAIN, 1) @ held) / held.sum(0))
        worth[best], part = 0, as_written(terms, words[best], rows[held[:, best]])[:_WIDTH]
        longer = [*parts, part]
        if not any(_letters(x) in _letters(part) for x in parts):  # or the name says it already
            is_taken = len(longer) == MOST_PARTS and _key(longer) in taken
            is_part = any(_letters(part) in _letters(x) for x in parts)
            if is_taken or is_part or (parts and han.width(SEPARATOR.join(longer)) > _WIDTH):
                continue
            parts = longer
        fitted |= held[:, best]
        stray += terms.doc_frequency[words[best]] / len(members) - held[:, best].mean()
        if len(parts) == MOST_PARTS or (fitted.mean() >= MOST and stray < 1 and _key(parts) not in taken):
            break
    return "" if _key(parts) in taken else SEPARATOR.join(parts)


def _key(parts: Iterable[str]) -> frozenset[str]:
    """The same words in another order or case are the same name."""
    return frozenset(map(str.lower, parts))


def phrase_names(
    terms: Terms,
    groups: Sequence[np.ndarray],
    *,
    taken: Iterable[str] = (),
    top_words: Sequence[Sequence[str]] = (),
) -> list[str]:
    """A different name for each group of documents; "" where there is none to give.

    terms      the Terms of the documents
    groups     the row numbers of each group. All other documents serve for contrast.
    taken      names that may not be given
    top_words  for each group, the words that its name should be made of, if a model has ranked them
    """
    names, used = [], {_key(name.split(SEPARATOR)) for name in taken}
    for group, rows in enumerate(groups):
        names.append(_name(terms, rows, top_words[group] if top_words else (), used) if len(rows) else "")
        used.add(_key(names[-1].split(SEPARATOR)))
    return names


def theme_name(names: Sequence[str]) -> str:
    """A heading for the topics with these `names`, the largest first."""
    return SEPARATOR.join(name.partition(SEPARATOR)[0] for name in names[:2]) if names[1:] else names[0]
