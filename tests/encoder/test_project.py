"""Vectors in a project: kept, reused, and serving topics, search, the map and classification."""

from dataclasses import replace

import numpy as np
import pytest

import textviz as tv
from tests.encoder import tiny
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.cli import main
from textviz.project.encoding import encode, notes_on
from textviz.project.file import project_bytes

TOPICS = {"method": "semantic", "n_topics": 3}


@pytest.fixture
def project(corpus, folder):
    return tv.Project(corpus, topics=TOPICS, encoded=tv.sentence_vectors(corpus, folder))


def batch():
    return tv.Corpus.from_texts(["pilot delayed the flight", "the waiter forgot dessert"], ["travel", "food"])


def test_a_project_fits_the_topics_that_python_fits(project, folder):
    direct = tv.semantic(project.terms, n_topics=3, encoder=folder)
    assert project.model.vectors is not None
    np.testing.assert_allclose(project.model.doc_topic, direct.doc_topic, atol=1e-3)
    assert project.change(encoded=None).model.vectors is None


def test_a_project_and_python_give_mentions_and_codes_the_same_model(folder):
    corpus = tv.sample("reviews").take(np.arange(200))
    project = tv.Project(corpus, encoded=tv.sentence_vectors(corpus, folder))
    found = project.change(topics={"method": "mentions", "n_topics": 5}).model
    assert found.codes == tv.mentions(project.terms, 5, encoder=folder).codes
    assert found.codes != tv.mentions(project.terms, 5).codes
    codes = [tv.Code("Price", "expensive, cheap")]
    coded = project.change(topics={"method": "codebook", "codes": codes}).model
    direct = tv.code(project.terms, codes, encoder=folder)
    assert len(direct.fit.clause_vectors) > len(corpus)
    np.testing.assert_array_equal(coded.members, direct.members)


def test_filters_and_stop_words_need_no_encoding(corpus, folder, encoded_texts):
    narrow = tv.Project(corpus, topics=TOPICS, refinement={"with_labels": ["food"]})
    narrow = narrow.change(encoded=encode(corpus, narrow.refinement, None, folder))
    wide = narrow.change(refinement={"with_labels": []}, text={"stop_words": ["soup"]})
    assert (wide.model.vectors[1::3] == narrow.model.vectors).all()
    assert len(encoded_texts) == 1


def test_it_reopens_without_the_model_and_asks_for_nothing(corpus, hub, folder, move_to_another_computer):
    project = tv.Project(corpus, topics=TOPICS).change_undoably(encoded=tv.sentence_vectors(corpus))
    weights, content = project.model.doc_topic, project_bytes(project)
    move_to_another_computer()
    hub.requests.clear()
    opened = tv.open_project(content)
    assert (opened.model.doc_topic == weights).all()
    assert (
        opened.change(topics={"n_topics": 2}, refinement={"with_labels": ["food", "bank"]}).model.n_topics
        == 2
    )
    assert opened.result("classification").labeller.features.kind == "sentences"
    assert opened.result("map_space").transform("soup").any()
    hits = opened.result("index").search("soup")
    assert len(hits) == 10
    assert "not set up" in hits.attrs["notes"][0]
    assert opened.undo().encoded is None
    assert not hub.requests


def test_a_sent_project_cannot_name_a_folder(project, folder, encoded_texts, move_to_another_computer):
    move_to_another_computer()
    for digest in (project.encoded.digest, str(folder)):
        sent = project.change(encoded=replace(project.encoded, name=str(folder), digest=digest))
        with pytest.raises(tv.TextvizError, match="not set up"):
            tv.open_project(project_bytes(sent)).result("vectors").transform("a new text")
    assert not encoded_texts


def test_a_folder_whose_model_was_replaced_is_not_used(project, folder):
    tiny.write_model(folder, seed=1)
    with pytest.raises(tv.TextvizError, match="not set up"):
        project.encoded.transform("a new text")


def test_an_added_batch_alone_is_encoded(project, encoded_texts, tmp_path):
    later = project.add(batch())
    assert len(later.result("vectors")) == len(project.corpus) + 2
    weights = later.model.doc_topic
    tv.save_project(later, tmp_path / "later.textviz")
    later = tv.open_project(tmp_path / "later.textviz")
    assert (later.results["model"].doc_topic == weights).all()
    assert later.refit().model.vectors.shape == (len(later.corpus), tiny.WIDTH)
    assert encoded_texts == [2]


