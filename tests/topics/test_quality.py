from dataclasses import replace

import numpy as np
import pytest

import textviz as tv
from textviz import progress
from textviz.analysis.topics.compare import topic_words
from textviz.analysis.topics.quality import Coherence, cohesion, exclusivity, found_again, refits, top_columns
from textviz.analysis.topics.sweep import _split
from textviz.exhibits.sweep import MEASURES


@pytest.mark.parametrize(("ours", "theirs"), [("npmi", "c_npmi"), ("c_v", "c_v"), ("umass", "u_mass")])
def test_coherence_is_gensims(plant, ours, theirs):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    long = plant(4, n_docs=60, length=200)
    lengths = [0, 1, 9, 10, 11, 109, 110, 111, 200, 37]
    terms = tv.Terms.from_tokens([long.tokens(row)[: lengths[row % 10]] for row in range(60)])
    terms = replace(terms, n_words=terms.n_words - 15)  # as if its last words had been trimmed
    docs = [terms.tokens(row) for row in range(60)]
    top = top_columns(tv.lda(terms, 4).topic_term)
    top = np.vstack([top, np.random.default_rng(0).choice(terms.n_words, (2, 10), replace=False)])
    words = [[terms.vocabulary[i] for i in row] for row in top]
    peer = CoherenceModel(
        topics=words, texts=docs, dictionary=Dictionary(docs), coherence=theirs, processes=1
    )
    assert Coherence(terms, ours).of(top) == pytest.approx(peer.get_coherence_per_topic(), abs=1e-6)


def test_exclusivity_and_stability_by_hand():
    topic_term = np.array([[0.6, 0.4, 0.0], [0.2, 0.0, 0.8]])
    assert exclusivity(topic_term, top_columns(topic_term, 2)) == pytest.approx(
        [(0.75 + 1) / 2, (1 + 0.25) / 2]
    )
    top = np.array([[1, 2, 3, 4], [1, 2, 3, 5], [6, 7, 8, 9]])
    assert found_again(top, np.array([[9, 8, 0, 10], [4, 3, 2, 1]])).tolist() == [1, 0, 0.5]


def test_planted_topics_are_solid_and_a_merge_of_strangers_is_mixed(model):
    assert set(tv.topic_quality(model)["verdict"]) == {"solid"}
    edits = [tv.TopicEdit.of(model, "merge", [0, 1, 2])]
    table = tv.topic_quality(tv.steer(model, edits), edits)
    assert table["verdict"].tolist() == ["mixed", "solid", "solid", "solid"]


def shuffled(terms, seed=0):
    return replace(terms, token_ids=np.random.default_rng(seed).permutation(terms.token_ids))


@pytest.mark.parametrize("method", ["lda", "plsa", "nmf"])
@pytest.mark.parametrize("sample", ["hotline", "sotu"])
def test_shuffled_words_are_no_better_than_chance_and_real_topics_are(sample, method):
    terms, settings = tv.preprocess(tv.sample(sample)), tv.TopicSettings(method)
    assert "chance" not in set(tv.topic_quality(tv.fit(terms, settings))["verdict"])
    assert set(tv.topic_quality(tv.fit(shuffled(terms), settings))["verdict"]) == {"chance"}
    assert not tv.choose_topics(terms, [3, 10], settings).is_chance
    assert "no better than chance" in str(tv.choose_topics(shuffled(terms), [3, 10], settings).reason)


