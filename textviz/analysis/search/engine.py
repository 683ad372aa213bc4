"""The search index, and what can be asked of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textviz.analysis.search import by_meaning, by_words
from textviz.analysis.search.by_words import MEASURES, Scores
from textviz.analysis.search.filters import Day, allowed
from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import SPACES, Query, near_words, parse, plsa_directions, with_feedback
from textviz.analysis.search.ranking import Ranking
from textviz.arrays import largest
from textviz.cache import cached
from textviz.checks import require_among, require_type
from textviz.errors import TextvizError
from textviz.models.encoder import SentenceVectors
from textviz.models.encoder.space import joined_space
from textviz.models.lsi import lsi
from textviz.models.space import DocumentSpace
from textviz.models.topic_model import TopicModel
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import note, say

_PROBABILISTIC = {
    "bm25": by_words.bm25,
    "binary": by_words.binary_independence,
    "tree": by_words.tree_dependence,
    "poisson": by_words.two_poisson,
}
METHODS = ("blend", "bm25", "cosine", "lsi", "topics", *MEASURES[1:], "binary", "tree", "poisson")
MOST_COMPARED = 500
_UNKNOWN = ("search.unknown", "search.some_unknown")


@dataclass(frozen=True, eq=False, repr=False)
class Index(Summarised):
    """A corpus that is ready to be searched. Make one with `index`."""

    space: DocumentSpace
    vectors: SentenceVectors | None = None

    @property
    def terms(self) -> Terms:
        return self.space.terms

    @cached_property
    def postings(self) -> Postings:
        return Postings.of(self.terms)

    @property
    def _usual_model(self) -> TopicModel:
        from textviz.models.fit import lda

        return cached(lda, self.terms)

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("search.summary", documents=len(self.terms), words=len(self.terms.lexicon))
        return line, pd.DataFrame({"method": METHODS, "name": [say(f"search.method_{x}") for x in METHODS]})

    def suggestion(self) -> str:
        """A query to start from: the leading word of the corpus's first contrast, and its usual follower."""
        terms, ids = self.terms, self.terms.token_ids[:2_000_000]
        points = self.space.word_points
        first = int((terms.frequencies if points is None else points[:, :2][:, -1]).argmax())
        after = ids[1:][ids[:-1] == first]
        after = after[(after < terms.n_words) & (after != first)]
        return " ".join(terms.lexicon[i] for i in [first, *largest(np.bincount(after), 1)])

    def near_words(self, query: str | int | Query, space: str = "lsi", n: int = 6) -> list[str]:
        """Up to `n` words with which to expand `query`, from the `space` "lsi" or "plsa"."""
        require_among("space", space, SPACES)
        directions = self.space.word_directions if space == "lsi" else cached(plsa_directions, self.terms)
        return near_words(self.postings, self.query(query), directions, n)

    def query(self, asked: str | int | Query) -> Query:
        """How a text, or the document in a row, is read as a query."""
        if isinstance(asked, Query):
            return asked
        query, vectors = parse(self.postings, asked), self.vectors
        if vectors is None:
            return query
        if query.source is not None:
            point = vectors.points[query.source]
        elif not any(map(str.isalnum, query.text)) or (query.is_empty and not _is_unknown(query)):
            return query
        elif vectors.can_encode:
            point = vectors.transform(query.text)[0]
        elif vectors.digest:
            return replace(query, notes=(*query.notes, note("encoder.query_unread", name=vectors.title)))
        else:
            return query
        return replace(query, point=point) if point.any() else query

    def search(
        self, query: str | int, method: str | None = None, top: int | None = 10, **options: Any
    ) -> pd.DataFrame:
        """doc (the row) and score of the `top` best hits, or of all. If none, `attrs["notes"]` says why.

        `query`, `method` and the `options`, such as filters and feedback, are those of `rank`.
        """
        return self.rank(query, method, **options).table(top)

    def rank(
        self,
        query: str | int | Query,
        method: str | None = None,
        *,
        relevant: int | Sequence[int] = (),
        not_relevant: int | Sequence[int] = (),
        expand: str | None = None,
        where: str = "",
        labels: str | Iterable[str] = (),
        since: Day = None,
        until: Day = None,
        topics: int | Sequence[int] = (),
        model: TopicModel | None = None,
        among: np.ndarray | None = None,
    ) -> Ranking:
        """All the hits, each with the parts of its score and its best passage.

        Args:
            query: Words or a question, with "quoted phrases" and AND, OR and NOT; or a document's row.
            method: The ranking, one of METHODS. The default, "blend", joins word match and meaning.
            relevant: Rows of documents that the query should move toward.
            not_relevant: Rows that it should move away from. They are left out.
            expand: "lsi" or "plsa", to add the query's nearest words in that space.
            where: A condition that hits must meet, such as 'tax AND NOT "income tax"'. It does not rank.
            labels: Keeps the documents that have any of these.
            since: The first year, month or day to keep.
            until: The last one, which counts whole.
            topics: Keeps the documents counted under any of these topics, which count from 0.
            model: The topic model for `topics` and the method "topics". The default is `lda(terms)`.
            among: A mask over the documents; only those in it can be hits.
        """
        method, topics = "cosine" if method == "tfidf" else method or METHODS[0], np.ravel(topics).tolist()
        require_among("method", method, METHODS)
        if model is not None:
            _require_same_words("model", model, TopicModel, self.terms)
        uses_model = bool(topics) or method == "topics"
        kept = allowed(
            self.postings, where=where, labels=labels, since=since, until=until, topics=topics,
            model=(model or self._usual_model) if uses_model else None,
        )  # fmt: skip
        if among is not None:
            if np.shape(among) != kept.shape or np.asarray(among).dtype != bool:
                raise TextvizError("search.not_a_mask", n=len(kept))
            kept &= among
        asked = self.query(query)
        if expand:
            asked = asked.adding(self.near_words(asked, expand))
        asked = with_feedback(self.postings, asked, relevant, not_relevant)
        scores = self._scores(asked, method, model)
        matches = (scores.found if asked.required is None else asked.required).copy()
        if asked.written is not None:
            matches |= asked.written
        if asked.source is not None:
            matches[asked.source] = False
        kept[list(asked.not_relevant)] = False
        hits, notes = np.flatnonzero(kept & matches), list(asked.notes)
        if method == "blend" and asked.point is not None:
            notes = [replace(x, key="encoder.words_by_meaning") if x.key in _UNKNOWN else x for x in notes]
        if not len(hits) and not asked.is_empty:
            if matches.any():
                notes.append(note("search.filtered_out"))
            elif asked.required is not None:
                notes.append(note("search.none_meets"))
            elif not scores.words and method in ("lsi", "topics"):
                notes.append(note("search.too_rare"))
            else:
                notes.append(note("search.no_match"))
        if model is not None and not uses_model:
            notes.append(note("search.model_unused"))
        return Ranking(self.space, self.postings, asked, scores, hits, tuple(notes))

    def _scores(self, query: Query, method: str, model: TopicModel | None) -> Scores:
        sentences = None if self.vectors is None else self.vectors.points
        if not query.wanted:
            if method == "blend" and query.required is None and query.point is not None:
                assert sentences is not None
                return Scores.of_meaning(sentences @ query.point)  # the corpus has none of its words
            return by_words.by_phrases(self.postings, query)
        if method in _PROBABILISTIC:
            return _PROBABILISTIC[method](self.postings, query)
        if method in MEASURES:
            return by_words.vector_space(self.postings, query, method)
        if method == "topics":
            return by_meaning.in_topic_space(self.postings, query, model or self._usual_model)
        if method == "lsi":
            return by_meaning.in_space(self.postings, query, self.space)
        return by_meaning.blend(self.postings, query, self.space, sentences)