def test_an_added_batch_without_the_model_says_so(project, folder, move_to_another_computer):
    move_to_another_computer()
    later = project.add(batch())
    assert later.model.leading[-2:].tolist() == later.model.leading[:2].tolist()
    assert len(later.result("index").search("soup")) == 10
    assert "words alone" in str(notes_on(later)[0])
    with pytest.raises(tv.TextvizError, match="2 texts have no sentence vector"):
        later.refit().result("model")
    mended = later.change(encoded=encode(later.loaded, later.refinement, later.encoded, folder))
    assert not notes_on(mended)


def test_search_finds_what_the_corpus_says_in_other_words(project):
    assert tv.index(project.terms).search(tiny.UNSEEN).empty
    index = project.result("index")
    nearest = np.argsort(-project.encoded.points @ project.encoded.transform("luggage")[0])[:3]
    assert index.search(tiny.UNSEEN, top=3).doc.tolist() == nearest.tolist()
    assert project.corpus.labels[nearest[0]] == ["travel"]
    assert "matched by meaning" in index.search(tiny.UNSEEN).attrs["notes"][0]
    assert index.search(tiny.UNSEEN, "bm25").empty
    assert index.search("the").empty
    assert index.search(f'"{tiny.UNSEEN}"').empty
    for query in ("soup menu", 4, tiny.UNSEEN):
        ranking = index.rank(query)
        best = ranking.described(1).score[0], ranking.why(ranking.best(1)[0]).part.sum()
        assert best[0] == pytest.approx(best[1], rel=1e-4)


def test_the_map_places_words_and_queries_among_their_documents(project):
    space, labels = project.result("map_space"), project.corpus.labels
    assert space.n_dims == project.result("space").n_dims + tiny.WIDTH
    for query in ("waiter", "salty soup"):
        near = tv.nearest_documents(space, tv.find(project.result("map_index"), query), 5)
        assert [labels[row] for row in near.doc] == [["food"]] * 5
    assert project.change(encoded=None).result("map_space") is project.result("space")


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_classifiers_learn_what_only_the_vectors_show(corpus, classifier):
    labels = np.arange(len(corpus)) % 2
    noise = np.random.default_rng(0).normal(0, 0.1, (len(corpus), 2))
    terms = tv.preprocess(tv.Corpus.from_texts([f"{x} {i}" for i, x in enumerate(corpus.texts)], labels))
    vectors = tv.sentence_vectors(terms.corpus, np.eye(2)[labels] + noise)
    assert tv.classify(terms, "sentences", classifier, vectors=vectors).micro_f1 > 0.95
    assert tv.classify(terms, classifier=classifier, vectors=vectors).micro_f1 < 0.8


def test_a_labeller_reads_new_text_and_names_its_words(project):
    labeller = project.result("labeller")
    assert labeller.label([f"{tiny.UNSEEN} {tiny.UNSEEN}", "", "soup"]).predicted.tolist() == [
        "travel",
        "",
        "food",
    ]
    assert labeller.explain("salty soup card", "food").word.tolist()[-1] == "card"
    with pytest.raises(tv.TextvizError, match="need sentence vectors"):
        tv.classify(project.terms, "sentences")


def test_the_command_line(corpus, hub, folder, tmp_path, capsys):
    source, saved = tmp_path / "in.csv", str(tmp_path / "p.textviz")
    source.write_text("\n".join(["text", *corpus.texts]), encoding="utf-8")
    topics = ["topics", str(source), "-k", "3", "--out", str(tmp_path), "--save", saved]
    assert main([*topics, "--encoder", "auto", "--mirror", hub.url]) == 0
    assert tv.open_project(saved).model.vectors.shape == (len(corpus), tiny.WIDTH)
    capsys.readouterr()
    assert main(["search", saved, "-q", tiny.UNSEEN]) == 0
    assert "luggage" in capsys.readouterr().out
    assert main(["search", saved, "-q", tiny.UNSEEN, "--encoder", "none"]) != 0
    np.save(tmp_path / "own.npy", np.eye(3)[np.arange(len(corpus)) % 3])
    assert main([*topics, "--encoder", str(tmp_path / "own.npy")]) == 0
    assert tv.open_project(saved).model.vectors.shape == (len(corpus), 3)
