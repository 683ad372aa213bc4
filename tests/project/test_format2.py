"""Every release opens this project, which release 0.2.0 saved in format 2. Never replace it."""

from pathlib import Path

import pytest

import textviz as tv

FOLDER = Path(__file__).with_name("format2")


@pytest.fixture
def project():
    return tv.open_project(FOLDER / "hotline.textviz")


def test_it_opens_whole(project):
    assert (len(project.loaded), len(project.corpus)) == (60, 60)
    assert project.corpus.rows[:3].tolist() == [2, 3, 4]
    assert (project.refinement.since, project.text.stop_words) == ("2024-01", ("小区",))
    assert (project.lsi.n_dims, project.view) == (12, {"search.query": "暖气"})
    assert (project.pins[0].note, project.marks[0].given) == ("a note", (("3", True),))
    assert [len(step.edits) for step in project.history] == [0, 1]


def test_its_words_places_and_topics_are_the_stored_ones(project):
    assert set(project.results) == {"corpus", "terms", "fitted", "model"}
    assert project.terms.spans(57)[:4] == [
        ("快递", 0, 2),
        ("没送到", 2, 6),
        ("不能退款", 7, 11),
        ("不是正品", 12, 16),
    ]
    assert [span.word for span in project.terms.analyse("无法开机")] == ["无法开机"]
    assert project.model.names == ["First 第一", "公司 · 管道 · 供热", "垃圾 · 音响 · 电梯"]
    assert project.model.shares == pytest.approx([0.50541, 0.291566, 0.203025], abs=1e-6)
    assert project.undo().undo().model.n_topics == 4
