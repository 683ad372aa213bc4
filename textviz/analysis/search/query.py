"""A query as weighted words: how it is read, moved by feedback (Rocchio 1971) and expanded by near words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import scipy.sparse as sp

from textviz.analysis.search.filters import matching
from textviz.analysis.search.postings import Postings
from textviz.arrays import largest, row_numbers, unit_rows
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.han import HAN
from textviz.ingest.corpus import Corpus
from textviz.text.conditions import OPERATORS, pieces_of
from textviz.text.phrases import DOUBLE_MARKS, QUOTED, normalised, unquoted
from textviz.text.terms import Terms
from textviz.wording import Note, note

SHORT = 60  # a query with more different words is a document, whose forms, order and punctuation ask nothing
PROSE = (
    8  # with more words outside its quotation marks and operators, a query is prose, where they ask nothing
)
NEGATED = 0.5  # how much "not good" counts for the query "good", and the other way round
FEEDBACK_WORDS = 20
SPACES = ("lsi", "plsa")  # from which a query can be expanded
NEAR = 0.4  # the least cosine of a word that is added
PLSA_TOPICS = 50
_HINTED, _LONGEST_WRITTEN = 5, 20  # the pieces and characters of a query that is no sentence
_MINUS, _SMALL_OPERATOR = (
    re.compile(r"(?<=\s)-(?=[^\W\d])"),
    re.compile(r"(?<=\S )(?:and not|and|or|not)(?= \S)"),
)


@dataclass(frozen=True)
class Query:
    """What to rank the documents by, and what every hit must hold."""

    weights: Mapping[str, float] = field(default_factory=dict)  # negative for words to avoid
    typed: tuple[str, ...] = ()  # the words of a short query, in order
    source: int | None = None  # the document that is the query; it is left out of the results
    relevant: tuple[int, ...] = ()
    not_relevant: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()
    text: str = ""  # as it was typed, without operators and what they negate
    phrases: tuple[str, ...] = ()  # those in quotation marks
    required: np.ndarray | None = field(default=None, compare=False)  # a mask of the hits, if they are fixed
    as_written: tuple[str, ...] = ()  # what was typed, where the text may be cut in another way
    written: np.ndarray | None = field(default=None, compare=False)  # a mask of the documents that hold that
    point: np.ndarray | None = field(default=None, compare=False)  # its sentence vector, if it has one

    @property
    def is_empty(self) -> bool:
        """Whether it asks for nothing that can be looked for. Its notes then say why."""
        return not self.weights and self.required is None and self.point is None

    @property
    def wanted(self) -> list[str]:
        return [word for word, weight in self.weights.items() if weight > 0]

    def problem(self) -> TextvizError:
        """Why it has no words, for those who cannot go on without them."""
        first = self.notes[0] if self.notes else note("search.only_stop_words")
        return TextvizError(first.key, **dict(first.values))

    def adding(self, words: Iterable[str], weight: float = 0.5) -> "Query":
        """With those of `words` that it lacks, each at `weight`."""
        return replace(self, weights={**self.weights, **{x: weight for x in words if x not in self.weights}})

    def members(self, postings: Postings, relatives: float = 0.0) -> sp.csc_matrix:
        """(lexicon, query words): how much each word of the corpus counts as each word of the query."""
        ids, shares = postings.terms.word_ids, []
        for word in self.weights:
            share = dict.fromkeys(postings.negations(word), NEGATED)
            if word not in self.typed and word in ids:
                shares.append(share | {ids[word]: 1.0})
                continue
            if relatives:
                share |= dict.fromkeys(postings.relatives(word), relatives)
            shares.append(share | dict.fromkeys(postings.forms(word), 1.0))
        columns, values = [i for x in shares for i in x], [v for x in shares for v in x.values()]
        shape = (len(ids), len(shares))
        return sp.csc_matrix((values, columns, np.cumsum([0, *map(len, shares)])), shape, np.float32)

    def counts(self, postings: Postings, relatives: float = 0.0) -> sp.csc_matrix:
        """(documents, query words)"""
        members = self.members(postings, relatives)
        used = np.unique(members.indices)
        return postings.counts[:, used].astype(np.float32) @ members[used]

    def vector(self, postings: Postings) -> sp.csr_matrix:
        """(1, lexicon). A word that stands for several is shared among them by their frequency."""
        members, doc_frequency = self.members(postings), postings.doc_frequency
        # A negation stands in only for a word that the corpus lacks.
        members.data *= members.data == np.repeat(members.max(0).toarray(), np.diff(members.indptr))
        shares = np.array(list(self.weights.values())) / (members.T @ doc_frequency)
        return sp.csr_matrix(members @ shares * doc_frequency)


def parse(postings: Postings, asked: str | int) -> Query:
    """From text, which is preprocessed as the corpus was, or from a document's row."""
    require_type("query", asked, str, int, np.integer)
    terms = postings.terms
    if not isinstance(asked, str):
        (row,) = row_numbers(asked, len(postings)).tolist()
        own = terms.all_counts[row]
        weights = {terms.lexicon[i]: float(n) for i, n in zip(own.indices, own.data, strict=True)}
        return Query(weights, source=row, notes=() if weights else (note("search.empty_document"),))
    if not asked.strip():
        return Query(notes=(note("search.empty"),))
    query = _from_words(postings, asked)
    n_operators = (
        sum(map(OPERATORS.__contains__, pieces_of(asked))) if any(x in asked for x in OPERATORS) else 0
    )
    has_signs = n_operators or QUOTED.search(asked)
    if query.weights and has_signs and (not query.typed or _is_prose(terms, asked, n_operators)):
        return _noting(query, note("search.long_query"))
    if n_operators:
        try:
            found, wanted = matching(postings, asked)
        except TextvizError as error:
            query = _noting(query, note("search.operators_ignored"), error.note)
        else:
            phrases = [unquoted(piece) for piece in wanted if QUOTED.fullmatch(piece)]
            return _requiring(_from_words(postings, " , ".join(wanted)), found, phrases)
    if set(QUOTED.sub("", asked)) & set(DOUBLE_MARKS):
        query = _noting(query, note("search.unpaired_mark"))
    phrases = [phrase for phrase in map(unquoted, QUOTED.findall(asked)) if normalised(phrase)]
    found = np.ones(len(postings), bool)
    for phrase in phrases:
        holding = postings.texts.counts(phrase) > 0
        found &= holding
        if not holding.any():
            query = _noting(query, note("search.no_phrase", phrase=phrase))
    return _requiring(query, found, phrases) if phrases else _as_written(postings, _with_hint(query))


