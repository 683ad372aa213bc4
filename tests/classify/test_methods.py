import numpy as np
import pytest
from scipy.spatial.distance import cosine
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import textviz as tv
from tests.classify.conftest import THEMES
from textviz import progress
from textviz.analysis.classify import classifiers
from textviz.analysis.orientation import default_seeds
from textviz.arrays import unit_rows
from textviz.models.embeddings import LONGEST, METHODS, embed, paragraphs


@pytest.fixture
def cloud():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    points = unit_rows(random.normal(size=(300, 6)) + np.eye(3, 6)[labels]).astype(np.float32)
    return points, labels, np.eye(3, dtype=bool)[labels]


def test_svm_solves_liblinears_problem(cloud, monkeypatch):
    points, labels, member = cloud
    peer = LinearSVC(C=0.5, tol=1e-8).fit(points, labels)
    assert classifiers.linear_svm(points, member, 0.5)[0] == pytest.approx(peer.coef_.T, abs=0.03)
    monkeypatch.setattr(classifiers, "TOLERANCE", 1e-5)
    weights, biases = classifiers.linear_svm(points, member, 0.5)
    assert weights == pytest.approx(peer.coef_.T, abs=1e-4)
    assert biases == pytest.approx(peer.intercept_, abs=1e-4)


def test_rbf_solves_the_least_squares_problem_and_a_sample_comes_close(cloud, monkeypatch):
    points, _, member = cloud
    kernel = rbf_kernel(points.astype(float), gamma=1)
    expected = kernel @ np.linalg.solve(kernel + 0.1 * np.eye(len(points)), member)
    assert classifiers.rbf(points, member, 0).predict(points) == pytest.approx(expected, abs=2e-3)
    monkeypatch.setattr(classifiers, "MOST_IN_KERNEL", 250)
    sampled = classifiers.rbf(points, member, 0).predict(points)
    assert np.corrcoef(sampled.ravel(), expected.ravel())[0, 1] > 0.9


def test_knn_votes_as_scikit_learns(cloud):
    points, labels, member = cloud
    peer = KNeighborsClassifier(15, metric="cosine", weights=lambda distances: (1 - distances) ** 2)
    expected = peer.fit(points[50:], labels[50:]).predict_proba(points[:50])
    assert classifiers.knn(points[50:], member[50:], 0).predict(points[:50]) == pytest.approx(
        expected, abs=1e-5
    )


def test_bayes_scores_are_log_odds(cloud):
    points, _, member = cloud
    bayes = classifiers.bayes(points, member, 0)
    chances = bayes.model.predict_proba(points)
    assert bayes.predict(points) == pytest.approx(np.log(chances / (1 - chances)), abs=1e-3)


def test_a_words_effect_is_what_the_label_loses_without_it(terms):
    labeller = tv.train_labeller(terms)
    whole, without = labeller.label(["ship whale tide cow", "whale tide cow"])["margin"]
    effects = labeller.explain("ship whale tide cow").set_index("word")["effect"]
    assert effects["ship"] == pytest.approx(whole - without, abs=1e-5)
    assert (
        effects["cow"]
        < 0
        < labeller.explain("ship whale tide cow", "farm").set_index("word")["effect"]["cow"]
    )


def test_paragraphs_join_short_ones_and_cut_long_ones(terms):
    def lengths(*sizes):
        return [len(x) for x in paragraphs(terms, "\n\n".join("cow unheard " * n for n in sizes))]

    assert lengths(120, 30, 90, 150, 10) == [120, 120, 160]
    assert lengths(3 * LONGEST) == [LONGEST] * 3
    assert lengths(0) == []


@pytest.mark.parametrize("method", METHODS)
def test_new_text_lands_near_its_like_whatever_comes_with_it(terms, method):
    embedding, texts = embed(terms, method, 16), terms.corpus.texts[::30]
    vectors = embedding.transform(texts)
    assert np.array_equal(vectors[::-1], embedding.transform(texts[::-1]))
    nearest = (unit_rows(vectors) @ unit_rows(embedding.doc_vectors).T).argmax(1)
    assert [terms.corpus.labels[row] for row in nearest] == terms.corpus.labels[::30]
    assert not np.array_equal(embedding.doc_vectors, embed(terms, method, 16, seed=1).doc_vectors)


