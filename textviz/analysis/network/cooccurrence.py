"""Networks from counts over the whole corpus, by pointwise mutual information (Church and Hanks 1990)."""

import numpy as np
import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.topic import in_reading_order
from textviz.checks import require_among, require_type
from textviz.models.pairs import count_pairs
from textviz.models.settings import N_PAIRS, N_WORDS, WINDOW
from textviz.text.terms import Terms

PMI_WINDOW = 10
CANDIDATES = 300  # the corpus's network is drawn from this many of its most frequent words
MEASURES = ("association", "count")


def _word_shares(terms: Terms) -> np.ndarray:
    """Of all tokens, those outside the vocabulary too, since they also stand in a window."""
    return terms.frequencies / max(len(terms.token_ids), 1)


def cooccurrences(terms: Terms, words: np.ndarray, window: int) -> pd.DataFrame:
    """Columns word_a, word_b, count and pmi, for the pairs among `words`, which are places in the vocabulary.

    PMI is log2 of a pair's count over the count that it would have if the corpus's tokens were shuffled.
    """
    ends, counts = count_pairs(terms, window, words=words)
    lengths, shares = np.diff(terms.offsets), _word_shares(terms)
    n_places = sum(np.maximum(lengths - gap, 0).sum() for gap in range(1, window + 1))
    expected = 2 * shares[ends[:, 0]] * shares[ends[:, 1]] * n_places
    a, b = (pd.Series([terms.lexicon[i] for i in side], dtype=str) for side in ends.T)
    pmi = np.log2(counts / expected)
    return pd.DataFrame({"word_a": a, "word_b": b, "count": counts.astype(np.int64), "pmi": pmi})


def pmi_network(terms: Terms, top: pd.DataFrame) -> Network:
    """PL-LDA's baseline: a label's top words, joined where their PMI over the corpus is above 0.

    terms  the Terms of the documents
    top    a table of word and probability, from `PairModel.top_words`
    """
    require_type("terms", terms, Terms)
    require_type("top", top, pd.DataFrame)
    words = np.array([terms.word_ids[word] for word in top["word"]], np.int64)
    edges = cooccurrences(terms, words, PMI_WINDOW)
    edges = edges[edges["pmi"] > 0].sort_values("pmi", ascending=False, kind="stable")
    return Network.of(top, in_reading_order(edges, terms, np.arange(len(terms))), "pmi")


def corpus_network(
    terms: Terms,
    *,
    window: int = WINDOW,
    n_words: int = N_WORDS,
    n_pairs: int = N_PAIRS,
    measure: str = "association",
) -> Network:
    """The network of the strongest pairs of frequent words, which needs no labels or topics.

    terms    the Terms of the documents
    window   how far on either side a word finds its partners
    n_words  how many of the most frequent words are top words
    n_pairs  how many pairs are edges
    measure  ranks the pairs: "count", or "association", which is count times PMI
    """
    require_type("terms", terms, Terms)
    require_among("measure", measure, MEASURES)
    shares = _word_shares(terms)
    frequent = np.argsort(-shares, kind="stable")[:CANDIDATES]
    edges = cooccurrences(terms, frequent, window)
    edges["association"] = edges["count"] * edges["pmi"]
    edges = edges[edges[measure] > 0].sort_values(measure, ascending=False, kind="stable").head(n_pairs)
    top = frequent[:n_words]
    words = pd.DataFrame({"word": [terms.lexicon[i] for i in top], "probability": shares[top]})
    return Network.of(words, in_reading_order(edges, terms, np.arange(len(terms))), measure)
