"""Finds what repeats across documents without being their subject: headers, page furniture, disclaimers.

A stretch of tokens is known by the sum of its forms' hashes, in which symbols and numbers count for
nothing. Copies of one document count once, and a document that has little else keeps its repeats.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from textviz import progress
from textviz.text import characters
from textviz.text.characters import code_points
from textviz.text.rules import covered
from textviz.text.segment import Stream, Tokeniser
from textviz.text.wordlists import packaged
from textviz.threads import in_turns

KINDS = ("line", "sentence", "field", "header", "reply", "heading")
_LINE, _SENTENCE, _FIELD, _HEADER, _REPLY, _HEADING = range(6)
_WORD, _NUMBER, _SYMBOL, _ADDRESS, _COLON, _STOP, _NEWLINE, _END = range(8)
_ROLES = {
    chr(characters.ADDRESS): _ADDRESS, chr(characters.DATA): _ADDRESS, ":": _COLON,
    **dict.fromkeys("。.!?", _STOP), "\n": _NEWLINE, chr(characters.END): _END,
}  # fmt: skip
_LISTS = ("header_fields", "subject_fields", "reply_verbs")
_COUNT = (1 << 24) - 1  # a key's low bits count its words
_LONG = 6  # shorter sentences repeat by chance
_SHORT_LINE, _LONGEST_NAME = 20, 4
_BARE_HEADINGS = 3  # so many sentences that begin as an abstract's parts do need no colon


@dataclass(frozen=True, eq=False, repr=False)
class Boilerplate:
    """One place in each array for each repeated stretch, in the order of `keys`."""

    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    kinds: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int8))  # places in KINDS
    documents: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # how many hold it
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # the first that does
    certain: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # may be most of a document

    def __len__(self) -> int:
        return len(self.keys)


class Stretches(NamedTuple):
    """The stretches of one batch that could be boilerplate."""

    keys: np.ndarray
    kinds: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    docs: np.ndarray
    doc_keys: np.ndarray  # (documents,)


def _among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Each value's place in `ordered`, or -1. A table of bits spares most values the search."""
    table, found = np.zeros(1 << 16, bool), np.full(len(values), -1)
    table[ordered >> 48] = True
    maybe = np.flatnonzero(table[values >> 48])
    at = np.minimum(np.searchsorted(ordered, values[maybe]), len(ordered) - 1)
    found[maybe] = np.where(ordered[at] == values[maybe], at, -1)
    return found


