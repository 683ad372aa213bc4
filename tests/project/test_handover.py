import errno
import io
import json
import os
import runpy
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import textviz as tv
from textviz import wording
from textviz.cli import main
from textviz.files import write_file
from textviz.paths import DATA
from textviz.project.project import Pin


@pytest.fixture(scope="module")
def project():
    made = tv.Project(
        tv.read(DATA / "samples" / "hotline.csv"),
        refinement=tv.Refinement(since="2024-03", filters=[tv.Filter("", contains="工资", exclude=True)]),
        text=tv.TextSettings(stop_words=("小区",), synonyms=(("暖气", "供暖"),)),
        topics=tv.TopicSettings("plsa", n_topics=6, seed=3),
        tables={"relevance": 0.3},
        pins=(
            Pin("passage", "#1", json.dumps({"text": "a private remark", "marks": []}), quotes=True),
            Pin("table", "Counts", json.dumps({"columns": ["n"], "data": [[41]]}), "worth a look"),
        ),
    )
    for action, topics, name in (("merge", [1, 4], ""), ("rename", 0, 'It\'s "ours"'), ("hide", 3, "")):
        made = made.change(edits=(*made.edits, tv.TopicEdit.of(made.model, action, topics, name)))
    return made


def run_script(project, tmp_path):
    (tmp_path / "script.py").write_text(tv.script(project), encoding="utf-8")
    return runpy.run_path(str(tmp_path / "script.py"))["model"]


def test_the_script_reproduces_the_topics(project, tmp_path, monkeypatch):
    monkeypatch.chdir(DATA / "samples")
    model = run_script(project, tmp_path)
    assert (model.names, model.hidden) == (project.model.names, (3,))
    np.testing.assert_array_equal(model.doc_topic, project.model.doc_topic)


def test_the_script_finds_picked_documents_in_the_project_file(project, tmp_path, monkeypatch):
    picked = tv.Project(project.loaded, tv.Refinement(only_ids=project.loaded.ids[:60]))
    monkeypatch.chdir(tmp_path)
    tv.save_project(picked, "project.textviz")
    np.testing.assert_array_equal(run_script(picked, tmp_path).topic_term, picked.model.topic_term)


@pytest.mark.parametrize("method", ["lda", "auto"])
@pytest.mark.parametrize("refit", [False, True])
def test_the_script_repeats_batches_and_corrections(method, refit, tmp_path, monkeypatch):
    def edited(project, action, *topics, **more):
        return project.change(edits=[*project.edits, tv.TopicEdit.of(project.model, action, *topics, **more)])

    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(DATA / "samples" / "hotline.csv")
    for name, rows in (("a.csv", slice(200)), ("b.csv", slice(190, 260)), ("c.csv", slice(260, None))):
        table[rows].to_csv(name, index=False)
    settings = {"topics": {"method": method, "n_topics": 5}, "report": {"preset": "paper", "title": "Q1"}}
    made = edited(tv.Project(tv.read("a.csv"), **settings), "move", 1, rows=[0, 3, 8]).add("b.csv")
    made = edited(made.refit() if refit else made, "new", name="Mine", rows=[5, 210, 211, 230]).add("c.csv")
    made = edited(edited(made, "split", 0), "rename", 2, name="Later")
    assert "open_project" not in tv.script(made)
    model = run_script(made, tmp_path)
    assert (model.names, model.corrected) == (made.model.names, made.model.corrected)
    np.testing.assert_array_equal(model.doc_topic, made.model.doc_topic)
    assert "open_project" in tv.script(made.take_out(1))


def test_the_report_quotes_only_what_it_says(project):
    whole, without = tv.report(project), tv.report(project, quotes=False)
    assert "<blockquote" in whole and "<blockquote" not in without
    assert "From 2024-03; Without: Text holds “工资”" in without[: without.index("<nav>")]
    assert "a private remark" in whole
    assert "a private remark" not in without
    assert "worth a look" in without


def test_the_workbook_matches_the_screen(project):
    with wording.speaking("zh"):
        book = openpyxl.load_workbook(io.BytesIO(tv.workbook(project)))
    shown = tv.topic_table(project.model, relevance=0.3)
    rows = list(book["1 主题"].values)[1:]
    assert [(row[1], row[list(shown).index("words")]) for row in rows] == list(
        zip(shown["name"], shown["words"], strict=True)
    )
    assert book["5 文档"].max_row == len(project.corpus) + 1
    assert list(book.worksheets[-2].values) == [("n",), (41,)]
    assert list(book.worksheets[-1].values)[1] == ("Counts", "worth a look")


