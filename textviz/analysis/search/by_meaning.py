"""Rankings by meaning, in a document space or in topic space, and the default, which adds word match."""

from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from textviz.analysis.search.by_words import UNRELATED, Scores, bm25, bm25_cells
from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest, unit_rows
from textviz.models.lsi import LsiSpace
from textviz.models.space import DocumentSpace
from textviz.models.topic_model import TopicModel

MATCH, MEANING, LIKE_THE_BEST = 0.5, 0.125, 0.375  # the weights of the default's three parts
SENTENCE, SENTENCES_LIKE_THE_BEST = 0.5, 0.15  # of two more, with sentence vectors
RELATIVES, PAIRS = 0.5, 0.2  # within word match: of a related form, and of two words that stand together
WINDOW, CANDIDATES = 4, 200  # such pairs are looked for within so many words, in so many of the best hits


def blend(
    postings: Postings, query: Query, space: DocumentSpace, sentences: np.ndarray | None = None
) -> Scores:
    """Word match, plus the cosines with the query and its best hits, in `space` and among any `sentences`.

    Word match is BM25, in which related forms count half, and neighbours in the query earn more for standing
    near each other (after Metzler and Croft 2005).
    """
    words = bm25(postings, query, RELATIVES)
    together = PAIRS * _pairs(postings, query, largest(words.total, CANDIDATES))
    scale = MATCH / max((words.total + together).max(), 1e-9)
    match, latent = scale * (words.total + together), in_space(postings, query, space)
    assert latent.direction is not None
    meaning = MEANING * latent.total.clip(0)
    if sentences is not None and query.point is not None:
        meaning += SENTENCE * (sentences @ query.point).clip(0)
    first = (match + meaning).clip(0)
    first[list(query.not_relevant)] = 0
    first[list(query.relevant)] = first.max()
    leaders = largest(first, 10)
    # Under the fourth power a clear best hit outweighs the others, while close ones share the weight.
    centre = unit_rows(first[leaders] ** 4 @ space.doc_directions[leaders]).astype(np.float32)
    meaning += LIKE_THE_BEST * (space.doc_directions @ centre).clip(0)
    if sentences is not None:
        best = unit_rows(first[leaders] ** 4 @ sentences[leaders]).astype(np.float32)
        meaning += SENTENCES_LIKE_THE_BEST * (sentences @ best).clip(0)
    found = words.found | (meaning > UNRELATED)
    # Whoever looks up a name wants all the documents that hold it before any that merely resemble them.
    complete = _complete(postings, query)
    if complete.any() and not words.found.all():
        ceiling = 0.99 * max((match + meaning)[complete].min(), 0)
        meaning[~words.found] *= min(1, ceiling / max(meaning[~words.found].max(), 1e-9))
    others = {"together": scale * together, "meaning": meaning}
    direction = MEANING * latent.direction + LIKE_THE_BEST * centre
    return Scores(
        match + meaning, found, words.words, lambda row: scale * words.parts(row), others, direction
    )


def _complete(postings: Postings, query: Query) -> np.ndarray:
    """A mask of the documents that hold every word that was typed."""
    complete = np.full(len(postings), bool(query.typed))
    for word in set(query.typed):
        if complete.any():
            complete &= postings.rows(postings.forms(word))
    return complete


def _pairs(postings: Postings, query: Query, rows: np.ndarray) -> np.ndarray:
    """(documents,): for `rows`, BM25 over the pairs of neighbours in the query that stand within WINDOW."""
    terms = postings.terms
    typed = [terms.word_ids.get(word, -1) for word in query.typed]
    columns = np.unique([x for x in typed if x >= 0]).astype(int)
    if len(columns) < 2:
        return np.zeros(len(postings))
    place = np.full(len(terms.lexicon), -1)
    place[columns] = np.arange(len(columns))
    pair_of = np.full((len(columns), len(columns)), -1)
    for number, (a, b) in enumerate(pairwise(typed)):
        if a != b and min(a, b) >= 0:
            pair_of[place[a], place[b]] = pair_of[place[b], place[a]] = number
    tokens = place[np.concatenate([terms.ids(x) for x in rows])]
    at = np.flatnonzero(tokens >= 0)
    tokens, docs = tokens[at], np.repeat(rows, terms.offsets[rows + 1] - terms.offsets[rows])[at]
    found = []
    for step in range(1, WINDOW + 1):
        pairs = pair_of[tokens[:-step], tokens[step:]]
        near = (pairs >= 0) & (at[step:] - at[:-step] <= WINDOW) & (docs[step:] == docs[:-step])
        found.append(np.stack([docs[step:][near], pairs[near]]))
    cells = np.hstack(found)
    counts = sp.csc_matrix((np.ones(cells.shape[1]), tuple(cells)), (len(postings), len(typed)))
    return bm25_cells(postings, counts) @ np.ones(len(typed))


def in_space(postings: Postings, query: Query, space: DocumentSpace) -> Scores:
    """The cosine with the query. LSI is linear, so there it can be shared out among the query's words."""
    if not isinstance(space, LsiSpace):
        point = space.transform(query.text)[0] if query.source is None else space.doc_directions[query.source]
        return Scores.of_meaning(space.doc_directions @ unit_rows(point), unit_rows(point))
    asked = space.weighting.apply(query.vector(postings)[:, : space.terms.n_words])
    pulls = asked.data[:, None] * space.word_vectors[asked.indices]
    length = np.linalg.norm(pulls.sum(0))
    pulls *= 1 / length if length > 1e-6 and (asked.data > 0).any() else 0
    total = space.doc_directions @ pulls.sum(0)
    words = [space.terms.lexicon[i] for i in asked.indices]
    return Scores(
        total, total > UNRELATED, words, lambda row: pulls @ space.doc_directions[row], direction=pulls.sum(0)
    )


def in_topic_space(postings: Postings, query: Query, model: TopicModel) -> Scores:
    """The cosine between the query's mixture of topics and each document's."""
    asked = query.vector(postings).maximum(0)[:, : model.terms.n_words].astype(np.float32)
    if not asked.nnz:
        return Scores.of_meaning(np.zeros(len(postings)))
    mixture, docs = unit_rows(model.fold_in(asked)[0]), unit_rows(model.doc_topic)
    # Each topic's part in the cosine is shared among the query words by how much of the topic each brought.
    brought = model.topic_term[:, asked.indices] * mixture[:, None] + 1e-30
    brought *= asked.data / brought.sum(0)
    pulls = brought / brought.sum(1, keepdims=True) * mixture[:, None]
    total, words = docs @ mixture, [model.terms.lexicon[i] for i in asked.indices]
    return Scores(total, total > UNRELATED, words, lambda row: docs[row] @ pulls)