class Reader:
    """Reads the stretches of one stream."""

    def __init__(self, stream: Stream, unit: str) -> None:
        self.stream, self.unit = stream, unit
        kind = characters.characters().kind[stream.initials]
        self.has_han = bool((kind == characters.HAN).any())
        self.roles = np.full(len(kind), _SYMBOL, np.uint8)
        self.roles[kind >= characters.LETTER] = _WORD
        self.roles[kind == characters.DIGIT] = _NUMBER
        for form, role in _ROLES.items():
            self.roles[stream.initials == ord(form)] = role
        self.values = np.where(self.roles == _WORD, stream.hashes.view(np.int64) & ~_COUNT | 1, 0)
        self.opens, self.closes, self.joins, self.parts = (
            np.isin(stream.initials, code_points(marks)) for marks in ("[【〔", "]】〕:", "/、&", ",;")
        )

    def _listed(self, word_list: str) -> np.ndarray:
        return _among(self.values, _keys_of(word_list, self.unit, self.has_han)) >= 0

    @cached_property
    def _heading_forms(self) -> tuple[np.ndarray, np.ndarray]:
        """Which forms are words of an abstract's headings, and which join two of those."""
        return self._listed("abstract_headings"), self.joins | self._listed("heading_joints")

    def _abstract_headings(self, ids: np.ndarray, sentences: np.ndarray, docs: np.ndarray) -> np.ndarray:
        """The starts, first words and ends of headings such as "Background:" and [目的/意义]."""
        is_listed, joins = self._heading_forms
        firsts = sentences + self.opens.take(ids.take(sentences))
        listed = np.flatnonzero(is_listed.take(ids.take(firsts)))
        starts, firsts = sentences[listed], firsts[listed]
        ends = firsts + 1
        for _ in range(_LONGEST_NAME):
            following = ends + joins[ids[ends]]
            ends = np.where(is_listed[ids[following]], following + 1, ends)
        is_marked, doc = self.closes[ids[ends]], docs[starts]
        distinct = np.unique(doc.astype(np.int64) << 32 | ids[firsts]) >> 32
        has_several = np.bincount(distinct, minlength=docs[-1] + 1)[doc] >= _BARE_HEADINGS
        ends = np.where(is_marked, ends + 1, firsts + 1)
        return np.array([starts, firsts, ends])[:, is_marked | has_several]

    def stretches(self, ids: np.ndarray) -> Stretches:
        roles, sums = self.roles.take(ids), np.zeros(len(ids) + 1, np.int64)
        np.cumsum(self.values.take(ids), out=sums[1:])
        marks = np.flatnonzero(roles >= _ADDRESS)
        role = roles[marks]
        lines, sentences, docs = (np.append(0, marks[role >= x] + 1) for x in (_NEWLINE, _STOP, _END))
        doc_of = np.repeat(np.arange(len(docs) - 1, dtype=np.int32), np.diff(docs))
        found, claimed = [], np.zeros(len(ids), bool)

        def size(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
            return (sums[ends] - sums[starts]) & _COUNT

        def add(kind: int, keys: np.ndarray, starts: np.ndarray, ends: np.ndarray, ok: np.ndarray) -> None:
            """Headers and replies come first, and are not listed again as fields or lines."""
            at = np.flatnonzero(ok & ~claimed[starts])
            claimed[starts[at]] = kind >= _HEADER
            salt = kind << 40 if kind > _SENTENCE else 0  # a sentence may be a whole line elsewhere
            found.append((keys[at] ^ salt, np.full(len(at), kind, np.int8), starts[at], ends[at]))

        # A name is what stands between the start of a sentence and a colon or an address.
        inner = role <= _COLON
        at, colon = marks[inner], role[inner] == _COLON
        line, start = np.cumsum(role >= _NEWLINE)[inner], sentences[np.cumsum(role >= _STOP)[inner]]
        line_start, line_end, name = lines[line], lines[line + 1], sums[at] - sums[start]
        named = (name & _COUNT > 0) & (name & _COUNT <= _LONGEST_NAME)
        short = size(start, line_end) <= _SHORT_LINE
        headers, subjects, verbs = (_keys_of(x, self.unit, self.has_han) for x in _LISTS)
        header = (_among(name, headers) >= 0) & short
        subject = _among(name, subjects) >= 0
        add(_HEADER, name, start, np.where(header, line_end, at), colon & (header | subject))
        verb = sums[at] - sums[np.maximum(at - 1, 0)]
        closing = colon & (size(at, line_end) == 0) & (size(line_start, at) <= _SHORT_LINE)
        add(_REPLY, verb, line_start, line_end, closing & (_among(verb, verbs) >= 0))
        add(_REPLY, name, start, line_end, ~colon & named & short & (start == line_start))  # In article <…>
        opening, first, end = self._abstract_headings(ids, sentences[:-1], doc_of)
        add(_HEADING, sums[first + 1] - sums[first], opening, end, np.ones(len(first), bool))
        add(_FIELD, name, start, at, colon & named)
        if self.has_han:  # a form's headings may also follow a comma, or stand in brackets
            commas = np.append(0, np.flatnonzero(self.parts.take(ids)) + 1)
            at = np.flatnonzero(self.closes.take(ids))
            start, opening = (x[np.searchsorted(x, at, "right") - 1] for x in (commas, sentences))
            is_new = np.where(roles[at] == _COLON, start > opening, self.opens[ids[opening]])
            start = np.maximum(start, opening)
            named = (size(start, at) > 0) & (size(start, at) <= _LONGEST_NAME)
            add(_FIELD, sums[at] - sums[start], start, at, is_new & named)

        keys = np.diff(sums[sentences])
        long, is_prose = keys & _COUNT >= _LONG, np.zeros(len(docs), bool)
        add(_SENTENCE, keys, sentences[:-1], sentences[1:], long)
        is_prose[doc_of[sentences[:-1][long]]] = True  # in a list of short lines, the lines are the content
        keys = np.diff(sums[lines])
        add(_LINE, keys, lines[:-1], lines[1:], (keys & _COUNT > 0) & is_prose[doc_of[lines[:-1]]])

        keys, kinds, starts, ends = map(np.concatenate, zip(*found, strict=True))
        places = starts.astype(np.int32), ends.astype(np.int32)
        return Stretches(keys, kinds, *places, doc_of[starts], np.diff(sums[docs]))

    def mask(self, ids: np.ndarray, stretches: Stretches, known: Boilerplate) -> np.ndarray:
        """Which tokens are boilerplate."""
        which, mask = _among(stretches.keys, known.keys), np.zeros(len(ids), bool)
        hits = np.flatnonzero(which >= 0)
        if not len(hits):
            return mask
        roles = self.roles.take(ids)
        is_word, firsts = roles == _WORD, np.append(0, np.flatnonzero(roles == _END)[:-1] + 1)
        sizes = stretches.doc_keys & _COUNT
        certain, is_name = known.certain[which[hits]], np.isin(stretches.kinds[hits], (_FIELD, _HEADING))
        # A document keeps a word beside its headings, and three beside any other boilerplate. What is not
        # certain stays too if it is over two thirds of what is left.
        for chosen, fewest, share in ((is_name, 1, 0), (certain & ~is_name, 3, 0), (~certain, 3, 1 / 3)):
            some, least = hits[chosen], np.maximum(fewest, share * sizes)
            tried = mask | _covered(stretches, some, len(ids))
            left = np.add.reduceat(is_word & ~tried, firsts, dtype=np.int32)
            spared = (left < least)[stretches.docs[some]]
            mask = mask | _covered(stretches, some[~spared], len(ids)) if spared.any() else tried
            sizes = np.where(left < least, sizes, left)
        return mask


def _covered(stretches: Stretches, chosen: np.ndarray, n_tokens: int) -> np.ndarray:
    mask = np.zeros(n_tokens, bool)
    mask[covered(stretches.starts[chosen], stretches.ends[chosen])] = True
    return mask


@cache
def _keys_of(word_list: str, unit: str, chinese: bool) -> np.ndarray:
    """The Chinese entries are cut only when needed, since that loads the dictionary."""
    stream = Tokeniser(unit).segment([word for word in packaged(word_list) if chinese or word.isascii()])
    reader, ids = Reader(stream, unit), stream.batches[0]
    return np.unique(np.diff(np.cumsum(reader.values[ids])[reader.roles[ids] == _END], prepend=0))


def _repeated(batches: list[Stretches]) -> Boilerplate:
    doc_keys = np.concatenate([batch.doc_keys for batch in batches])
    original = np.zeros(len(doc_keys), bool)
    original[np.unique(doc_keys, return_index=True)[1]] = True
    n = int(original.sum())
    often, widely = max(5, min(20, n // 20), n // 2000), max(4, n // 20)

    ordered = np.concatenate([batch.keys for batch in batches])
    ordered.sort()
    least = min(often, widely)
    later = ordered[least - 1 :]
    headings = [batch.keys[batch.kinds == _HEADING] for batch in batches]
    frequent = np.unique(np.concatenate([later[later == ordered[: len(later)]], *headings]))
    del ordered, later
    documents, rows = np.zeros(len(frequent), np.int64), np.full(len(frequent), len(doc_keys))
    kinds, in_forms, first_row = np.zeros(len(frequent), np.int8), np.zeros(len(frequent), np.int64), 0
    for batch in batches:
        which = _among(batch.keys, frequent)
        hit = np.flatnonzero((which >= 0) & original[first_row + batch.docs])
        uses = np.unique_counts(which[hit] * len(doc_keys) + batch.docs[hit])  # sorts; np.unique is slower
        place, doc = np.divmod(uses.values, len(doc_keys))
        np.add.at(documents, place, 1)
        np.minimum.at(rows, place, first_row + doc)
        np.maximum.at(kinds, which[hit], batch.kinds[hit])
        is_field = kinds[place] == _FIELD
        np.add.at(in_forms, place, is_field & (np.bincount(doc, is_field)[doc] > 1))
        first_row += len(batch.doc_keys)
    # A form's heading comes with others. A name that comes alone, as in "Excel: how to…", may be the subject.
    is_plain = (kinds >= _HEADER) | (frequent & _COUNT >= _LONG) | (in_forms > documents / 2)
    needed = np.select([kinds == _HEADING, is_plain], [1, often], widely)
    certain = (kinds >= _FIELD) | (documents > 0.6 * n)
    kept = documents >= np.where(certain, np.minimum(needed, widely), needed)
    return Boilerplate(frequent[kept], kinds[kept], documents[kept], rows[kept], certain[kept])


def find(reader: Reader) -> tuple[Boilerplate, list[np.ndarray]]:
    """A corpus's boilerplate, and for each batch which tokens belong to it."""
    batches = reader.stream.batches
    with progress.part(0, 0.5):
        stretches = list(in_turns(reader.stretches, batches))
    known = _repeated(stretches)
    with progress.part(0.6, 1):
        return known, list(
            in_turns(lambda i: reader.mask(batches[i], stretches[i], known), range(len(batches)))
        )
