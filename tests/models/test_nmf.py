import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.decomposition import non_negative_factorization

from textviz.models.engine import nmf
from textviz.models.engine.kernel import SparseCounts


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("k", [3, 20])
def test_it_takes_scikit_learns_steps(k, monkeypatch):
    monkeypatch.setattr(nmf, "PASSES", 8)
    rng = np.random.default_rng(0)
    weights = sp.random(2500, 90, 0.1, "csr", np.float32, rng)
    doc, word = (rng.random((n, k), np.float32) / k for n in weights.shape)
    ours = nmf.factorise(SparseCounts(weights), doc, word)
    theirs = non_negative_factorization(weights, doc, word.T.copy(), k, init="custom", max_iter=8, tol=0)[1]
    assert np.abs(ours.T - theirs).max() < 1e-3 * theirs.max()
