"""The search index, and the rankings that it gives.

How alike a chosen few documents are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textviz.analysis.search import probabilistic
from textviz.analysis.search.blend import blend, in_lsi_space, in_topic_space
from textviz.analysis.search.filters import allowed
from textviz.analysis.search.phrases import written
from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import SPACES, Query, near_words, parse, plsa_directions, with_feedback
from textviz.analysis.search.ranking import Ranking, Scores
from textviz.analysis.search.vector_space import MEASURES, vector_space
from textviz.arrays import largest
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.models.lsi import LsiSpace, lsi
from textviz.models.topic_model import TopicModel
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import note, say

_BY_WORDS = {
    "bm25": probabilistic.bm25,
    "binary": probabilistic.binary_independence,
    "tree": probabilistic.tree_dependence,
    "poisson": probabilistic.two_poisson,
}
METHODS = ("blend", "bm25", "cosine", "lsi", "topics", *MEASURES[1:], "binary", "tree", "poisson")


@dataclass(frozen=True, eq=False, repr=False)
class Index(Summarised):
    space: LsiSpace

    @property
    def terms(self) -> Terms:
        return self.space.terms

    @cached_property
    def postings(self) -> Postings:
        return Postings.of(self.terms)

    @cached_property
    def _usual_model(self) -> TopicModel:
        from textviz.models.fit import lda

        return lda(self.terms)

    @cached_property
    def _plsa_directions(self) -> np.ndarray:
        return plsa_directions(self.terms)

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("search.summary", documents=len(self.terms), words=len(self.terms.lexicon))
        return line, pd.DataFrame({"method": METHODS, "name": [say(f"search.method_{x}") for x in METHODS]})

    def suggestion(self) -> str:
        """A query to start from: the leading word of the corpus's first contrast, and its usual follower."""
        terms, ids = self.terms, self.terms.token_ids[:2_000_000]
        first = int(self.space.word_vectors[:, min(1, self.space.n_dims - 1)].argmax())
        after = ids[1:][ids[:-1] == first]
        after = after[(after < terms.n_words) & (after != first)]
        return " ".join(terms.lexicon[i] for i in [first, *largest(np.bincount(after), 1)])

    def near_words(self, query: str | int | Query, space: str = "lsi", n: int = 6) -> list[str]:
        """Words with which to expand `query`, from "lsi" or "plsa" space."""
        require_among("space", space, SPACES)
        directions = self.space.word_directions if space == "lsi" else self._plsa_directions
        return near_words(self.postings, self.query(query), directions, n)

    def query(self, asked: str | int | Query) -> Query:
        return asked if isinstance(asked, Query) else parse(self.postings, asked)

    def search(
        self, query: str | int, method: str | None = None, top: int = 10, **options: Any
    ) -> pd.DataFrame:
        """doc (the row) and score of the best documents for a text, or for the document in a row.

        The options are those of `rank`. The table is empty if nothing matches; `attrs["notes"]` says why.
        """
        return self.rank(query, method, **options).table(top)

    def rank(
        self,
        query: str | int | Query,
        method: str | None = None,
        *,
        relevant: Sequence[int] = (),
        not_relevant: Sequence[int] = (),
        expand: str | None = None,
        topics: int | Sequence[int] = (),
        model: TopicModel | None = None,
        among: np.ndarray | None = None,
        **filters: Any,
    ) -> Ranking:
        """`relevant` and `not_relevant` are rows; `expand` is "lsi" or "plsa"; `among` masks the documents.

        `topics` and the other filters are those of `filters.allowed`. `model` defaults to `lda(terms)`.
        """
        method, topics = "cosine" if method == "tfidf" else method or METHODS[0], np.ravel(topics).tolist()
        require_among("method", method, METHODS)
        if topics or method == "topics":
            model = model or self._usual_model
        kept = allowed(self.postings, topics=topics, model=model, **filters)
        asked = self.query(query)
        if expand:
            asked = asked.adding(self.near_words(asked, expand))
        asked = with_feedback(self.postings, asked, relevant, not_relevant)
        if not asked.weights:
            return Ranking(self.space, self.postings, asked, None, np.zeros(0, int), asked.notes)
        scores = self._scores(asked, method, model)
        kept &= scores.found if among is None else scores.found & among
        kept[[*asked.not_relevant, *([] if asked.source is None else [asked.source])]] = False
        notes = asked.notes
        if kept.any():
            for phrase in asked.phrases:
                kept[kept] = written([self.terms.corpus.texts[row] for row in np.flatnonzero(kept)], phrase)
                if not kept.any():
                    notes += (note("search.no_phrase", phrase=phrase),)
                    break
        else:
            filtered = scores.found.sum() > (asked.source is not None)
            too_rare = not scores.words and method in ("lsi", "topics")
            cause = "filtered_out" if filtered else "too_rare" if too_rare else "no_match"
            notes += (note(f"search.{cause}"),)
        return Ranking(self.space, self.postings, asked, scores, np.flatnonzero(kept), notes)

    def _scores(self, query: Query, method: str, model: TopicModel | None) -> Scores:
        if method in _BY_WORDS:
            return _BY_WORDS[method](self.postings, query)
        if method in MEASURES:
            return vector_space(self.postings, query, method)
        if method == "topics":
            assert model
            return in_topic_space(self.postings, query, model)
        return (blend if method == "blend" else in_lsi_space)(self.postings, query, self.space)


def index(terms: Terms, space: LsiSpace | None = None) -> Index:
    """Indexes every word, also those too rare for the models. `space` defaults to `lsi(terms)`."""
    built = Index(space or lsi(terms))
    _ = built.postings, built.space.doc_directions, terms.word_ids  # so that the first query is quick too
    return built


MOST_COMPARED = 500


def similarities(index: Index, rows: Sequence[int], by: str = "words") -> pd.DataFrame:
    """The cosines among some documents, by "words" (TF-IDF) or by "meaning" (LSI), labelled by their ids."""
    if len(rows) > MOST_COMPARED:
        raise TextvizError("search.too_many_compared", limit=MOST_COMPARED)
    require_among("by", by, ("words", "meaning"))
    if by == "words":
        vectors = index.postings.tfidf.apply(index.terms.all_counts[list(rows)])
        cosines = (vectors @ vectors.T).toarray()
    else:
        directions = index.space.doc_directions[list(rows)]
        cosines = directions @ directions.T
    ids = [index.terms.corpus.ids[row] for row in rows]
    return pd.DataFrame(cosines.clip(-1, 1), ids, ids)
