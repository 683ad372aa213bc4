"""A label's or topic's network, and the study of its window.

Both follow Zhang and Huo 2017 (doi:10.13306/j.1672-3813.2017.01.008).
"""

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.network.graph import Network
from textviz.arrays import largest
from textviz.checks import require_type, require_whole
from textviz.models.pairs import LONGEST_WINDOW, PairModel, count_pairs, pl_lda
from textviz.models.settings import N_PAIRS, N_WORDS
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms

SIDES = ("first", "both", "second")
_FEWEST_PAIRS = 10
_SAMPLE, _REACH = 200_000, 3  # tokens read, and how far apart, to see which word of a pair comes first
_STUDY_COLUMNS = ["window", "label", "label_title", "pair_overlap", "word_coverage", "pair_kinds"]


def topic_titles(model: TopicModel) -> dict[int, str]:
    """The titles of the topics that are shown."""
    names = model.titles
    return {topic: names[topic] for topic in model.shown}


def titles(pairs: PairModel, of_topics: dict[int, str] | None = None) -> dict[int, str]:
    """The labels by their place in `pairs`; or `of_topics`, where it was fitted on topics."""
    return dict(enumerate(pairs.names)) if of_topics is None else of_topics


def leading_pairs(pairs: PairModel, label: int, n: int) -> pd.DataFrame:
    """The top `n` pairs. Where they end in a tie that runs on for as many again, the tied ones are left out:
    in a small corpus these are the pairs seen once, and any choice among them would be arbitrary."""
    top = pairs.top_pairs(label, 2 * n)
    if len(top) < 2 * n or not n:
        return top.head(n)
    clear = top[top["probability"] > top["probability"].iloc[-1] * (1 + 1e-4)]
    return (clear if len(clear) >= _FEWEST_PAIRS else top).head(n)


def topic_network(pairs: PairModel, label: int, *, n_words: int = N_WORDS, n_pairs: int = N_PAIRS) -> Network:
    """Labeled LDA's top words and the words of PL-LDA's top pairs, with those pairs as the edges.

    pairs    a PairModel
    label    a place in `pairs.names`
    n_words  how many top words
    n_pairs  how many top pairs
    """
    require_type("pairs", pairs, PairModel)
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


def compare_networks(pairs: PairModel, first: int, second: int, *, n_pairs: int = 40) -> Network:
    """Two labels' top pairs as one network.

    An edge's `side` says whose top pair it is: "first", "second" or "both". `count_first` and `count_second`
    say how often it occurs in each one's documents.

    pairs          a PairModel
    first, second  places in `pairs.names`
    n_pairs        how many top pairs of each
    """
    require_type("pairs", pairs, PairModel)
    tops = [
        leading_pairs(pairs, label, n_pairs).rename(columns={"probability": name})
        for label, name in ((first, "in_first"), (second, "in_second"))
    ]
    edges = tops[0].merge(tops[1], how="outer", on=["word_a", "word_b"])
    edges["side"] = np.select(
        [edges["in_second"].isna(), edges["in_first"].isna()], ["first", "second"], "both"
    )
    edges["probability"] = edges[["in_first", "in_second"]].max(axis=1)
    edges = edges.sort_values("probability", ascending=False, kind="stable")
    ends = np.sort(edges[["word_a", "word_b"]].map(pairs.terms.word_ids.get).to_numpy(int))
    for label, name in ((first, "count_first"), (second, "count_second")):
        met, counts = count_pairs(pairs.terms.take(pairs.documents(label)), pairs.window, np.unique(ends))
        count_of = dict(zip(map(tuple, met.tolist()), counts.tolist(), strict=True))
        edges[name] = [count_of.get((a, b), 0) for a, b in ends.tolist()]
    rows = np.union1d(pairs.documents(first), pairs.documents(second))
    return Network.of(pairs.top_words(first, 1).iloc[:0], in_reading_order(edges, pairs.terms, rows))


