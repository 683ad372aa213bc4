import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import textviz as tv
from tests.classify.conftest import THEMES, planted
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.analysis.classify.features import KINDS
from textviz.cache import MISSING, cache

SMALL = {"n_topics": 3, "n_dims": 8}


def relabelled(terms, labels):
    return replace(terms, corpus=replace(terms.corpus, labels=labels))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("features", KINDS)
def test_every_method_learns_planted_labels_and_names_the_reason(terms, features, classifier):
    result = tv.classify(terms, features, classifier, **SMALL)
    assert result.micro_f1 > 0.9
    text = "filler1 whale filler2 ship tide anchor"
    assert result.labeller.label([text, "unheard of"])["predicted"].tolist() == ["sea", ""]
    if classifier == "svm":
        effects = result.labeller.explain("whale ship tide cow hay barn", "sea")
        assert set(effects["word"][:3]) == {"whale", "ship", "tide"}


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_several_labels_a_document(several, classifier):
    result = tv.classify(several, classifier=classifier)
    assert result.micro_f1 > 0.9
    assert {len(names) for names in result.predicted} == {1, 2}


@pytest.mark.parametrize("features", KINDS)
def test_test_labels_never_reach_training(terms, several, features):
    """Whatever the test rows are labelled, even with new labels, several or none, nothing changes."""
    for given in (terms, several):
        test = np.arange(len(given)) % 4 == 0
        spoiled = [
            [["new"], ["sea", "sky"], []][i % 3] if test[i] else x for i, x in enumerate(given.corpus.labels)
        ]
        a, b = (tv.classify(x, features, test=test, **SMALL) for x in (given, relabelled(given, spoiled)))
        assert a.predicted == b.predicted
        assert np.array_equal(a.margins, b.margins)
        assert a.labeller.names == b.labeller.names == sorted(THEMES)


def test_scores_are_scikit_learns(terms, several):
    random = np.random.default_rng(0)
    for given in (terms, several):
        labels = given.corpus.labels
        noisy = [labels[random.integers(len(labels))] if random.random() < 0.4 else x for x in labels]
        result = tv.classify(relabelled(given, noisy))
        truth, code = [noisy[row] for row in result.rows], MultiLabelBinarizer().fit(labels).transform
        for name in ("micro", "macro"):
            expected = f1_score(code(truth), code(result.predicted), average=name)
            assert getattr(result, f"{name}_f1") == pytest.approx(expected)
        assert 0.4 < result.micro_f1 < 0.9
        if given is terms:
            matrix = result.confusion.pivot_table("documents", "given", "predicted", fill_value=0)
            assert np.array_equal(matrix, confusion_matrix(np.ravel(truth), np.ravel(result.predicted)))
            assert result.baseline == pytest.approx(1 / 3, abs=0.08)


def test_cells_pair_missed_labels_with_added_ones(several):
    result = tv.classify(several, test=[0, 3, 4])  # sea; sea and farm; farm and sky
    result = replace(result, predicted=[["sea", "sky"], ["sea", "sky"], ["sky"]])
    assert result.cells == {
        ("sea", "sea"): [0, 3],
        ("", "sky"): [0],
        ("farm", "sky"): [3],
        ("sky", "sky"): [4],
        ("farm", ""): [4],
    }


def test_unlabelled_documents_are_labelled_and_not_scored(terms):
    truth = terms.corpus.labels
    partly = relabelled(terms, [x if row % 3 else [] for row, x in enumerate(truth)])
    assert all(row % 3 for row in tv.classify(partly).rows)
    table = tv.train_labeller(partly).label_unlabelled()
    assert table["predicted"].to_dict() == {row: truth[row][0] for row in range(0, len(terms), 3)}
    asked = tv.classify(partly, test=table.index)
    assert asked.predicted == truth[::3]
    assert np.isnan(asked.micro_f1)


def test_a_document_given_again_as_new_text_scores_the_same(terms):
    footer = "This message is confidential and intended solely for the named recipient."
    mailed = tv.preprocess(
        tv.Corpus.from_texts([f"{x}.\n{footer}" for x in terms.corpus.texts], terms.corpus.labels)
    )
    assert len(mailed.removed.token_ids)
    for features in ("tfidf", "lsi"):
        result = tv.classify(mailed, features, n_dims=8)
        again = result.labeller.label(mailed.corpus.take(result.rows))
        assert again["margin"].to_numpy() == pytest.approx(result.margins, abs=1e-4)


