import numpy as np
import pytest

import textviz as tv
from textviz.models import calibration
from textviz.models.scoring import scored


def test_a_large_semantic_fit_is_calibrated_on_documents_that_are_not_their_own_neighbours(monkeypatch):
    monkeypatch.setattr(calibration, "_MOST_REFITTED", 100)
    fit, known = tv.semantic(tv.preprocess(tv.sample("hotline")), 5).fit, []
    monkeypatch.setattr(
        calibration, "scored", lambda x, counts: known.append(x.doc_topic.any(1).sum()) or scored(x, counts)
    )
    assert len(calibration.calibrated(fit).factors) == 5
    assert known == [fit.terms.filled.sum() - fit.terms.filled.sum() // 10]


@pytest.mark.parametrize("method", ["lda", "plsa", "nmf", "semantic"])
def test_added_documents_count_as_fitted_ones_do_in_every_topic(method):
    texts = np.random.default_rng(0).permutation(tv.sample("sotu").texts).tolist()
    project = tv.Project(tv.Corpus.from_texts(texts[:600]), topics={"method": method, "n_topics": 12})
    fitted, grown = project.model, project.add(tv.Corpus.from_texts(texts[600:])).model
    np.testing.assert_array_equal(grown.doc_topic[:600], fitted.doc_topic)
    assert grown.clear[600:].mean() == pytest.approx(fitted.clear.mean(), abs=0.06)
    for measure in (grown.members, grown.doc_topic):
        errors = measure.std(0) * np.sqrt(1 / 600 + 1 / len(texts[600:]))
        assert np.abs((measure[600:].mean(0) - measure[:600].mean(0)) / errors).max() < 3.3


@pytest.mark.parametrize(
    "settings", [{"method": "labeled_lda"}, {"method": "hdp"}, {"method": "lda", "inference": "gibbs"}]
)
def test_the_other_methods_are_calibrated_too(settings):
    table = tv.sample("hotline").table().sample(frac=1, random_state=0)
    later = tv.Project(tv.read(table[:180], labels="labels"), topics=settings).add(table[180:])
    assert len(later.model.calibration.factors) == later.model.n_topics
    assert not tv.whats_new(later).changes["changed"].any()