@pytest.mark.parametrize("texts", [["cats purr"], ["猫咪 睡觉", "the"], ["cats purr"] * 5])
def test_a_tiny_corpus_can_be_handed_over(texts):
    tiny = tv.Project(tv.Corpus.from_texts(texts))
    assert tiny.model.titles[0] in tv.report(tiny)
    assert (
        openpyxl.load_workbook(io.BytesIO(tv.workbook(tiny))).worksheets[0]["B2"].value == tiny.model.names[0]
    )


def test_a_saved_project_holds_unless_an_option_overrides_it(project, tmp_path):
    first, second = tmp_path / "1.textviz", tmp_path / "2.textviz"
    tv.save_project(project, first)
    assert main(["report", str(first), "--out", str(tmp_path / "r.html")]) == 0
    assert "It&#39;s &#34;ours&#34;" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert main(["topics", str(first), "-k", "3", "--out", str(tmp_path), "--save", str(second)]) == 0
    saved = tv.open_project(second)
    assert (saved.topics, saved.text, saved.pins) == (
        replace(project.topics, n_topics=3),
        project.text,
        project.pins,
    )


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 20, b"!!! ... ???"])
@pytest.mark.parametrize("name", ["bad.txt", "bad.textviz"])
def test_bad_input_gets_one_message(tmp_path, capsys, content, name):
    (tmp_path / name).write_bytes(content)
    assert main(["report", str(tmp_path / name), "--out", str(tmp_path / "r.html")]) == 1
    assert capsys.readouterr().err.count("textviz: ") == 1
    assert not (tmp_path / "r.html").exists()


def test_records_describe_themselves_in_a_notebook():
    project = tv.Project(tv.Corpus.from_texts(["<img src=x> cats purr", "dogs bark"], ["<b>", "b"]))
    for record in (project.model, project.terms, project.corpus, project, tv.lsi(project.terms)):
        assert repr(record).startswith(f"<{type(record).__name__}: ")
        assert "<table" in record._repr_html_()
        assert "<img" not in record._repr_html_()


def test_a_very_large_workbook_gives_the_leading_topics_and_says_so(project, monkeypatch):
    monkeypatch.setattr("textviz.export.workbook.MOST_WEIGHTS", 100)
    large = project.change(topics=tv.TopicSettings(n_topics=8), edits=())
    sheets = pd.read_excel(io.BytesIO(tv.workbook(large)), None, engine="openpyxl")
    documents, weights = sheets["5 Documents"], large.model.doc_topic
    assert documents["Topic 1"].tolist() == (large.model.leading + 1).tolist()
    assert documents["Weight 3"].to_numpy() == pytest.approx(np.sort(weights)[:, -3], abs=1e-6)
    assert "3 leading topics" in next(x for name, x in sheets.items() if "Methods" in name).iloc[0, 0]


def test_a_model_is_handed_over_without_a_project(project):
    model = tv.plsa(project.terms, n_topics=3)
    assert all(title in tv.report(model) for title in model.titles)
    assert pd.read_excel(io.BytesIO(tv.workbook(model)), engine="openpyxl")["Name"].tolist() == model.names
    with pytest.raises(tv.TextvizError, match="TopicModel / Project, not of type Terms"):
        tv.report(project.terms)


@pytest.mark.parametrize(
    "command",
    [
        ["topics", "--out", "."],
        ["report", "--out", "report.docx"],
        ["search", "-q", "暖气", "--out", "topics.csv"],
        ["search", "-q", "暖气", "--save", "topics.csv"],
    ],
)
def test_a_failed_export_leaves_the_old_file_whole_and_names_it(command, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(tmp_path)
    name = "report.docx" if command[0] == "report" else "topics.csv"
    (tmp_path / name).write_text("the good file")
    (tmp_path / f"{name}.0123abcd.partial").write_text("from a killed process")
    monkeypatch.setattr(os, "fsync", full)
    assert main([command[0], str(DATA / "samples" / "hotline.csv"), *command[1:]]) == 1
    assert f"disk is full, so {name} was not written" in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "the good file"}


@pytest.mark.skipif(os.name != "posix", reason="permissions and links")
def test_an_export_keeps_the_permissions_and_the_link_of_the_file_that_it_replaces(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o640)
    link.symlink_to(real)
    write_file(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)
