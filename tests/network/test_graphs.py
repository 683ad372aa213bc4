import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.analysis.network.cooccurrence import cooccurrences, pmi_network
from textviz.analysis.network.sentences import occurrences, sentence
from textviz.analysis.network.topic import (
    by_window,
    compare_networks,
    neighbourhood,
    node_sides,
    titles,
    topic_network,
    topic_titles,
    window_study,
)
from textviz.plots.network.picture import draw

DOCUMENTS = st.lists(st.lists(st.sampled_from("abcd"), max_size=12), min_size=1, max_size=6)


def terms_of(*texts, labels=None):
    return tv.Terms.from_tokens([text.split() for text in texts], labels=labels)


def pairs_in(table):
    return {frozenset(pair) for pair in zip(table["word_a"], table["word_b"], strict=True)}


def slow_pairs(doc, window):
    near = ((a, b) for i, a in enumerate(doc) for b in doc[i + 1 : i + 1 + window])
    return Counter(frozenset(pair) for pair in near)


def test_nodes_are_the_top_words_and_the_words_of_the_top_pairs(sotu):
    network, words, pairs = topic_network(sotu, 0), sotu.top_words(0, 20), sotu.top_pairs(0, 100)
    assert pairs_in(network.edges) == pairs_in(pairs)
    assert set(network.words) == {*words["word"], *pairs["word_a"], *pairs["word_b"]}
    pd.testing.assert_frame_equal(network.nodes.dropna(), words)


def test_a_top_word_without_a_pair_stands_alone():
    pairs = tv.pl_lda(terms_of("nose gear", "smoke", "smoke", labels=["x"] * 3))
    network = topic_network(pairs, 0)
    assert dict(zip(network.words, network.facets, strict=True)) == {"smoke": -1, "gear": 0, "nose": 0}


def test_pairs_read_in_their_usual_order():
    pairs = tv.pl_lda(terms_of("zulu alpha", "zulu alpha", "alpha zulu", "beta yankee", labels=["x"] * 4))
    edges = topic_network(pairs, 0).edges
    assert edges[["word_a", "word_b"]].to_numpy().tolist() == [["zulu", "alpha"], ["beta", "yankee"]]


def test_a_long_tail_of_tied_pairs_is_left_out():
    texts = [f"a{i} b{i}" for i in range(12)] * 2 + [f"c{i} d{i}" for i in range(50)]
    pairs = tv.pl_lda(terms_of(*texts, labels=["x"] * len(texts)))
    assert set(topic_network(pairs, 0, n_pairs=20).edges["word_a"]) == {f"a{i}" for i in range(12)}


def test_facets_are_the_planted_groups_with_the_heaviest_first():
    texts = ["a b c"] * 5 + ["x y z"] * 9 + ["c x"]
    network = topic_network(tv.pl_lda(terms_of(*texts, labels=["l"] * 15)), 0)
    assert [set(words) for words in network.facet_words()] == [set("xyz"), set("abc")]


def test_a_neighbourhood_reaches_below_the_top_pairs(hotline):
    label = hotline.names.index("供暖")
    drawn = topic_network(hotline, label).words
    word = next(x for x in hotline.top_words(label, 200)["word"] if x not in drawn)
    every = hotline.top_pairs(label, 10**6)
    own = every[(every["word_a"] == word) | (every["word_b"] == word)].head(5)
    network = neighbourhood(hotline, label, word, n_neighbours=5)
    assert len(own) and pairs_in(network.edges) == pairs_in(own)
    assert set(network.words) == {*own["word_a"], *own["word_b"]}
    assert neighbourhood(hotline, label, "unheard").words == ["unheard"]


def test_a_comparison_tells_shared_pairs_from_each_sides_own():
    terms = terms_of("a b", "a b", "a c", "a b", "x y", labels=["first"] * 3 + ["second"] * 2)
    network = compare_networks(tv.pl_lda(terms), 0, 1)
    rows = network.edges.set_index(["word_a", "word_b"])
    assert rows["side"].to_dict() == {("a", "b"): "both", ("a", "c"): "first", ("x", "y"): "second"}
    assert rows.loc[("a", "b"), ["in_first", "in_second"]].tolist() == pytest.approx([2 / 3, 1 / 2])
    assert dict(zip(network.words, node_sides(network), strict=True)) == {
        "a": 1,
        "b": 1,
        "c": 0,
        "x": 2,
        "y": 2,
    }


def test_topics_keep_their_numbers_and_names(hotline):
    model = tv.lda(hotline.terms, n_topics=3).with_topics([1], name="Heat").with_topics([0], hidden=True)
    assert titles(tv.pl_lda(hotline.terms, model=model), topic_titles(model)) == {
        1: "2. Heat",
        2: model.titles[2],
    }