def node_sides(network: Network) -> np.ndarray:
    """(nodes,) of a comparison: places in SIDES; "both" for a word in pairs of each label."""
    held = np.zeros((2, len(network.nodes)), int)
    for side, name in enumerate(("in_first", "in_second")):
        held[side, network.ends[network.edges[name].notna().to_numpy()]] = 1
    return 1 + held[1] - held[0]


def in_reading_order(edges: pd.DataFrame, terms: Terms, rows: np.ndarray) -> pd.DataFrame:
    """With word_a the word that usually comes first, judged by an even sample of the documents `rows`.

    Pairs are unordered, but "landing gear" reads better than "gear landing".
    """
    if not len(edges) or not len(rows):
        return edges
    words = edges[["word_a", "word_b"]].to_numpy()
    ids, ends = np.unique([terms.word_ids[word] for word in words.ravel()], return_inverse=True)
    n_tokens = (terms.offsets[rows + 1] - terms.offsets[rows]).sum()
    rows = rows[:: max(1 + n_tokens // _SAMPLE, 1 + len(rows) // 3_000)]
    # Words of no pair, and the breaks between documents, all take the last place.
    n, padding = len(ids) + 1, np.full(_REACH, -1)
    places = np.full(len(terms.lexicon) + 1, n - 1)
    places[ids] = np.arange(n - 1)
    docs = (terms.ids(row)[:_SAMPLE] for row in rows)
    tokens = places[np.concatenate([part for doc in docs for part in (doc, padding)])]
    follows = np.zeros(n * n)
    for gap in range(1, _REACH + 1):
        follows += np.bincount(tokens[:-gap] * n + tokens[gap:], minlength=n * n) / gap**2
    a, b = ends.reshape(-1, 2).T
    turned = np.where((follows[b * n + a] > follows[a * n + b])[:, None], words[:, ::-1], words)
    return edges.assign(word_a=turned[:, 0], word_b=turned[:, 1])


def window_study(
    terms: Terms,
    *,
    widest: int = 10,
    n_words: int = N_WORDS,
    n_pairs: int = N_PAIRS,
    model: TopicModel | None = None,
    min_label_size: int = 1,
) -> pd.DataFrame:
    """Fits PL-LDA with each window from 1 to `widest`.

    `terms`, `model` and `min_label_size` are those of `pl_lda`; `n_words` and `n_pairs`, of `topic_network`.
    There is a row for each window and label (its place in a PairModel's names), with its label_title and:

    pair_overlap: the share of its top pairs that were top pairs in a window one narrower;
    word_coverage: the share of its top words that occur in its top pairs;
    pair_kinds: the size of the pair vocabulary, which all labels share.
    """
    require_whole("widest", widest, 1, LONGEST_WINDOW)
    rows, before = [], dict[int, set[tuple[str, str]]]()
    for window in range(1, widest + 1):
        # A fit's time grows with its window.
        with progress.part(((window - 1) / widest) ** 2, (window / widest) ** 2):
            pairs = pl_lda(terms, window, model=model, min_label_size=min_label_size)
        for label, title in enumerate(model.titles if model else pairs.names):
            table = pairs.top_pairs(label, n_pairs)
            top = set(zip(table["word_a"], table["word_b"], strict=True))
            overlap = len(top & before[label]) / len(top) if top and label in before else np.nan
            covered = pairs.top_words(label, n_words)["word"].isin({word for pair in top for word in pair})
            rows.append((window, label, title, overlap, covered.mean(), pairs.n_pair_kinds))
            before[label] = top
        study = pd.DataFrame(rows, columns=_STUDY_COLUMNS)
        progress.report((window / widest) ** 2, study)
    return study


def by_window(study: pd.DataFrame) -> pd.DataFrame:
    """The study's means over its labels."""
    means = {"pair_overlap": "mean", "word_coverage": "mean", "pair_kinds": "first"}
    return study.groupby("window", as_index=False).agg(means)
