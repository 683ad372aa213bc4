"""Every release opens this project, saved in format 1 from the hotline sample. Never replace it."""

from pathlib import Path

import pytest

import textviz as tv


@pytest.fixture
def project():
    return tv.open_project(Path(__file__).with_name("format1") / "hotline.textviz")


def test_it_opens_whole(project):
    assert (len(project.loaded), len(project.corpus)) == (60, 39)
    assert project.corpus.texts[0][:12] == "火车晚上十点多到站，公交"
    assert (project.corpus.labels[0], str(project.corpus.dates[0])) == (["交通"], "2024-02-03")
    assert project.refinement.filters == (tv.Filter("", contains="工资", exclude=True),)
    assert (project.text.stop_words, project.text.synonyms) == (("小区",), (("暖气", "供暖"),))
    assert (project.topics.n_topics, project.topics.seed) == (5, 1)
    assert [edit.action for edit in project.edits] == ["merge", "rename", "hide"]
    assert (project.tables.relevance, project.view) == (0.4, {"search.query": "噪音"})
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