@given(DOCUMENTS.filter(any), st.integers(1, 4))
def test_pmi_agrees_with_a_slow_count(docs, window):
    terms = tv.Terms.from_tokens(docs)
    counts = sum((slow_pairs(doc, window) for doc in docs), Counter())
    words = Counter(word for doc in docs for word in doc)
    table = cooccurrences(terms, np.arange(terms.n_words), window)
    assert pairs_in(table) == {pair for pair in counts if len(pair) == 2}
    for a, b, count, _, pmi in table.itertuples(index=False):
        by_chance = 2 * words[a] * words[b] / words.total() ** 2
        assert count == counts[frozenset((a, b))]
        assert pmi == pytest.approx(math.log2(count / counts.total() / by_chance), abs=1e-9)


def test_the_pmi_baseline_joins_only_top_words_that_attract_each_other(sotu):
    network = pmi_network(sotu.terms, sotu.top_words(0, 20))
    assert network.words == sotu.top_words(0, 20)["word"].tolist()
    every = cooccurrences(sotu.terms, np.array([sotu.terms.word_ids[x] for x in network.words]), 10)
    assert pairs_in(network.edges) == pairs_in(every[every["pmi"] > 0]) < pairs_in(every)


def test_the_corpus_network_finds_the_samples_phrases(hotline):
    for measure in ("count", "association"):
        network = tv.corpus_network(hotline.terms, n_words=300, n_pairs=30, measure=measure)
        assert {frozenset(("供热", "公司")), frozenset(("装修", "电钻"))} <= pairs_in(network.edges)
        assert network.edges[measure].is_monotonic_decreasing


@given(DOCUMENTS.filter(any), st.integers(1, 4))
def test_occurrences_stay_within_the_window_and_the_document(docs, window):
    found = occurrences(tv.Terms.from_tokens(docs), ("a", "b"), window=window)
    slow = {row: slow_pairs(doc, window)[frozenset("ab")] for row, doc in enumerate(docs)}
    assert dict(found.to_numpy().tolist()) == {row: count for row, count in slow.items() if count}


def test_occurrences_put_the_closest_first_and_keep_to_the_given_rows():
    terms = terms_of("a x b a x b", "a x x b", "b a", "a b")
    assert occurrences(terms, ("a", "b"), rows=np.array([1, 2]))["doc"].tolist() == [2, 1]
    assert occurrences(terms, ("a",)).iloc[0].tolist() == [0, 2]


@pytest.mark.parametrize(
    ("words", "across", "within"),
    [
        (("nose", "gear"), "We lowered the nose. Gear came next.", "The nose and main gear held."),
        (("暖气", "漏水"), "家里装了暖气。漏水以后找物业。", "暖气管道一直漏水。"),
    ],
)
def test_passages_within_one_sentence_come_first(words, across, within):
    texts = [across, within, across + " 1234 -" * 60 + "\n\n" + within]
    terms = tv.preprocess(tv.Corpus.from_texts(texts), drop_boilerplate=False, max_share=1.0)
    assert occurrences(terms, words)["doc"].tolist() == [2, 1, 0]
    assert within in sentence(terms, 2, words).text


def test_a_comparisons_tooltips_name_each_label(hotline):
    network = tv.compare_networks(hotline, 0, 1)
    lines = draw(network, sides=("Ours", "Theirs")).lines
    for line, edge in zip(lines, network.edges.itertuples(), strict=True):
        assert line.tip.endswith(f"Ours: Count {edge.count_first}\nTheirs: Count {edge.count_second}")


def test_a_sentence_is_where_the_pair_meets_as_written():
    text = "The gear was fine. " + "Clouds drifted past slowly. " * 30 + "Then the Nose GEARS failed."
    found = sentence(tv.preprocess(tv.Corpus.from_texts([text] * 2)), 0, ("gear", "nose"))
    assert [found.text[start:end] for start, end, _ in found.marks] == ["Nose", "GEARS"]


def test_every_edge_leads_to_a_sentence_with_both_its_words(hotline):
    for label in range(len(hotline.names)):
        for pair in topic_network(hotline, label, n_pairs=15).edges[["word_a", "word_b"]].to_numpy().tolist():
            row = occurrences(hotline.terms, pair, rows=hotline.documents(label))["doc"][0]
            found = sentence(hotline.terms, row, pair)
            assert {found.text[start:end] for start, end, _ in found.marks} == set(pair)


def test_the_window_study_on_a_known_case():
    study = by_window(window_study(terms_of("a b c d", "lone", labels=["x", "x"]), widest=4))
    assert study["pair_kinds"].tolist() == [3, 5, 6, 6]
    assert study["pair_overlap"].tolist() == pytest.approx([np.nan, 3 / 5, 5 / 6, 1], nan_ok=True)
    assert study["word_coverage"].tolist() == [0.8] * 4


def test_a_comparison_counts_each_pair_on_both_sides():
    terms = terms_of(*["a b"] * 3, "x y", *["x y"] * 4, *["a b"] * 2, labels=["first"] * 4 + ["second"] * 6)
    pairs = tv.pl_lda(terms)
    edges = compare_networks(pairs, pairs.names.index("first"), pairs.names.index("second"), n_pairs=1).edges
    found = edges[["word_a", "side", "count_first", "count_second"]].to_numpy().tolist()
    assert sorted(found) == [["a", "first", 3, 2], ["x", "second", 1, 4]]
