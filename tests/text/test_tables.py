"""Frequencies, keywords, suggestions, the class views, the cloud and the downloads."""

import io
import random
import zipfile
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import mmread

import textviz as tv
from textviz.analysis.words.frequency import removed_totals, small_matrix, token_table, weight_table
from textviz.analysis.words.keywords import METHODS, distinctive_words, textrank
from textviz.export.matrices import matrix_zip, tokens_csv
from textviz.plots.words import HEIGHT, WIDTH, chips, layout, word_cloud


@pytest.fixture
def fruit(prepare):
    return prepare("The apple, apple and pear 7", "pear plum 猫", "", labels=["a", "b", "b"])


def test_frequencies(fruit):
    assert tv.frequency_table(fruit).values.tolist() == [
        ["apple", 2, 1, 1 / 3],
        ["pear", 2, 2, 2 / 3],
        ["plum", 1, 1, 1 / 3],
    ]
    assert tv.frequency_table(fruit, "b").values.tolist() == [["pear", 1, 1, 0.5], ["plum", 1, 1, 0.5]]


def test_every_word_is_kept_or_reported(fruit):
    removed = tv.removed_words(fruit)
    assert dict(removed[["word", "reason"]].values) == {
        "the": "stopped",
        "and": "stopped",
        "7": "number",
        "猫": "short",
    }
    assert removed_totals(fruit, removed)["count"].sum() == 9


def test_steps(prepare):
    table = token_table(prepare("學生的 Books, a@b.org"), 0)
    assert table[["written", "word", "pos_tag", "reason"]].values.tolist() == [
        ["學生", "学生", "n", "kept"],
        ["的", "的", "uj", "stopped"],
        ["Books", "book", "", "kept"],
        [",", "", "", "symbol"],
        ["a@b.org", "", "", "address"],
    ]


def test_weights_and_matrix(fruit):
    tfidf = np.array([(1 + np.log(2)) * (1 + np.log(4 / 2)), 1 + np.log(4 / 3)])
    tfidf /= np.linalg.norm(tfidf)
    assert weight_table(fruit, 0)["tfidf"].to_numpy() == pytest.approx(tfidf)
    assert small_matrix(fruit, "tfidf")["#1"].to_numpy() == pytest.approx([*tfidf, 0])
    assert small_matrix(fruit).values.tolist() == [["apple", 2, 0, 0], ["pear", 1, 1, 0], ["plum", 0, 1, 0]]
    assert small_matrix(fruit, "binary")["#1"].tolist() == [1, 1, 0]


def test_textrank_is_pagerank():
    terms = tv.preprocess(tv.sample("sotu").take(range(40)))
    groups = [np.array([3]), np.array([5, 6, 9])]
    for rows, ranks in zip(groups, textrank(terms, groups).toarray(), strict=True):
        docs = [terms.tokens(row) for row in rows]
        near = Counter(
            frozenset((a, b)) for x in docs for i, a in enumerate(x) for b in x[i + 1 : i + 5] if a != b
        )
        expected = nx.pagerank(nx.Graph([(*pair, {"weight": n}) for pair, n in near.items()]), tol=1e-9)
        found = {word: ranks[terms.word_ids[word]] / ranks.sum() for word in expected}
        assert found == pytest.approx(expected, rel=1e-2)


@pytest.mark.parametrize("method", METHODS)
def test_keywords(prepare, method):
    terms = prepare("apple red apple sweet apple tree big apple", "pear", "", labels=["a", "b", "c"])
    assert tv.keywords(terms, method, 1)["keywords"].tolist() == [["apple"], ["pear"], []]
    assert tv.label_keywords(terms, method, 1)["keywords"].tolist() == [["apple"], ["pear"], []]


def test_distinctive_words(prepare):
    terms = prepare("fruit apple", "fruit apple red", "fruit pear", "fruit plum red")
    assert distinctive_words(terms, [0, 1], 1) == distinctive_words(terms, np.arange(4) < 2, 1) == ["apple"]
    assert distinctive_words(terms, range(4), 1) == ["fruit"]
    assert distinctive_words(terms, []) == []


def test_suggestions_are_found_and_can_be_accepted(prepare):
    draw, planted = random.Random(0), ["machine learning", "区块链", "support vector method"]
    docs = [
        " ".join(
            draw.sample([f"kind{i % 3}x{j}" for j in range(25)], 8) + [planted[i % 3]] + ["today"] * (i % 2)
        ).replace(" today", ", today")
        for i in range(120)
    ]
    terms = prepare(*docs)
    assert set(tv.suggest_phrases(terms)["word"][:3]) == set(planted)
    assert tv.suggest_stop_words(terms)["word"].isin(["today"]).any()
    accepted = prepare(*docs, user_words=planted)
    assert set(planted) <= set(accepted.vocabulary) - set(tv.suggest_phrases(accepted)["word"])


@pytest.mark.parametrize("docs", [["apple"], ["苹果", ""], ["red apple"] * 5])
def test_tiny_corpora(prepare, docs):
    terms = prepare(*docs)
    assert (
        len(tv.suggest_stop_words(terms))
        == len(tv.boilerplate_table(terms))
        == len(tv.label_keywords(terms))
        == 0
    )
    assert set(tv.suggest_phrases(terms)["word"]) <= {"red apple"}
    assert len(tv.keywords(terms, "textrank")) == len(docs)
    assert len(word_cloud(tv.frequency_table(terms)).layout.annotations) == terms.n_words


def test_cloud_words_do_not_overlap():
    places = layout([f"{'词' * (i % 4)}word{i}" for i in range(100)], 1000 / np.arange(1, 101))
    assert len(places) > 60 and places["size"].is_monotonic_decreasing
    assert (places.x.abs() + places.half_width <= WIDTH / 2).all()
    assert (places.y.abs() + places.half_height <= HEIGHT / 2).all()
    for a, b in combinations(places.itertuples(), 2):
        assert (
            abs(a.x - b.x) >= a.half_width + b.half_width or abs(a.y - b.y) >= a.half_height + b.half_height
        )


def test_users_text_stays_text():
    terms = tv.Terms.from_tokens([["=1+1", "<img onerror=x>"]], labels=["=cmd"])
    assert "<img" not in str(word_cloud(tv.frequency_table(terms)).to_dict())
    assert "<img" not in chips(["<img onerror=x>"], ["<img>"], [True])
    assert tokens_csv(terms).decode("utf-8-sig").splitlines()[1] == "1,'=cmd,'=1+1 <img_onerror=x>"


def test_the_matrix_reads_back(fruit):
    with zipfile.ZipFile(io.BytesIO(matrix_zip(fruit))) as archive:
        assert mmread(io.BytesIO(archive.read("matrix.mtx"))).toarray().tolist() == [
            [2, 1, 0],
            [0, 1, 1],
            [0, 0, 0],
        ]
        assert pd.read_csv(archive.open("words.csv"))["word"].tolist() == ["apple", "pear", "plum"]
        assert pd.read_csv(archive.open("documents.csv"))["labels"].tolist() == ["a", "b", "b"]
