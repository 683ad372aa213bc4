"""Co-word analysis (Callon et al. 1983) of a keyword column or of the text's words."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.analysis.network.cooccurrence import cooccurrences, pair_table
from textviz.analysis.network.graph import Network, facet_letter
from textviz.analysis.network.keywords import keyword_matrix
from textviz.analysis.network.topic import in_reading_order
from textviz.arrays import largest
from textviz.checks import require_among, require_type, require_whole
from textviz.ingest.corpus import Corpus
from textviz.ingest.origin import column_title
from textviz.models.pairs import LONGEST_WINDOW
from textviz.models.settings import WINDOW
from textviz.text.preprocess import preprocess
from textviz.text.settings import TextSettings
from textviz.text.terms import Terms
from textviz.wording import Note, note, say

MEASURES = ("count", "strength", "association")
MOST_WORDS = 5000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Coword(Network):
    """The Network of the most frequent keywords or words.

    nodes    word, probability, count, links, degree, betweenness, closeness and community (-1 for none)
    edges    word_a, word_b, count, strength (the count over what chance gives), pmi and association
    pairs    as `edges`, but all the pairs among the nodes, also those that were too weak to be edges
    column   where the keywords are from; None for the text's words
    window   how near two words must stand; None where it is enough to share a document
    holders  (documents, nodes): which documents have each node

    The centralities are NetworkX's, without weights, of these nodes and edges: the network that is drawn.
    """

    pairs: pd.DataFrame
    column: str | None
    window: int | None
    holders: sp.csc_matrix = field(compare=False)
    notes: tuple[Note, ...] = ()

    @property
    def title(self) -> str:
        """What its picture and files are called."""
        if not self.column:
            return say("network.whole")
        return say("network.coword_of", column=column_title(self.column))

    @property
    def scope(self) -> Note:
        """Says which network the centralities are of."""
        key = "network.scope_all" if len(self.edges) == len(self.pairs) else "network.scope_strongest"
        return note(key, words=len(self.nodes), edges=len(self.edges), pairs=len(self.pairs))

    def centralities(self) -> pd.DataFrame:
        """`nodes` for a person to read, with communities as the picture's letters."""
        letters = [facet_letter(x) for x in self.nodes["community"].tolist()]
        return self.nodes.drop(columns="probability").assign(community=letters)

    def matrix(self, measure: str = "count") -> pd.DataFrame:
        """The `measure` of all `pairs`, word by word. Among counts, the diagonal has each word's own."""
        require_among("measure", measure, MEASURES)
        words = pd.Index(self.words)
        a, b = (words.get_indexer(pd.Index(self.pairs[side])) for side in ("word_a", "word_b"))
        values = np.diag(self.nodes["count"]) if measure == "count" else np.zeros((len(words), len(words)))
        values[a, b] = values[b, a] = self.pairs[measure]
        return pd.DataFrame(values, words, words)

    def rows(self, words: str | tuple[str, ...] | list[str]) -> np.ndarray:
        """The row numbers of the documents that have all of `words`, which are nodes."""
        words = [words] if isinstance(words, str) else words
        for word in words:
            require_among("words", word, self.words)
        held = self.holders[:, [self.words.index(word) for word in words]]
        return np.flatnonzero(held.getnnz(axis=1) == len(words))


