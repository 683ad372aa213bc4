"""Every release opens these projects, which were saved in format 2. Never replace them."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import textviz as tv
from textviz.project.autosave import Autosave
from textviz.project.file import project_bytes

FOLDER = Path(__file__).with_name("format2")
AS_SHOWN = json.loads((FOLDER / "as_shown.json").read_text(encoding="utf-8"))  # by release 0.3.0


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


@pytest.fixture(params=["file", "autosave", "saved again"])
def old(request, tmp_path):
    """A project with batches, a merge, corrections, checks and pins; and what its release showed."""
    name = "english" if request.param == "saved again" else "chinese"
    if request.param == "autosave":
        with zipfile.ZipFile(FOLDER / "autosave.zip") as archive:
            archive.extractall(tmp_path)
        return Autosave(tmp_path).open("c2"), AS_SHOWN[name]
    project = tv.open_project(FOLDER / f"{name}.textviz")
    return tv.open_project(project_bytes(project)) if name == "english" else project, AS_SHOWN[name]


def counted(model):
    return [np.flatnonzero(column).tolist() for column in model.members.T]


def test_its_counts_names_corrections_and_checks_are_as_they_were_shown(old):
    project, shown = old
    model = project.model
    assert (model.names, list(model.hidden), counted(model)) == (
        shown["names"],
        shown["hidden"],
        shown["members"],
    )
    assert list(map(list, model.corrected)) == shown["corrected"]
    checks = project.result("checks")[["topic", "documents", "read", "marked_right"]]
    assert checks.to_numpy().tolist() == shown["checks"]
    assert [pin.title for pin in project.pins] == ["Counts", "Trends"]


def test_a_rename_moves_nothing_and_can_be_undone(old):
    project, shown = old
    renamed = project.change_undoably(
        edits=[*project.edits, tv.TopicEdit.of(project.model, "rename", 1, "Two")]
    )
    assert (renamed.model.names[1], counted(renamed.model)) == ("Two", shown["members"])
    assert counted(renamed.undo().model) == shown["members"]


def test_its_edits_all_find_their_topics_again(old):
    project, shown = old
    again = tv.steer(project.result("fitted"), project.edits)
    assert (again.n_topics, again.notes) == (len(shown["names"]), project.result("fitted").notes)
    assert list(map(list, again.corrected)) == shown["corrected"]
