"""Each ranking against an example worked by hand, or against its definition on dense arrays."""

from math import log

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import poisson
from sklearn.feature_extraction.text import TfidfTransformer

import textviz as tv
from benchmarks.retrieval import mean_average_precisions
from textviz.analysis.search import METHODS
from textviz.arrays import unit_rows


def indexed(*docs):
    return tv.index(tv.Terms.from_tokens([doc.split() for doc in docs]))


def scores(index, query, method, **options):
    table = index.search(query, method, top=10_000, **options)
    return dict(zip(table.doc, table.score, strict=True))


@pytest.fixture(scope="module")
def four():
    return indexed("x x y", "x z", "y z z z", "w w w")


def test_the_known_cosine():
    a, b = unit_rows(np.array([[0.2, 0.4, 0.11, 0.06], [0.14, 0.21, 0.026, 0.34]]))
    assert a @ b == pytest.approx(0.6865, abs=1e-4)


def test_bm25(four):
    # x is in 2 of 4 documents, so its idf is log 2. The mean length is 3.
    expected = {0: log(2) * 2 / (2 + 1.2), 1: log(2) / (1 + 1.2 * (0.25 + 0.75 * 2 / 3))}
    assert scores(four, "x", "bm25") == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["cosine", "inner", "euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(
    "query", ["rich rich stock book", "value", "investing guide dummies dummies dummies"]
)
def test_vector_space(nine, measure, query):
    weigh = TfidfTransformer(sublinear_tf=True, norm=None if measure == "inner" else "l2").fit(nine.counts)
    docs, asked = weigh.transform(nine.counts).toarray(), weigh.transform(nine.count([query])).toarray()
    dense = products = docs @ asked[0]
    if measure not in ("cosine", "inner"):
        dense = 1 / (1 + cdist(docs, asked, measure.replace("manhattan", "cityblock"))[:, 0])
    expected = {row: dense[row] for row in np.flatnonzero(products)}
    assert scores(tv.index(nine), query, measure) == pytest.approx(expected, abs=1e-5)


def test_binary_independence(four):
    assert scores(four, "w", "binary") == pytest.approx({3: log(3.5 / 1.5)})
    # With document 0 relevant, x and the added y each have N=4, n=2, R=1, r=1.
    weight = log(1.5 * 2.5 / (0.5 * 1.5))
    assert scores(four, "x", "binary", relevant=[0]) == pytest.approx({0: 2 * weight, 1: weight, 2: weight})


def test_tree_dependence():
    # p and q go together, and r goes with q more than with p, so the tree is p - q - r.
    index = indexed("p q", "p q", "p q r", "q r", "r", "s", "s", "s")
    # Unmarked, a relevant document has each word with chance 1/2. The rest: (count + .5) / (total + 1).
    chances = {
        0: (3.5 / 9, 3.5 / 4, 2.5 / 5),  # p; q given p; no r given q
        2: (3.5 / 9, 3.5 / 4, 2.5 / 5),
        3: (5.5 / 9, 1.5 / 6, 2.5 / 5),
        4: (5.5 / 9, 4.5 / 6, 1.5 / 5),
    }
    expected = {row: sum(log(0.5 / x) for x in each) for row, each in chances.items()}
    found = scores(index, "p q r", "tree")
    assert {row: found[row] for row in expected} == pytest.approx(expected)


def test_tree_dependence_with_feedback():
    index = indexed("p q", "p q", "p", "q", "s", "s")
    relevant, others = (1.5 / 2) * (1.5 / 2), (2.5 / 6) * (1.5 / 3)  # p, then q given p
    assert scores(index, "p q", "tree", relevant=[0])[1] == pytest.approx(log(relevant / others))


def test_two_poisson_recovers_a_planted_mixture():
    counts = np.arange(25)
    sizes = np.round(20_000 * (0.2 * poisson.pmf(counts, 4) + 0.8 * poisson.pmf(counts, 0.5))).astype(int)
    docs = ["x " * count + "y" for count in np.repeat(counts, sizes)]
    found = indexed(*docs).search("x", "poisson", top=1)
    assert found.score[0] == pytest.approx(docs[-1].count("x") * log(4 / 0.5), rel=0.01)


def test_two_poisson_where_no_mixture_fits(four):
    assert scores(four, "y", "poisson") == pytest.approx({0: log(2), 2: log(2)})


def test_lsi_finds_a_document_that_shares_no_word(nine):
    index = tv.index(nine, tv.lsi(nine, 2, "count"))
    u, s, vt = np.linalg.svd(nine.counts.T.toarray())
    cosines = 1 - cdist(vt[:2].T * s[:2], u[[nine.word_ids["dads"]], :2], "cosine")[:, 0]
    found = scores(index, "dads", "lsi")
    assert found == pytest.approx({row: x for row, x in enumerate(cosines) if x > 0}, abs=1e-5)
    ranking = index.rank("dads", "lsi")
    assert 6 in ranking.best(3) and not ranking.holds_a_word[6]
    assert {"real", "estate"} <= set(ranking.marked(6))


def test_topic_space(planted):
    model = tv.lda(planted.terms, 3)
    cosines = 1 - cdist(model.doc_topic, model.transform(["b1 b2"]), "cosine")[:, 0]
    found = planted.search("b1 b2", "topics", top=100, model=model)
    assert found.score.to_numpy() == pytest.approx(cosines[found.doc], abs=1e-5)
    assert set(found.doc % 3) == {1}


def test_the_default_on_a_worked_example():
    # One hit, whose LSI cosine with the query and with itself is 1: 0.5 + 0.125 + 0.375.
    assert scores(indexed("x", "y", "z"), "x", None) == pytest.approx({0: 1})


def test_the_default_puts_the_word_first_and_then_its_subject(planted):
    rows = planted.search("a7", top=100).doc.to_numpy()
    holders = [row for row in range(300) if "a7" in planted.terms.tokens(row)]
    assert set(rows[: len(holders)]) == set(holders)
    assert set(rows % 3) == {0}


def test_the_default_prefers_words_that_stand_together():
    index = indexed("x a b c d e y", "a b c d e x y", "z")
    assert list(index.search("x y").doc) == [1, 0]


@pytest.mark.parametrize("method", METHODS)
def test_the_parts_add_up_to_the_score(planted, method):
    ranking = planted.rank("a1 a2 a2 b3", method, relevant=[0], not_relevant=[1])
    table = ranking.table(5)
    assert [ranking.why(row).part.sum() for row in table.doc] == pytest.approx(list(table.score), rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("docs", [["x y"], ["x y", "x y"], ["x", "", "y z", "x z", "z"]])
def test_tiny_corpora(docs, method):
    found = indexed(*docs).search("x", method)
    assert 0 in set(found.doc) and np.isfinite(found.score).all()
    assert all(docs[row] for row in found.doc)


@pytest.mark.parametrize(("name", "gain"), [("med", 1.1), ("cranfield", 1.1), ("cmrc2018", 0.995)])
def test_the_default_is_ahead_of_bm25_on_real_collections(shared, name, gain):
    found = mean_average_precisions(shared / "corpora" / "retrieval" / name, ("blend", "bm25"))
    assert found["blend"] >= gain * found["bm25"] > 0.3
