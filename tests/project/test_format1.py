"""Every release opens these projects, which release 0.1.0 saved in format 1. Never replace them."""

import json
import zipfile
from pathlib import Path

import pytest

import textviz as tv
from textviz.export.pins import opened
from textviz.project.autosave import Autosave
from textviz.project.file import project_bytes

FOLDER = Path(__file__).with_name("format1")
AS_SHOWN = json.loads((FOLDER / "as_shown.json").read_text(encoding="utf-8"))  # by that release
IDS = {"english": "e1", "chinese": "c1"}


@pytest.fixture
def project():
    return tv.open_project(FOLDER / "hotline.textviz")


def test_it_opens_whole(project):
    assert (len(project.loaded), len(project.corpus)) == (60, 39)
    assert project.corpus.texts[0][:12] == "火车晚上十点多到站，公交"
    assert (project.corpus.labels[0], str(project.corpus.dates[0])) == (["交通"], "2024-02-03")
    assert project.refinement.filters == (tv.Filter("", contains="工资", exclude=True),)
    assert (project.text.stop_words, project.text.synonyms) == (("小区",), (("暖气", "供暖"),))
    assert (project.topics.n_topics, project.topics.seed) == (5, 1)
    assert [edit.action for edit in project.edits] == ["merge", "rename", "hide"]
    assert (project.tables.relevance, project.view["search.query"]) == (0.4, "噪音")
    assert [pin.kind for pin in project.pins] == ["passage", "table", "figure", "network"]


def test_its_results_are_the_stored_ones(project):
    assert set(project.results) == {"corpus", "terms", "fitted", "model"}
    assert project.terms.tokens(0) == [
        "火车",
        "晚上",
        "多到",
        "公交",
        "末班车",
        "九点半",
        "春运期间",
        "延长",
        "运营",
        "时间",
    ]
    assert project.model.names == [
        "Heating 供暖",
        "公交 · 老人 · 铁路",
        "垃圾 · 臭味 · 分类",
        "物业 · 装修 · 业主",
    ]
    assert project.model.hidden == (3,)
    assert project.model.shares == pytest.approx([0.32017, 0.272931, 0.214476, 0.192423], abs=1e-6)


def test_its_words_are_found_again_in_the_text(project):
    terms = project.terms
    for row in range(len(terms)):
        assert [span.word for span in terms.spans(row)] == [terms.lexicon[i] for i in terms.ids(row)]


def test_it_can_be_reported_and_changed(project):
    assert "a note" in tv.report(project)
    assert project.change(edits=()).model.n_topics == 5


@pytest.fixture
def autosave(tmp_path):
    with zipfile.ZipFile(FOLDER / "autosave.zip") as archive:
        archive.extractall(tmp_path)
    return Autosave(tmp_path)


@pytest.fixture(params=["file", "autosave", "autosaved again", "saved again"])
def open_old(request, autosave):
    def open_(name):
        if "autosave" not in request.param:
            old = tv.open_project(FOLDER / f"{name}.textviz")
            return old if request.param == "file" else tv.open_project(project_bytes(old))
        if request.param == "autosaved again":
            with autosave.claim(IDS[name]):
                autosave.save(IDS[name], autosave.open(IDS[name]))
        return autosave.open(IDS[name])

    return open_


@pytest.mark.parametrize("name", IDS)
def test_texts_words_places_topics_and_pins_are_as_they_were_shown(open_old, name):
    old, shown = open_old(name), AS_SHOWN[name]
    assert (len(old.loaded), old.corpus.ids) == (shown["loaded"], shown["ids"])
    assert old.corpus.lengths.sum() == shown["characters"]
    spans = [[list(x) for x in old.terms.spans(row, boilerplate=True)] for row in range(len(old.terms))]
    assert spans == shown["spans"]
    model = old.model
    assert (model.names, list(model.hidden)) == (shown["names"], shown["hidden"])
    assert (model.leading.tolist(), model.terms) == (shown["leading"], old.terms)
    assert model.shares == pytest.approx(shown["shares"], abs=1e-6)
    assert [type(opened(pin)).__name__ for pin in old.pins] == ["Passage", "DataFrame", "Figure", "str"]


def test_page_controls_become_settings(open_old):
    old = open_old("english")
    expected = tv.Project(
        old.loaded,
        tv.Refinement(
            merged_labels={"Independent": "Other"},
            since="1984",
            filters=[tv.Filter("", contains="Soviet", exclude=True)],
        ),
        tables={"relevance": 0.3, "period": "decade", "every": 2, "group_by": "region"},
        sweep={"first": 3, "last": 6},
        keywords={"method": "textrank", "n": 5},
        lsi={"n_dims": 12, "weighting": "log-entropy"},
        search={"method": "bm25", "overlap": 0.7},
        map={"n_clusters": 4},
        network={"source": "topics", "window": 3, "n_words": 10, "n_pairs": 25, "facets": True},
        classify={"features": "lsi", "classifier": "knn", "share": 0.4, "n_dims": 10, "seed": 3},
        orientation={"positive": "good, strong"},
        report={"quotes": False},
    )
    assert old.differences(expected) == ["text", "topics", "edits", "pins"]
    assert (old.text.user_words, old.text.synonyms) == (("health care",), (("kid", "child"),))
    assert (old.view["topics.view"], old.view["search.query"], old.view["map.y"]) == (
        "trends",
        "health care",
        3,
    )


def test_undo_brings_back_the_old_releases_words_and_topics(open_old):
    old = open_old("chinese")
    changed = old.change_undoably(topics={"n_topics": 3}).change_undoably(text={"stop_words": ["物业"]})
    assert "物业" not in changed.terms.vocabulary
    back = tv.open_project(project_bytes(changed)).undo()
    assert back.terms.lexicon == old.terms.lexicon
    assert back.undo().model.names == AS_SHOWN["chinese"]["names"]
    assert back.undo().made_with["textviz"] == "0.1.0"


def test_a_zeroed_block_in_an_old_autosave_is_refused(autosave):
    manifest = json.loads((autosave.root / "c1" / "project.json").read_bytes())
    member = autosave.root / "c1" / manifest["records"][manifest["results"]["model"]["record"]]["doc_topic"]
    member.write_bytes(member.read_bytes()[:-64] + bytes(64))
    with pytest.raises(tv.TextvizError, match="not a whole"):
        autosave.open("c1")


@pytest.mark.parametrize("name", IDS)
def test_a_further_edit_keeps_the_numbers_and_names_after_an_old_merge(open_old, name):
    old = open_old(name)
    later = old.change(edits=[*old.edits, tv.TopicEdit.of(old.model, "rename", 0, "First")])
    assert later.model.names == ["First", *old.model.names[1:]]
    assert (later.model.leading == old.model.leading).all()


def test_an_old_merge_can_be_taken_back_by_itself(open_old):
    old = open_old("chinese")
    assert sorted(len(topic.parts) for topic in old.model.topics) == [1, 1, 1, 2]
    assert old.change(edits=old.edits[1:]).model.n_topics == 5
