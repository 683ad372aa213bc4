"""PL-LDA (Zhang and Huo 2017): Labeled LDA whose vocabulary is the pairs of words that stand close."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.errors import TextvizError
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms
from textviz.wording import Note


@dataclass(frozen=True, eq=False, repr=False)
class PairModel:
    terms: Terms
    window: int
    names: list[str]  # the labels, largest first; or, from a topic model, its topics' numbers from "1"
    from_topics: bool  # whether label k is topic k of the given model
    members: sp.csr_matrix  # (labels, documents): 1 where the document has the label
    label_word: sp.csr_matrix  # (labels, vocabulary): Labeled LDA's p(word | label)
    label_pair: sp.csr_matrix  # (labels, pairs): p(pair | label)
    pairs: np.ndarray  # (pairs, 2): places in the vocabulary, the smaller first
    n_pair_kinds: int  # the size of the pair vocabulary, with the pairs too rare to be kept
    n_pair_tokens: int
    notes: tuple[Note, ...] = ()

    def documents(self, label: int) -> np.ndarray:
        return self.members[label].indices

    def top_words(self, label: int, n: int = 20) -> pd.DataFrame:
        """Columns: word, probability."""
        words, chances = _largest(self.label_word[label], n)
        return pd.DataFrame({"word": self._words(words), "probability": chances})

    def top_pairs(self, label: int, n: int = 100) -> pd.DataFrame:
        """Columns: word_a, word_b, probability."""
        pairs, chances = _largest(self.label_pair[label], n)
        a, b = map(self._words, self.pairs[pairs].T)
        return pd.DataFrame({"word_a": a, "word_b": b, "probability": chances})

    def _words(self, ids: np.ndarray) -> pd.Series:
        return pd.Series([self.terms.lexicon[i] for i in ids], dtype=str)


def _largest(row: sp.csr_matrix, n: int) -> tuple[np.ndarray, np.ndarray]:
    near = row.data >= (np.partition(row.data, -n)[-n] if 0 < n < row.nnz else 0)
    places, values = row.indices[near], row.data[near]
    order = np.lexsort((places, -values))[:n]
    return places[order], values[order].astype(float)


def pl_lda(
    terms: Terms, window: int = 5, *, model: TopicModel | None = None, min_label_size: int = 1
) -> PairModel:
    from textviz.models.engine.labelled import labelled_counts

    if model is None:
        groups = {x: rows for x, rows in terms.corpus.label_rows.items() if len(rows) >= min_label_size}
    else:
        groups = {
            str(k + 1): np.flatnonzero((model.leading == k) | (model.doc_topic[:, k] >= 0.2))
            for k in range(model.n_topics)
        }
    if not groups:
        raise TextvizError("models.no_labels")
    rows = np.concatenate(list(groups.values()))
    members = sp.csr_matrix(
        (np.ones(len(rows), np.float32), rows, np.cumsum([0, *map(len, groups.values())])),
        (len(groups), len(terms)),
    )
    doc = np.repeat(np.arange(len(terms)), np.diff(terms.offsets))
    ids, keys, owners = terms.token_ids.astype(np.int64), [], []
    for gap in range(1, window + 1):
        a, b = np.minimum(ids[:-gap], ids[gap:]), np.maximum(ids[:-gap], ids[gap:])
        kept = (doc[:-gap] == doc[gap:]) & (a != b) & (b < terms.n_words)
        keys.append((a * terms.n_words + b)[kept])
        owners.append(doc[gap:][kept])
    kinds, columns = np.unique(np.concatenate(keys), return_inverse=True)
    counts = sp.csr_matrix(
        (np.ones(len(columns), np.float32), (np.concatenate(owners), columns)), (len(terms), len(kinds))
    )

    def chances(counts: sp.csr_matrix) -> sp.csr_matrix:
        found = labelled_counts(counts, members.T.tocsr(), 0.1, 0.01)[0] if counts.nnz else members @ counts
        return (sp.diags(1 / np.maximum(np.asarray(found.sum(1)).ravel(), 1e-9)) @ found).tocsr()

    pairs = np.stack(np.divmod(kinds, terms.n_words), 1)
    return PairModel(
        terms,
        window,
        list(groups),
        model is not None,
        members,
        chances(terms.counts),
        chances(counts),
        pairs,
        len(kinds),
        len(columns),
    )