def _is_unknown(query: Query) -> bool:
    """Whether it has words that the corpus lacks."""
    return any(x.key in _UNKNOWN for x in query.notes)


def _require_same_words(name: str, given: TopicModel | DocumentSpace, kind: type, terms: Terms) -> None:
    require_type(name, given, kind)
    if given.terms is not terms and (len(given.terms), given.terms.vocabulary) != (
        len(terms),
        terms.vocabulary,
    ):
        raise TextvizError("search.other_terms", name=name)


def index(terms: Terms, space: DocumentSpace | None = None, vectors: SentenceVectors | None = None) -> Index:
    """Makes a corpus ready to be searched. Every word is indexed, also those too rare for the models.

    Args:
        terms: The corpus's words, from `preprocess`.
        space: The space of meaning, made from the same `terms`. The default is `lsi(terms)`.
        vectors: The documents' `sentence_vectors`, which the default ranking then uses too.
    """
    require_type("terms", terms, Terms)
    space = lsi(terms) if space is None else space
    _require_same_words("space", space, DocumentSpace, terms)
    require_type("vectors", vectors, SentenceVectors, type(None))
    built = Index(space, None if vectors is None else vectors.of(terms.corpus.texts))
    _ = built.postings, space.doc_directions, terms.word_ids  # so that the first query is quick too
    return built


def similarities(index: Index, rows: Sequence[int], by: str = "words") -> pd.DataFrame:
    """The cosines among the documents in `rows`, `by` "words" (TF-IDF) or "meaning", labelled by id."""
    if len(rows) > MOST_COMPARED:
        raise TextvizError("search.too_many_compared", limit=MOST_COMPARED)
    require_among("by", by, ("words", "meaning"))
    if by == "words":
        vectors = index.postings.tfidf.apply(index.terms.all_counts[list(rows)])
        cosines = (vectors @ vectors.T).toarray()
    else:
        directions = cached(joined_space, index.space, index.vectors).doc_directions[list(rows)]
        cosines = directions @ directions.T
    ids = [index.terms.corpus.ids[row] for row in rows]
    return pd.DataFrame(cosines.clip(-1, 1), ids, ids)