def _is_prose(terms: Terms, asked: str, n_operators: int) -> bool:
    """Whether it has many words beside those that its signs govern, and stop words among them."""
    plain = QUOTED.sub(" ", asked)
    is_long = len(terms.analyse(plain)) > PROSE + 2 * n_operators
    return is_long and bool(terms.analyser.place(plain).stopped.sum() > n_operators + 1)


def _with_hint(query: Query) -> Query:
    """Other search boxes take "bird -engine" and "bird not engine" for conditions."""
    meant = _SMALL_OPERATOR.sub(lambda found: found[0].upper(), _MINUS.sub("NOT ", query.text))
    if meant == query.text or len(query.text.split()) > _HINTED:
        return query
    return _noting(query, note("search.operator_hint", query=meant))


def _as_written(postings: Postings, query: Query) -> Query:
    """Adds the documents that hold what was typed, but were cut in another way, as Chinese may be."""
    pieces = [x for x in query.text.split() if HAN.search(x) or re.search(r"\w[-./]\w", x)]
    if not pieces or len(query.text) > _LONGEST_WRITTEN:
        return query
    written = np.bincount(postings.texts.find(*pieces).rows, minlength=len(postings)) > 0
    if not written.any():
        return query
    if not query.weights:
        return replace(_requiring(query, written, pieces), notes=())
    return replace(query, as_written=tuple(pieces), written=written)


def _noting(query: Query, *added: Note) -> Query:
    return replace(query, notes=(*query.notes, *added))


def _requiring(query: Query, found: np.ndarray, phrases: list[str]) -> Query:
    """The text itself has been searched, so it is no news that the index lacks a word of a phrase."""
    stale = ["search.only_stop_words"]
    if not any(map(str.isalnum, QUOTED.sub("", query.text))):
        stale += ["search.unknown", "search.some_unknown"]
    notes = tuple(x for x in query.notes if x.key not in stale)
    return replace(query, notes=notes, phrases=tuple(dict.fromkeys(phrases)), required=found)


