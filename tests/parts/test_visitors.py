import errno
import os
import stat
import subprocess
import sys
from dataclasses import replace

import pytest

import textviz as tv
from pages.parts import visitors as module
from pages.parts.visitors import Visitors
from textviz.files import data_folder
from textviz.launch import Launch, family_of
from textviz.project.autosave import Autosave


def project(*texts):
    return tv.Project(tv.Corpus.from_texts(texts or ["cats purr", "dogs bark"]))


def stop(workspace, word):
    workspace.change(lambda old: {"text": replace(old.text, stop_words=(*old.text.stop_words, word))})
    workspace.wait()


@pytest.fixture
def autosave():
    return Visitors.autosave(None)


def test_work_is_back_after_a_restart_and_is_private(autosave):
    workspace = Visitors().add(autosave, project())
    stop(workspace, "purr")
    workspace.close()
    assert Visitors().arrive(autosave).project.text.stop_words == ("purr",)
    if os.name == "posix":
        assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in data_folder().rglob("*"))


def test_undo_takes_back_one_change_at_a_time(autosave):
    workspace = Visitors().add(autosave, project())
    stop(workspace, "purr")
    stop(workspace, "bark")
    workspace.undo()
    workspace.wait()
    assert autosave.open(workspace.id).text.stop_words == ("purr",)


def test_two_servers_never_write_the_same_project(autosave):
    first = Visitors().add(autosave, project())
    stop(first, "purr")
    second = Visitors().arrive(autosave)
    stop(second, "bark")
    stop(first, "cats")
    assert {autosave.open(x.id).text.stop_words for x in autosave.recent()} == {
        ("purr", "bark"),
        ("purr", "cats"),
    }


def test_an_idle_visitor_leaves_memory_and_loses_nothing(autosave, monkeypatch):
    visitors = Visitors()
    workspace = visitors.add(autosave, project())
    stop(workspace, "purr")
    monkeypatch.setattr(module, "IDLE_SECONDS", -1)
    visitors.drop_idle()
    back = visitors.arrive(autosave)
    assert back is not workspace
    assert (back.id, back.project.text.stop_words) == (workspace.id, ("purr",))


def test_visitors_reach_only_their_own_projects(autosave, monkeypatch):
    monkeypatch.setattr(module, "launch", Launch(project("the lesson"), "ab12cd34ef56", for_class=True))
    visitors, one, two = Visitors(), Visitors.autosave("one"), Visitors.autosave("../two")
    private = visitors.add(autosave, project("the host's diary"))
    stop(private, "diary")
    stop(visitors.arrive(one), "lesson")
    assert visitors.arrive(two).project.text.stop_words == ()
    assert two.recent() == []
    for attempt in (private.id, f"../../projects/{private.id}"):
        assert visitors.find(one, attempt) is None