@pytest.mark.parametrize("name", ["sogou", "zh_laws", "lounges", "airline_tweets", "short/banking"])
def test_no_noise_topic_passes_on_real_corpora(shared, name):
    corpus = tv.read(shared / "corpora" / f"{name}.jsonl.gz")
    step = 1 + max(len(corpus) // 5000, corpus.lengths.sum() // 1_000_000)
    terms = tv.preprocess(corpus.take(range(0, len(corpus), step)))
    for method in (tv.lda, tv.plsa, tv.nmf):
        assert set(tv.topic_quality(method(shuffled(terms)))["verdict"]) == {"chance"}
        verdicts = tv.topic_quality(method(terms))["verdict"].tolist()
        assert "chance" not in verdicts and verdicts.count("solid") >= 3


def test_the_chance_level_is_that_of_real_shuffles(plant, monkeypatch):
    monkeypatch.setattr("textviz.analysis.topics.quality._FALSE_ALARMS", 0.05)
    model = tv.lda(plant(4, n_docs=150, length=12), 4)
    tests = [cohesion(model, shuffled(model.terms, seed).counts) for seed in range(400)]
    assert np.mean([x.found for x in tests]) == pytest.approx(0, abs=0.002)
    assert 0.015 < np.mean([x.found > x.by_chance(1) for x in tests]) < 0.06


def test_the_sweeps_c_v_is_gensims(model, monkeypatch):
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    asked = []
    measure = Coherence.of
    monkeypatch.setattr(Coherence, "of", lambda self, top: asked.append(top) or measure(self, top))
    sweep = tv.choose_topics(model.terms, [4])
    _, samples = _split(model.terms, np.random.default_rng(0))
    docs = [model.terms.tokens(row) for row in np.union1d(*samples)]
    words = [[model.terms.vocabulary[i] for i in row] for row in asked[0]]
    peer = CoherenceModel(topics=words, texts=docs, dictionary=Dictionary(docs), coherence="c_v", processes=1)
    assert sweep.table["c_v"][0] == pytest.approx(peer.get_coherence(), abs=1e-6)


def test_each_curve_is_a_figure_with_named_axes_and_the_best_marked(model):
    sweep = tv.choose_topics(model.terms, [4, 6])
    for measure in MEASURES:
        chart = tv.plot.sweep(sweep, measure)
        assert chart.data[0].y == tuple(sweep.table[measure])
        assert len(set(chart.data[0].marker.color)) == 2
        assert chart.layout.xaxis.title.text and chart.layout.yaxis.title.text


def test_the_topics_stand_side_by_side_with_their_probabilities(model):
    model = tv.steer(model, [tv.TopicEdit.of(model, "hide", 0)])
    table = topic_words(model, 4)
    assert list(table)[:3] == ["rank", model.titles[1], "p (2)"]
    assert table.shape == (4, 11)
    best = np.argsort(-model.topic_term[1])[:4]
    assert table[model.titles[1]].tolist() == [model.terms.vocabulary[i] for i in best]
    assert table["p (2)"].tolist() == model.topic_term[1, best].tolist()


def test_fits_of_different_documents_are_matched_by_their_words(model, plant, truth):
    # As many documents, so only their texts tell that they differ; and another vocabulary.
    other = tv.lda(plant(7, seed=1), n_topics=7)
    table = tv.compare(model, other)
    matched = table[table["first"] >= 0]
    assert [truth(model)[k] for k in matched["first"]] == [truth(other)[k] for k in matched["second"]]
    assert matched["similarity"].min() > 0.9
    assert [truth(other)[k] for k in table["second"][table["first"] < 0]] == [6]
    with pytest.raises(tv.TextvizError, match="same documents"):
        tv.compare(model, tv.lsi(other.terms, 5))


def test_semantic_topics_of_short_texts_are_swept_and_checked_with_their_vectors(plant):
    terms = plant(5, n_docs=600, length=7, alpha=0.01)
    settings = tv.TopicSettings("semantic")
    assert tv.choose_topics(terms, [3, 5, 8], settings).best == 5
    model = tv.semantic(terms, n_topics=5)
    table = tv.topic_quality(model)
    assert set(table["verdict"]) == {"solid"}
    assert table["documents"].tolist() == model.sizes.tolist()
    vectors = np.random.default_rng(0).normal(size=(600, 8))
    assert all(len(x.vectors) == len(x.terms) < 600 for x in refits(terms, model.settings, vectors))


def test_the_sweep_shows_its_measure_under_a_name_of_its_own(model):
    sweep = tv.choose_topics(model.terms, [4, 6])
    shown = sweep._repr_html_() + tv.plot.sweep(sweep, "stability").layout.yaxis.title.text
    assert "greement" in shown
    assert "stability" not in shown.lower()


@pytest.mark.parametrize(
    ("n_topics", "shape"),
    [
        (3, {}),
        (8, {"uneven": True}),
        (12, {"length": 10, "n_docs": 1000}),
        (5, {"alpha": 0.5}),
        (16, {"n_docs": 200}),
    ],
)
def test_the_sweep_finds_the_planted_number(plant, n_topics, shape):
    sweep = tv.choose_topics(plant(n_topics, **shape), range(2, 21))
    assert abs(sweep.best - n_topics) <= 1
    assert sweep.table["n_topics"].tolist() == list(range(2, 21))
    assert f"{sweep.best} topics" in str(sweep.reason)


@pytest.mark.parametrize("method", ["plsa", "nmf"])
def test_the_sweep_serves_other_methods_and_reports_as_it_goes(model, method):
    heard = []
    with progress.listening(lambda fraction, so_far: heard.append((fraction, so_far))):
        sweep = tv.choose_topics(model.terms, [9, 3, 6], tv.TopicSettings(method))
    assert sweep.best == 6
    assert [len(table) for _, table in heard if table is not None] == [1, 2, 3]
    assert np.isfinite(sweep.table).all(axis=None)


def test_the_sweep_says_what_it_needs(model):
    with pytest.raises(tv.TextvizError, match="at least 10 documents"):
        tv.choose_topics(tv.Terms.from_tokens([["a", "b"]] * 5))
    with pytest.raises(tv.TextvizError, match="Give numbers from 1 to"):
        tv.choose_topics(model.terms, [0, 5000])
    with pytest.raises(tv.TextvizError, match="its own number"):
        tv.choose_topics(model.terms, settings=tv.TopicSettings("hdp"))
    assert "too alike" in str(tv.choose_topics(tv.Terms.from_tokens([list("abcd")] * 30)).reason)