def _from_words(postings: Postings, text: str) -> Query:
    terms = postings.terms
    words = [span.word for span in terms.analyse(text)]
    if not words:
        return Query(notes=(note("search.only_stop_words"),), text=text)
    short = len(set(words)) <= SHORT
    found = {
        x: [x] if x in terms.word_ids else list(_known(postings, x)) if short else [] for x in set(words)
    }
    known = [piece for word in words for piece in found[word]]
    missing = ", ".join([word for word in dict.fromkeys(words) if not found[word]][:8])
    notes = [note("search.some_unknown" if known else "search.unknown", words=missing)]
    return Query(
        # One Chinese character is a vaguer word than its rarity suggests.
        weights={x: n / 2 if HAN.fullmatch(x) and len(known) > 1 else n for x, n in Counter(known).items()},
        typed=tuple(known[: 4 * SHORT]) if short else (),
        notes=tuple(notes) if missing and (short or not known) else (),
        text=text,
    )


def _known(postings: Postings, word: str) -> Iterator[str]:
    """The word, if the corpus has a form of it; else the Chinese words within it, as cuts may differ."""
    if postings.forms(word) or postings.negations(word):
        yield word
    elif HAN.search(word):
        start = 0
        while start < len(word):
            pieces = (word[start:end] for end in range(min(len(word), start + 8), start + 1, -1))
            piece = next((x for x in pieces if x in postings.terms.word_ids), "")
            start += len(piece) or 1
            if piece:
                yield piece


def with_feedback(
    postings: Postings, query: Query, relevant: int | Sequence[int], not_relevant: int | Sequence[int]
) -> Query:
    """Moves the query toward the weightiest words of the relevant documents, and away from the others'."""
    good, bad = (
        tuple(dict.fromkeys(row_numbers(rows, len(postings)).tolist())) for rows in (relevant, not_relevant)
    )
    if query.is_empty or not (good or bad):
        return query
    terms, pull = postings.terms, np.zeros(len(postings.terms.lexicon))
    for rows, strength in ((good, 0.75), (bad, -0.25)):
        if rows:
            pull += strength * np.asarray(postings.tfidf.apply(terms.all_counts[list(rows)]).mean(0)).ravel()
    pull[postings.doc_frequency < 2] = 0  # such a word leads to no other document
    pull *= np.linalg.norm(list(query.weights.values())) or 1
    order, weights = np.argsort(-pull, kind="stable"), dict(query.weights)
    for column in order[:FEEDBACK_WORDS]:
        if pull[column] > 0:
            weights[terms.lexicon[column]] = weights.get(terms.lexicon[column], 0) + 2 * pull[column]
    for column in order[-FEEDBACK_WORDS:]:
        if pull[column] < 0:
            weights.setdefault(terms.lexicon[column], 2 * pull[column])
    return replace(query, weights=weights, relevant=good, not_relevant=bad)


def row_of(corpus: Corpus, doc_id: str) -> int:
    """The row of an id as a user types it, with or without the "#" that it is shown with."""
    for name in (doc_id, doc_id.strip(), doc_id.strip().lstrip("#＃")):
        if name in corpus.ids:
            return corpus.ids.index(name)
    raise TextvizError("search.no_such_id", id=doc_id.strip(), example=corpus.ids[0])


def plsa_directions(terms: Terms) -> np.ndarray:
    """(vocabulary, topics): p(z|w) at unit length, under a PLSA model fine enough to tell words apart."""
    from textviz.models.fit import plsa

    model = plsa(terms, n_topics=max(2, min(PLSA_TOPICS, len(terms) // 4)))
    return model.word_directions.astype(np.float32)


def near_words(postings: Postings, query: Query, directions: np.ndarray, n: int = 6) -> list[str]:
    """Up to `n` words near one of the query's and near it as a whole, by (vocabulary, any) `directions`.

    Where the corpus has both Chinese and English, a third of the places are kept for the other language.
    """
    terms = postings.terms
    asked = postings.tfidf.apply(query.vector(postings).maximum(0))[:, : terms.n_words]
    if not asked.nnz:
        return []
    leading = asked.indices[largest(asked.data, 20)]
    closeness = (directions @ directions[leading].T).max(1)
    whole = directions @ unit_rows(asked @ directions)[0]
    n_docs = postings.doc_frequency[: terms.n_words]
    merit = (closeness + whole) * n_docs / (n_docs + 3)  # a word of two documents is near by chance
    merit[closeness < NEAR] = merit[asked.indices] = 0
    words = [terms.lexicon[i] for i in largest(merit, 8 * n) if merit[i] > 0]
    chinese = bool(HAN.search("".join(query.wanted)))
    foreign = [word for word in words if bool(HAN.search(word)) != chinese and word.isalpha()]
    close = [x for x in foreign if merit[terms.word_ids[x]] >= 0.8 * merit.max()][: n // 3]
    chosen = list(dict.fromkeys(close + words))[:n]
    return [word for word in words if word in chosen]