def coword_network(
    source: Corpus | Terms,
    column: str | None = None,
    *,
    n_words: int = 50,
    n_pairs: int | None = 150,
    measure: str | None = None,
    window: int | None = WINDOW,
) -> Coword:
    """The network of the most frequent keywords or words, with their centralities. It needs no topics.

    source   a Corpus; or its Terms, whose stop words and synonyms then apply to keywords too
    column   the column of keywords, joined by the documents that list both; None for the text's words
    n_words  how many of the most frequent are nodes
    n_pairs  how many of their strongest pairs are edges; None for all
    measure  ranks and weighs the pairs: "count", "strength" (association strength), or "association" (count
             times PMI). By default it is the first for keywords, and the last for the text's words.
    window   for the text's words: how far apart two may stand; None joins those of one document
    """
    require_type("source", source, Corpus, Terms)
    require_whole("n_words", n_words, 1, MOST_WORDS)
    for name, value, most in (("n_pairs", n_pairs, np.inf), ("window", window, LONGEST_WINDOW)):
        if value is not None:
            require_whole(name, value, 1, most)
    measure = measure or ("count" if column else "association")
    require_among("measure", measure, MEASURES)
    notes: tuple[Note, ...] = ()
    if column:
        window = None
        corpus, lists = (
            (source.corpus, source.settings) if isinstance(source, Terms) else (source, TextSettings())
        )
        words, holders, notes = keyword_matrix(corpus, column, lists)
        top, pairs, holders = _in_documents(words, holders, n_words)
    else:
        terms = source if isinstance(source, Terms) else preprocess(source)
        if window is None:
            top, pairs, holders = _in_documents(terms.vocabulary, terms.counts.sign(), n_words)
        else:
            top, pairs, holders = _in_windows(terms, window, n_words)
    pairs["association"] = pairs["count"] * pairs["pmi"]
    order = list(dict.fromkeys([measure, "count", "strength"]))
    pairs = pairs.sort_values(order, ascending=False, kind="stable", ignore_index=True)
    drawn = Network(top, pairs[pairs[measure] > 0].iloc[:n_pairs], measure)
    nodes = top.assign(**_centralities(drawn), community=drawn.facets)
    return Coword(
        nodes,
        drawn.edges,
        measure,
        pairs=pairs,
        column=column or None,
        window=window,
        holders=holders,
        notes=notes,
    )


corpus_network = coword_network  # its name in the first release, for the text's words


def _in_documents(
    words: list[str], held: sp.csr_matrix, n_words: int
) -> tuple[pd.DataFrame, pd.DataFrame, sp.csc_matrix]:
    """The nodes, their pairs, and the nodes' columns of `held`, which is (documents, words) of 0 and 1."""
    counts, n_documents = held.getnnz(axis=0), np.count_nonzero(held.getnnz(axis=1))
    # Of equally frequent words, those are taken that meet the others most often.
    frequent = counts >= counts[largest(counts, n_words)].min()
    meetings = held.T @ (held @ frequent) - counts
    top = np.lexsort([-meetings, -counts])[:n_words]
    names, counts, holders = [words[i] for i in top], counts[top].astype(np.int64), held[:, top].tocsc()
    both = sp.triu(holders.T @ holders, 1, "csr").sorted_indices().tocoo()
    expected = counts[both.row] * counts[both.col] / n_documents
    nodes = pd.DataFrame({"word": names, "probability": counts / n_documents, "count": counts})
    return nodes, pair_table(names, np.column_stack([both.row, both.col]), both.data, expected), holders


def _in_windows(terms: Terms, window: int, n_words: int) -> tuple[pd.DataFrame, pd.DataFrame, sp.csc_matrix]:
    top = largest(terms.frequencies, n_words)
    names, counts = [terms.lexicon[i] for i in top], terms.frequencies[top]
    nodes = pd.DataFrame({"word": names, "probability": counts / len(terms.token_ids), "count": counts})
    pairs = in_reading_order(cooccurrences(terms, top, window), terms, np.arange(len(terms)))
    return nodes, pairs, terms.counts[:, top].tocsc()


def _centralities(network: Network) -> dict[str, list[float]]:
    import networkx as nx

    graph = nx.empty_graph(len(network.nodes))
    graph.add_edges_from(network.ends.tolist())
    measures = {
        "links": dict(graph.degree),
        "degree": nx.degree_centrality(graph),
        "betweenness": nx.betweenness_centrality(graph),
        "closeness": nx.closeness_centrality(graph),
    }
    return {name: [values[node] for node in graph] for name, values in measures.items()}
