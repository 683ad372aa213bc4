"""A label's or topic's network, after Zhang and Huo 2017 (doi:10.13306/j.1672-3813.2017.01.008)."""

import numpy as np
import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.sizes import N_PAIRS, N_WORDS
from textviz.analysis.network.word_order import in_reading_order
from textviz.arrays import largest
from textviz.models.pairs import PairModel
from textviz.models.topic_model import TopicModel

SIDES = ("first", "both", "second")
_FEWEST_PAIRS = 10


def titles(pairs: PairModel, model: TopicModel | None = None) -> dict[int, str]:
    """The labels by their place in `pairs`; or, given the model that it was fitted on, the shown topics."""
    if model is None:
        return dict(enumerate(pairs.names))
    names = model.titles
    return {topic: names[topic] for topic in model.shown}


def leading_pairs(pairs: PairModel, label: int, n: int) -> pd.DataFrame:
    """The top `n` pairs. Where they end in a tie that runs on for as many again, the tied ones are left out:
    in a small corpus these are the pairs seen once, and any choice among them would be arbitrary."""
    top = pairs.top_pairs(label, 2 * n)
    if len(top) < 2 * n or not n:
        return top.head(n)
    clear = top[top["probability"] > top["probability"].iloc[-1] * (1 + 1e-4)]
    return (clear if len(clear) >= _FEWEST_PAIRS else top).head(n)


def topic_network(pairs: PairModel, label: int, *, n_words: int = N_WORDS, n_pairs: int = N_PAIRS) -> Network:
    """Labeled LDA's top words and the words of PL-LDA's top pairs, with those pairs as the edges."""
    edges = in_reading_order(leading_pairs(pairs, label, n_pairs), pairs.terms, pairs.documents(label))
    return Network.of(pairs.top_words(label, n_words), edges)


def neighbourhood(
    pairs: PairModel, label: int, word: str, *, n_words: int = N_WORDS, n_neighbours: int = 30
) -> Network:
    """A word and its likeliest partners in a label, however far down the label's pairs they come."""
    row = pairs.label_pair[label]
    own = np.flatnonzero((pairs.pairs[row.indices] == pairs.terms.word_ids.get(word, -1)).any(1))
    kept = own[largest(row.data[own], n_neighbours)]
    a, b = ([pairs.terms.lexicon[i] for i in side] for side in pairs.pairs[row.indices[kept]].T)
    edges = pd.DataFrame({"word_a": a, "word_b": b, "probability": row.data[kept].astype(float)})
    top = pairs.top_words(label, n_words)
    top = top[top["word"].isin([word, *a, *b])]
    if word not in {*a, *b, *top["word"]}:
        top = pd.DataFrame({"word": [word], "probability": [np.nan]})
    return Network.of(top, in_reading_order(edges, pairs.terms, pairs.documents(label)))


def compare(pairs: PairModel, first: int, second: int, *, n_pairs: int = 40) -> Network:
    """Two labels' top pairs as one network. An edge's `side` says whose top pairs hold it: one of SIDES."""
    tops = [
        leading_pairs(pairs, label, n_pairs).rename(columns={"probability": name})
        for label, name in ((first, "in_first"), (second, "in_second"))
    ]
    edges = tops[0].merge(tops[1], how="outer", on=["word_a", "word_b"])
    side = edges["in_second"].notna().astype(int) + edges["in_first"].isna()
    edges["side"] = [SIDES[x] for x in side]
    edges["probability"] = edges[["in_first", "in_second"]].max(axis=1)
    edges = edges.sort_values("probability", ascending=False, kind="stable")
    rows = np.union1d(pairs.documents(first), pairs.documents(second))
    return Network.of(pairs.top_words(first, 1).iloc[:0], in_reading_order(edges, pairs.terms, rows))


def node_sides(network: Network) -> np.ndarray:
    """(nodes,) of a comparison: places in SIDES; "both" for a word in pairs of each label."""
    held = np.zeros((2, len(network.nodes)), int)
    for side, name in enumerate(("in_first", "in_second")):
        held[side, network.ends[network.edges[name].notna().to_numpy()]] = 1
    return 1 + held[1] - held[0]


def usual_source(n_labels: int) -> str:
    """What a network is drawn for, unless the user chooses."""
    return "labels" if n_labels > 1 else "topics"