def test_a_documents_vector_is_the_mean_of_its_paragraphs(terms):
    first, second = "cow barn " * 60, "ship tide " * 100
    a, b, both = embed(terms, n_dims=8).transform([first, second, f"{first}\n\n{second}"])
    assert both == pytest.approx((a + b) / 2, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_distances_follow_the_definition_and_the_topic_weights(terms, method):
    model, embedding = tv.lda(terms, 3), embed(terms, method, 16)
    distances = embedding.topic_distances(model, embedding.doc_vectors[[7]])[0]
    for topic, chances in enumerate(model.topic_term):
        top = np.argsort(-chances, kind="stable")[:300]
        vector = chances[top] / chances[top].sum() @ embedding.word_vectors[top]
        assert distances[topic] == pytest.approx(cosine(vector, embedding.doc_vectors[7]), abs=1e-5)
    assert distances.argmin() == model.doc_topic[7].argmax()


def test_negative_samples_are_drawn_by_the_words_own_counts(terms):
    network = embed(terms, n_dims=4).trained
    counts = np.asarray(terms.counts.sum(0)).ravel()[[terms.word_ids[x] for x in network.wv.index_to_key]]
    drawn = np.diff(network.cum_table, prepend=0) / network.cum_table[-1]
    assert drawn == pytest.approx(counts**0.75 / (counts**0.75).sum(), abs=1e-6)


def test_training_can_be_cancelled(terms):
    def stop(fraction, _):
        if fraction > 0.5:
            raise progress.Cancelled

    with pytest.raises(progress.Cancelled), progress.listening(stop):
        embed(terms)


def test_orientation_follows_the_definition(terms):
    scored = tv.orientation(terms, ["ship", "wave", "unheard"], "cow", n_topics=3)
    model, ids = tv.plsa(terms, 3), terms.word_ids
    vectors = model.topic_term.T * model.shares
    near = {seed: 1 - cosine(vectors[ids["hay"]], vectors[ids[seed]]) for seed in ("ship", "wave", "cow")}
    assert scored.word_scores[ids["hay"]] == pytest.approx((near["ship"] + near["wave"]) / 2 - near["cow"])
    assert scored.doc_scores[0] == pytest.approx(
        np.mean([scored.word_scores[ids[x]] for x in terms.tokens(0)])
    )
    ranked = scored.words()["word"].tolist()
    assert (set(ranked[:8]), set(ranked[-8:])) == (set(THEMES["sea"]), set(THEMES["farm"]))
    assert scored.topics(model).index[0] == model.leading[0]
    assert "unheard" in str(scored.notes[0])


def test_default_seeds_work_in_both_languages_and_empty_documents_have_no_score():
    texts = ["good excellent staff", "terrible awful queue", "服务不错，满意", "态度恶劣，失望"] * 3 + ["the"]
    scored = tv.orientation(tv.preprocess(tv.Corpus.from_texts(texts)), n_topics=4)
    assert np.sign(scored.doc_scores[:4]).tolist() == [1, -1, 1, -1]
    assert np.isnan(scored.doc_scores[-1])
    assert default_seeds(scored.terms, "positive") == ["good", "excellent", "不错", "满意"]
    mostly_chinese = tv.preprocess(tv.Corpus.from_texts(texts + texts[2:4] * 40), max_share=1)
    assert default_seeds(mostly_chinese, "positive") == ["不错", "满意"]
    notes = tv.orientation(scored.terms, "滿意", "Awful", n_topics=4).notes
    assert [note.key for note in notes] == ["classify.few_seeds"]


@pytest.mark.parametrize(
    ("positive", "negative", "message"),
    [
        (None, "cow", "positive seed"),
        ("ship", "no cow", "negative seed"),
        ("cow", "cow", "both positive and"),
    ],
)
def test_unusable_seeds_are_refused(terms, positive, negative, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.orientation(terms, positive, negative)


@pytest.mark.parametrize(
    ("praise", "blame", "negated_praise", "negated_blame"),
    [("helpful", "dirty", "not helpful", "not dirty"), ("方便", "麻烦", "不方便", "不麻烦")],
)
def test_a_negated_word_is_not_read_as_its_plain_self(praise, blame, negated_praise, negated_blame):
    # Each negated word keeps just the company of its plain word.
    texts = [f"{x}, staff, lobby" for x in (praise, negated_praise)]
    texts += [f"{x}, carpet, toilet" for x in (blame, negated_blame)]
    scored = tv.orientation(tv.preprocess(tv.Corpus.from_texts(texts * 5)), praise, blame, n_topics=2)
    scores = scored.words().set_index("word")["score"]
    assert scores[praise] > 0.5 and scores[negated_praise] < -0.5
    assert scores[blame] < -0.5 and scores[negated_blame] > -0.01