def test_one_label_is_learned_against_the_unlabelled_on_request(terms):
    marked = relabelled(terms, [x if x == ["sea"] else [] for x in terms.corpus.labels])
    with pytest.raises(tv.TextvizError, match="only label"):
        tv.classify(marked)
    result = tv.classify(marked, learn_none=True)
    assert result.predicted == [marked.corpus.labels[row] for row in result.rows]
    assert set(result.cells) == {("sea", "sea"), ("", "")}


def test_a_label_with_one_document_is_learned_and_reported():
    labels = [["sea"]] * 8 + [["farm"]] * 8 + [["sky"]]
    result = tv.classify(tv.Terms.from_tokens(planted(labels), labels))
    assert "sky" in result.labeller.names
    assert any("not tested (1): sky" in str(note) for note in result.notes)
    assert result.macro_f1 == 1


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([None] * 4, {}, "No document has a label"),
        (list("aaaa"), {}, "nothing to tell apart"),
        (list("abcd"), {}, "set aside for testing"),
        (list("aabb"), {"test": [2, 3]}, "only one label"),
        (list("aabb"), {"test": [True] * 4}, "no labelled document"),
        (list("aabb"), {"test": [True]}, "mask of 4"),
        (list("aabb"), {"test": [0, 1, 0, 1]}, "mask of 4"),
        (list("aabb"), {"test": "fold"}, "no way to split"),
        (list("aabb"), {"test": "date"}, "two dates"),
        (list("aabb"), {"share": 25}, "between 0 and 1"),
        (list("aabb"), {"features": "bert"}, "one of: tfidf"),
        (list("aabb"), {"classifier": "forest"}, "one of: svm"),
        (list("aabb"), {"n_topics": 0}, "at least 2"),
    ],
)
def test_refusals_say_what_is_needed(labels, options, message):
    terms = tv.Terms.from_tokens([["x", "y"], ["x"], ["z", "y"], ["z"]], labels)
    with pytest.raises(tv.TextvizError, match=message):
        tv.classify(terms, **options)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "docs", [[["x"], ["y"]], [["x"], ["x"]], [["x", "y"], [], ["z"], ["x"], ["y", "z"]]], ids=len
)
def test_tiny_corpora_with_default_sizes(docs):
    for labels in ([["a"], ["b"]] * 3, [["a", "b"], ["b"]] * 3):
        terms = tv.Terms.from_tokens(docs, labels[: len(docs)])
        for features in KINDS:
            for classifier in CLASSIFIERS:
                labeller = tv.train_labeller(terms, features, classifier)
                assert np.isfinite(labeller.label("x")["margin"]).all()
                assert np.isfinite(labeller.explain("x y")["effect"]).all()
                assert labeller.explain("unheard").empty


def test_fits_on_several_threads_repeat(several, monkeypatch):
    def margins(features):
        return tv.classify(several, features, **SMALL).margins

    monkeypatch.setattr(cache, "get", lambda key: MISSING)  # so that each call does its own work
    kinds = ["tfidf", "lda_doc2vec"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(margins, kinds), map(margins, kinds)))


def test_new_text_gets_the_same_result_in_another_process(capsys):
    script = """import textviz as tv
terms = tv.Terms.from_tokens([list("abcab"), list("bcd"), list("xyzx"), list("yzw")], list("ppqq"))
print(tv.train_labeller(terms, "doc2vec").label("a b x")["margin"].tolist())"""
    exec(script, {})
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True)
        == capsys.readouterr().out
        != "[nan]\n"
    )


def test_comparison_is_ranked_and_states_its_split(terms):
    table = tv.compare_classifiers(terms, ["tfidf", "lsi"], n_dims=2, seed=3)
    assert len(table) == 8
    assert table["micro_f1"].is_monotonic_decreasing
    assert table["split"].str.match(r"Random split \(seed 3\).*135 documents learned, 45 tested").all()


@pytest.mark.parametrize(("n_docs", "n_topics"), [(20, 5), (320, 20), (2000, 100)])
def test_the_usual_number_of_topics_follows_the_corpus(n_docs, n_topics):
    docs = [[f"w{(row * step) % 150}" for step in range(1, 9)] for row in range(n_docs)]
    result = tv.classify(tv.Terms.from_tokens(docs, ["ab"[row % 2] for row in range(n_docs)]), "plsa")
    assert result.labeller.features.n_topics == n_topics
