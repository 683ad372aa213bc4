import unicodedata
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.cli import main

LISTS = [
    "Deep Learning; NLP",
    "deep learning;ＮＬＰ; 知识图谱",
    "Deep  Learning；知识图谱",
    "Deep Learning;DEEP LEARNING",
    "孤立",
    "",
]


def corpus_of(cells, **options):
    texts = [
        f"This is abstract number {n}. It goes on for a while.\n\nThen it has a second part."
        for n in range(len(cells))
    ]
    return tv.read(pd.DataFrame({"text": texts, "keywords": cells}), text="text", **options)


def assert_centralities_are_networkxs(network):
    graph = nx.from_pandas_edgelist(network.edges, "word_a", "word_b")
    graph.add_nodes_from(network.words)
    nodes = network.nodes.set_index("word")
    assert nodes["links"].to_dict() == dict(graph.degree)
    assert nodes["degree"].to_dict() == pytest.approx(nx.degree_centrality(graph))
    assert nodes["betweenness"].to_dict() == pytest.approx(nx.betweenness_centrality(graph))
    assert nodes["closeness"].to_dict() == pytest.approx(nx.closeness_centrality(graph))


@pytest.mark.parametrize("labels", ["keywords", []])
def test_a_known_case_in_which_case_and_width_do_not_count(labels):
    network = tv.coword_network(corpus_of(LISTS, labels=labels), "keywords")
    words = ["Deep Learning", "NLP", "知识图谱", "孤立"]
    assert network.words == words
    assert network.matrix().to_numpy().tolist() == [[4, 2, 2, 0], [2, 2, 1, 0], [2, 1, 2, 0], [0, 0, 0, 1]]
    assert network.matrix("strength").loc["NLP", "Deep Learning"] == 5 * 2 / (4 * 2)
    assert network.nodes["community"].tolist() == [0, 0, 0, -1]
    assert network.rows(("NLP", "知识图谱")).tolist() == [1]


def test_centralities_are_of_the_edges_and_the_matrix_has_all_pairs():
    network = tv.coword_network(corpus_of(LISTS), "keywords", n_pairs=2)
    assert network.nodes["betweenness"].tolist() == pytest.approx([1 / 3, 0, 0, 0])
    assert network.matrix().loc["NLP", "知识图谱"] == 1
    assert "strongest 2 of the 3 pairs" in str(network.scope)
    assert network.to_networkx().nodes["Deep Learning"]["betweenness"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "cell", ["乡村振兴;;共同富裕;;", "乡村振兴，共同富裕", "乡村振兴　共同富裕", "['乡村振兴', '共同富裕']"]
)
def test_keywords_are_parted_however_they_are_listed(cell):
    edges = tv.coword_network(corpus_of([cell, cell, "无"]), "keywords").edges
    assert edges[["word_a", "word_b", "count"]].to_numpy().tolist() == [["乡村振兴", "共同富裕", 2]]


def test_a_split_document_counts_once():
    whole = corpus_of(LISTS)
    pieces = tv.refine(whole, tv.Refinement(split="paragraph"))
    assert len(pieces) > len(whole)
    assert (
        tv.coword_network(pieces, "keywords").matrix().equals(tv.coword_network(whole, "keywords").matrix())
    )


def test_an_empty_or_missing_column_is_named():
    with pytest.raises(tv.TextvizError, match="lists no keywords"):
        tv.coword_network(corpus_of(["", ""]), "keywords")
    with pytest.raises(tv.TextvizError, match="tags"):
        tv.coword_network(corpus_of(LISTS), "tags")


def test_the_texts_words_meet_in_a_window_or_in_a_document(hotline):
    terms = hotline.terms
    assert_centralities_are_networkxs(tv.coword_network(terms))
    docs = [set(terms.tokens(row)) for row in range(len(terms))]
    network = tv.coword_network(terms, window=None, measure="strength")
    for x in network.edges.itertuples():
        assert (
            x.count
            == sum({x.word_a, x.word_b} <= doc for doc in docs)
            == len(network.rows([x.word_a, x.word_b]))
        )
    assert network.edges["strength"].is_monotonic_decreasing


@pytest.mark.parametrize("n_words", [50, 600])
def test_counts_and_centralities_of_real_abstracts(shared, n_words):
    path = shared / "corpora" / "zh_abstracts.jsonl.gz"
    network = tv.coword_network(tv.read(path), "keywords", n_words=n_words, n_pairs=None)

    def folded(words):
        return frozenset(unicodedata.normalize("NFKC", x).casefold().strip('"') for x in words)

    lists = [folded(x) & folded(network.words) for x in pd.read_json(path, lines=True)["keywords"]]
    slow = Counter(frozenset(pair) for words in lists for pair in combinations(words, 2))
    assert {folded((x.word_a, x.word_b)): x.count for x in network.edges.itertuples()} == slow
    assert_centralities_are_networkxs(network)


def test_hundreds_of_rare_keywords_give_one_network_on_the_command_line(tmp_path):
    cells = [f"common; group {n % 5}; rare {n}" for n in range(200)]
    corpus_of(cells).source_table().to_csv(tmp_path / "papers.csv", index=False)
    assert (
        main(
            [
                "network",
                str(tmp_path / "papers.csv"),
                "--labels",
                "keywords",
                "--words",
                "6",
                "--out",
                str(tmp_path),
            ]
        )
        == 0
    )
    assert len(list(tmp_path.glob("*.svg"))) == 1
    assert pd.read_csv(tmp_path / "words.csv")["betweenness"].tolist() == [1, 0, 0, 0, 0, 0]
    matrix = pd.read_csv(next(tmp_path.glob("*matrix-count.csv")), index_col=0)
    assert np.array_equal(matrix.loc["common"], [200, 40, 40, 40, 40, 40])


def counts_of(network):
    return dict(zip(network.words, network.nodes["count"], strict=True))


def test_the_spellings_of_a_keyword_are_one_and_the_lists_apply():
    corpus = corpus_of(
        [
            "smart city; big data; Internet of Things (IoT); AIDS",
            "smart city; big-data; IoT; aid; review",
            "Smart cities; big data; IoT; internet of things; urban computing",
            "SMART-CITIES; Stress (Psychology); stress",
        ]
    )
    counts = counts_of(tv.coword_network(corpus, "keywords"))
    assert [counts[x] for x in ("smart city", "big data", "IoT", "AIDS", "stress")] == [4, 3, 3, 1, 1]
    terms = tv.preprocess(corpus, stop_words=["Reviews"], synonyms={"urban computing": "big data"})
    assert counts.keys() - counts_of(tv.coword_network(terms, "keywords")) == {"review", "urban computing"}
    assert "text.unmatched" not in [note.key for note in terms.notes]


def test_translated_keywords_count_once():
    lists = ["图书馆;慕课;library;online course", "图书馆;5G;library;5G network", "open access;library"]
    network = tv.coword_network(corpus_of(lists), "keywords")
    assert counts_of(network) == {"图书馆": 2, "慕课": 1, "5G": 1, "open access": 1, "library": 1}
    assert "only the Chinese" in str(network.notes[0])


def test_a_made_label_is_no_keyword():
    corpus = corpus_of(["a1; b1", "a1; c1", "b1; c1"], labels="keywords")
    refinement = tv.Refinement(added_labels=[("lassoed", corpus.ids)], merged_labels={"a1": "merged"})
    network = tv.coword_network(tv.refine(corpus, refinement), "keywords")
    assert counts_of(network) == {"merged": 2, "b1": 2, "c1": 2}