def test_a_full_disk_is_reported_and_the_last_save_stays(autosave, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    visitors = Visitors()
    workspace = visitors.add(autosave, project())
    stop(workspace, "purr")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        patch.setattr(module, "IDLE_SECONDS", -1)
        stop(workspace, "bark")
        visitors.drop_idle()
    assert "disk is full" in str(workspace.problem)
    assert autosave.open(workspace.id).text.stop_words == ("purr",)
    assert visitors.arrive(autosave) is workspace
    stop(workspace, "cats")
    assert workspace.problem is None
    assert autosave.open(workspace.id).text.stop_words == ("purr", "bark", "cats")


def test_a_save_past_the_quota_leaves_nothing_behind(tmp_path):
    autosave = Autosave(tmp_path, ((tmp_path, 50_000),))
    workspace = Visitors().add(autosave, project("word " * 100_000))
    stop(workspace, "word")
    assert "limit" in str(workspace.problem)
    assert not list(tmp_path.rglob("*.*"))


def test_projects_share_a_quota_and_deleting_one_makes_room(tmp_path):
    autosave, visitors = Autosave(tmp_path, ((tmp_path, 800_000),)), Visitors()

    def saved(word):
        workspace = visitors.add(autosave, project(f"{word} " * 100_000))
        stop(workspace, word)
        return workspace

    first = saved("purr")
    assert first.problem is None and "limit" in str(saved("bark").problem)
    visitors.delete(autosave, first.id)
    assert saved("meow").problem is None


def test_deleting_removes_the_text_from_the_disk(autosave):
    visitors = Visitors()
    workspace = visitors.add(autosave, project())
    stop(workspace, "purr")
    visitors.delete(autosave, workspace.id)
    assert not list(autosave.root.iterdir())
    assert visitors.find(autosave, workspace.id) is None


def test_the_same_files_lead_back_to_the_latest_work_on_them(autosave, monkeypatch):
    monkeypatch.setattr(module, "launch", Launch(project("the file"), "ab12cd34ef56"))
    visitors = Visitors()
    first, other = visitors.arrive(autosave), visitors.add(autosave, project("another file"))
    for workspace in (first, other):
        stop(workspace, "file")
        workspace.close()
    visitors = Visitors()
    visitors.find(autosave, other.id)  # a tab that was left open
    back = visitors.arrive(autosave)
    assert (back.id, back.project.text.stop_words) == (first.id, ("file",))
    fresh = back.afresh()
    stop(fresh, "the")
    fresh.close()
    assert Visitors().arrive(autosave).project.text.stop_words == ("the",)
    assert len(autosave.recent()) == 3


def test_the_same_documents_lead_back_to_work_whose_id_has_no_family(autosave):
    earlier = Visitors().add(autosave, project("the file"))
    stop(earlier, "file")
    earlier.close()
    same, changed = project("the file"), project("the file, changed")
    assert Visitors().resume(autosave, changed, family_of(changed)).afresh is None
    assert Visitors().resume(autosave, same, family_of(same)).id == earlier.id


def test_a_file_leads_back_to_its_work_whatever_was_guessed_of_its_columns(tmp_path):
    (tmp_path / "a.csv").write_text("ref,text\nR1,cats purr\nR2,dogs bark\nR3,cows moo\n")
    corpus = tv.read(tmp_path / "a.csv")
    assert corpus.ids == ["R1", "R2", "R3"]
    assert family_of(tv.Project(replace(corpus, ids=["1", "2", "3"]))) == family_of(tv.Project(corpus))


def test_tabs_keep_their_own_views_while_the_project_is_idle(autosave):
    visitors = Visitors()
    workspace = visitors.add(autosave, project())
    for tab in ("cats", "dogs"):
        workspace.look(tab, "search.query", tab)
    workspace.wait()
    workspace.used -= module.IDLE_SECONDS + 1
    visitors.drop_idle()
    back = visitors.find(autosave, workspace.id)
    assert back is not workspace
    assert [back.view(tab)["search.query"] for tab in ("cats", "dogs")] == ["cats", "dogs"]


def test_an_address_finds_a_sample_that_was_only_looked_at(autosave):
    looked_at = Visitors().sample(autosave, "nine_titles")
    assert not autosave.recent()
    assert Visitors().named(autosave, looked_at.id).project.loaded.origin.sample == "nine_titles"


def test_a_project_is_listed_by_the_name_that_it_was_given(autosave):
    workspace = Visitors().add(autosave, project())
    workspace.change(lambda _: {"name": "March"})
    workspace.wait()
    assert [x.name for x in autosave.recent()] == [autosave.open(workspace.id).name] == ["March"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the next save clears up")
def test_a_killed_save_leaves_only_the_old_file(tmp_path):
    (tmp_path / "work").write_text("old")
    script = f"""
import os, pathlib, textviz.files
with textviz.files.replacing(pathlib.Path({str(tmp_path / "work")!r})) as file:
    file.write(b"half")
    os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"work": "old"}
