import pickle

import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import textviz as tv


@pytest.fixture(scope="module")
def frame():
    corpus = tv.sample("hotline")
    return pd.DataFrame({"text": corpus.texts, "label": [labels[0] for labels in corpus.labels]})


def test_a_grid_search_finds_that_more_topics_tell_more_labels_apart(frame):
    pipeline = make_pipeline(tv.TopicTransformer(), LogisticRegression(C=100))
    search = GridSearchCV(pipeline, {"topictransformer__n_topics": [2, 8]}, cv=2, error_score="raise")
    search.fit(frame["text"], frame["label"])
    assert search.best_params_ == {"topictransformer__n_topics": 8}
    assert search.best_score_ > 0.6


@pytest.mark.parametrize("method", ["lda", "semantic"])
def test_it_names_its_columns_keeps_the_index_and_can_be_pickled(frame, method):
    step = make_column_transformer(
        (tv.TopicTransformer(4, method=method), ["text"]), verbose_feature_names_out=False
    )
    weights = step.set_output(transform="pandas").fit_transform(frame[5:])
    assert list(weights) == step.transformers_[0][1].model_.titles
    assert weights.index.equals(frame.index[5:])
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(step)).transform(frame[5:]), weights)


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        tv.TopicTransformer().transform(["text"])
