import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import TfidfTransformer

import textviz as tv
from textviz import progress
from textviz.ingest.samples import SAMPLES
from textviz.models.svd import truncated_svd
from textviz.models.weighting import WEIGHTINGS, weigh


def test_nine_titles_give_the_known_values(nine):
    space = tv.lsi(nine, n_dims=3, weighting="count")
    assert space.singular_values == pytest.approx([3.91, 2.61, 2.00], abs=0.005)
    first = dict(zip(nine.vocabulary, space.word_vectors[:, 0], strict=True))
    assert [first[x] for x in ("book", "rich", "investing")] == pytest.approx([0.15, 0.36, 0.74], abs=0.005)
    assert space.doc_vectors[[1, 5], 0] == pytest.approx([0.22, 0.49], abs=0.005)


def test_the_nine_title_sample_gives_them_too():
    terms = tv.preprocess(tv.sample("nine_titles"), **SAMPLES["nine_titles"].text)
    assert tv.lsi(terms, 3, "count").singular_values == pytest.approx([3.91, 2.61, 2.00], abs=0.005)


def test_weightings(nine):
    peer = TfidfTransformer(sublinear_tf=True).fit_transform(nine.counts)
    assert weigh(nine.counts).toarray() == pytest.approx(peer.toarray(), abs=1e-6)
    counts = sp.csr_matrix([[2, 1], [2, 0], [0, 0]])
    spread_evenly = 1 - np.log(2) / np.log(4)
    expected = [[np.log(3) * spread_evenly, np.log(2)], [np.log(3) * spread_evenly, 0], [0, 0]]
    assert weigh(counts, "log-entropy", unit=False).toarray() == pytest.approx(np.array(expected))
    assert weigh(counts, "binary").toarray().tolist() == [[1, 1], [1, 0], [0, 0]]


def _random(rows, columns):
    return sp.random(rows, columns, 0.03, "csr", np.float32, rng=0)


@pytest.mark.parametrize(
    "matrix",
    [
        _random(500, 700),
        _random(700, 500),
        sp.vstack([_random(5, 600)] * 100),
        sp.block_diag([_random(300, 300) / 4, 2 * sp.eye(25), sp.eye(200)]),
        sp.vstack([_random(500, 600), 300 * np.ones((1, 600))]),
    ],
    ids=["wide", "tall", "low rank", "repeated values", "one huge document"],
)
def test_svd_is_exact(matrix):
    exact = np.linalg.svd(matrix.toarray().astype(float), compute_uv=False)[:30]
    values, vectors = truncated_svd(sp.csr_matrix(matrix, dtype=np.float32), 30)
    assert values == pytest.approx(exact[exact > 1e-4], rel=1e-3)
    assert vectors.T @ vectors == pytest.approx(np.eye(len(values)), abs=2e-3)


def test_svd_can_be_cancelled():
    def cancel(*_):
        raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        truncated_svd(_random(500, 700), 10)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_folding_in_and_rebuilding(nine, weighting):
    space = tv.lsi(nine, weighting=weighting)
    assert space.transform(nine.corpus.texts) == pytest.approx(space.doc_points, abs=1e-5)
    tables = space.matrices(space.n_dims)
    assert tables["rebuilt"].to_numpy() == pytest.approx(tables["X"].to_numpy(), abs=1e-5)
    error = ((space.matrices(2)["rebuilt"] - tables["X"]).to_numpy() ** 2).sum()
    assert error / space.total == pytest.approx(1 - space.scree().share[:2].sum(), abs=1e-5)


def test_too_many_dimensions_are_capped_with_a_note():
    space = tv.lsi(tv.Terms.from_tokens([["a", "b"], [], ["a", "b"], ["c"]]), 50)
    assert space.n_dims == 2
    assert "2 are used instead of 50" in str(space.notes[0])
    assert not space.doc_vectors[1].any()


def test_reordering_the_documents_does_not_mirror_the_map():
    random = np.random.default_rng(1)
    docs = [[f"w{k}" for k in random.zipf(1.3, 30) % 900] for _ in range(400)]
    order = random.permutation(400)
    first, second = (tv.lsi(tv.Terms.from_tokens(x), 6) for x in (docs, [docs[i] for i in order]))
    assert first.doc_vectors[order] == pytest.approx(second.doc_vectors, abs=5e-3)


def test_only_the_given_rows_shape_the_space(nine):
    space = tv.lsi(nine, 2, "count", rows=np.arange(5))
    assert space.singular_values == pytest.approx(np.linalg.svd(nine.counts[:5].toarray())[1][:2])
    assert len(space.doc_vectors) == 9


def test_a_dimension_has_two_ends(nine):
    space = tv.lsi(nine, 3, "count")
    (high, high_docs), (low, low_docs) = space.end(1, 1, 2), space.end(1, -1, 2)
    assert (list(high.word), list(high_docs.doc)) == (["rich", "dads"], [5, 8])
    assert (list(low.word), list(low_docs.doc)) == (["stock", "market"], [2, 0])


@pytest.mark.parametrize("options", [{"n_dims": 0}, {"weighting": "bm25"}])
def test_bad_settings_are_refused(nine, options):
    with pytest.raises(tv.TextvizError):
        tv.lsi(nine, **options)
