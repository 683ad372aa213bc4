"""What a corpus remembers of the table that it was read from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from tests.ingest.making import ENGLISH, csv_text, keys, one, saved, workbook
from textviz.analysis.changes import changes
from textviz.ingest.assemble import choose_columns
from textviz.ingest.read import read_uploads
from textviz.ingest.sentences import sentence_ends

NAMES = ["id", "title", "text", "tags", "date", "rating"]
ROWS = [
    ["a1", "Smoke", "Smoke filled the cabin. We landed.", "fire ; cabin", "4 March 2021", "10"],
    ["a2", "N/A", "The gear would not come down.\n\nWe went around.", "gear", "5 March 2021", "9"],
    ["a3", "Birds", "N/A", "birds;cabin", "", ""],
    ["a4", "", "Ice formed on the wings in the climb.", "ice", "7 March 2021", "2"],
    ["a5", "Fuel", "", "fuel", "8 March 2021", "2"],
]
FILE = csv_text([NAMES, *ROWS])


def fields(corpus):
    return corpus.texts, corpus.labels, corpus.ids, corpus.dates.tolist(), corpus.metadata.to_dict("list")


@pytest.mark.parametrize("options", [{}, {"text": ["title", "text"]}, {"split": "sentence"}, {"labels": ""}])
def test_the_table_comes_back_as_written_after_filtering_and_saving(options, tmp_path):
    project = tv.Project(one("t.csv", FILE, **options), refinement=tv.Refinement(since="2021-03-05"))
    tv.save_project(project, tmp_path / "p.textviz")
    for corpus in (project.corpus, tv.open_project(tmp_path / "p.textviz").corpus):
        table = corpus.source_table()
        assert list(table) == NAMES and table.to_numpy().tolist() == ROWS
        assert set(table["id"][corpus.whole_rows]) == {"a2", "a4", "a5"}
        assert (corpus.rows == corpus.whole_rows + 2).all() and not corpus.batches.any()


def test_a_joined_text_is_held_once():
    corpus = one("t.csv", FILE, text=["title", "text"])
    assert corpus.texts[1:3] == [ROWS[1][2], "Birds"]
    assert "text" not in corpus.metadata and corpus.written["text"].tolist() == ["", "", "N/A", "", ""]


def test_every_document_knows_its_file_and_row():
    sheet = [["Report"], [], ["Message", "Category"], [ENGLISH[0], "a"], [], [], [ENGLISH[1], "b"]]
    files = [
        ("a.xlsx", saved(workbook(s=sheet))),
        ("bad.pdf", b"x"),
        ("c.txt", b"one line\n\nand a second\nthird"),
    ]
    corpus = read_uploads(files[:1])
    assert corpus.rows.tolist() == [4, 7] and corpus.ids == ["1", "4"]
    corpus = read_uploads(files, split="line").take([1, 2, 3])
    assert [corpus.origin.report[n].name for n in corpus.files] == ["a.xlsx", "c.txt", "c.txt"]
    assert corpus.rows.tolist() == [7, 1, 3]


def test_a_dataframe_is_guessed_like_a_file_and_kept(tmp_path):
    frame = pd.DataFrame(ROWS, columns=NAMES, index=[50, 40, 30, 20, 10]).replace("", None)
    frame = frame.assign(date=pd.to_datetime(frame["date"]), rating=pd.to_numeric(frame["rating"]))
    corpus = tv.read(frame)
    assert fields(corpus)[:4] == fields(one("t.csv", FILE))[:4]
    assert corpus.metadata["rating"].tolist() == ["10", "9", "", "2", "2"]
    pd.testing.assert_frame_equal(tv.refine(corpus, tv.Refinement(with_labels="ice")).source_table(), frame)
    pd.testing.assert_frame_equal(corpus.take([1, 3]).source_table(), frame.iloc[[1, 3]])
    tv.save_project(tv.Project(corpus), tmp_path / "p.textviz")
    table = tv.open_project(tmp_path / "p.textviz").loaded.source_table()
    assert list(table) == NAMES and table.index.tolist() == [50, 40, 30, 20, 10]
    assert "not_for_frames" in keys(tv.read(frame, sheet="x").notes)
    assert tv.read(pd.DataFrame({0: ENGLISH, 1: [["x", "y"]] * len(ENGLISH)}), text=0, labels=1).labels[
        0
    ] == ["x", "y"]


@pytest.mark.parametrize("first", [{}, {"text": ["title", "text"]}, {"split": "sentence"}])
@pytest.mark.parametrize(
    "choice", [{"text": "title"}, {"text": ["text", "title"]}, {"labels": "rating"}, {"date": ""}, {"id": ""}]
)
def test_choosing_columns_again_is_like_reading_again(first, choice):
    chosen = choose_columns(one("t.csv", FILE, **first), **choice)
    assert fields(chosen) == fields(one("t.csv", FILE, **chosen.origin.options.keywords()))
    assert chosen.source_table().to_numpy().tolist() == ROWS


def test_columns_of_the_first_release_can_be_chosen_again():
    read = one("t.csv", FILE)
    old = tv.Corpus(
        read.texts, read.labels, read.ids, read.dates, read.sources, read.metadata, origin=read.origin
    )
    other = choose_columns(old, text="title", labels="", date="", id="")
    assert other.texts == [row[1] for row in ROWS] and not other.label_rows
    assert fields(choose_columns(other, text="text", labels="tags", date="date", id="id")) == fields(read)


def test_merges_and_filters_wait_for_their_column():
    corpus = one("t.csv", FILE)
    before = tv.Refinement(with_labels="gear", until="2021").merging(["gear", "ice"], "both")
    cleared = choose_columns(corpus, labels="", date="")
    paused = before.carried(corpus, cleared)
    assert len(tv.refine(cleared, paused)) == 5 and not list(changes(paused, cleared))
    assert paused.carried(cleared, choose_columns(cleared, labels="tags", date="date")) == before


@pytest.mark.parametrize("into", ["gear", "both"])
def test_the_filter_follows_a_merge_that_is_taken_back(into):
    corpus = one("t.csv", FILE)
    merged = replace(tv.Refinement().merging(["gear", "ice"], into), with_labels=into)
    (apart,) = (
        take_back(merged) for _, name, take_back in changes(merged, corpus) if name == "merged_labels"
    )
    assert apart.with_labels == ("gear", "ice") and tv.refine(corpus, apart).ids == ["a2", "a4"]


def test_non_answers_are_kept_and_are_no_duplicates():
    nothing = ["(空)", "（跳过）", "无。", "N/A", "n.a.", "No comment", "Nothing to add!", "-", "", "(空)"]
    corpus = tv.Corpus.from_texts([*nothing, "No hot water", "无法开机", "好", "好"])
    assert corpus.no_answer.tolist() == [True] * 10 + [False] * 4
    assert np.flatnonzero(corpus.is_duplicate).tolist() == [13]


def test_numbers_and_keywords():
    table = {"text": ENGLISH[:3], "stars": ["10 stars", "N/A", "2,5"], "Author Keywords": ["a b; c", "c", ""]}
    corpus = tv.read(pd.DataFrame(table), labels="stars")
    np.testing.assert_array_equal(corpus.numbers("stars"), [10, np.nan, 2.5])
    assert corpus.numbers("text") is None and corpus.keywords == ("a b", "c")
    assert tv.refine(corpus, tv.Refinement(filters=tv.Filter("stars", low=3))).ids == ["1"]


def test_sentence_ends():
    text = "Dr. Li left at 3.5 p.m. today. 他走了。”Why?\nA wrapped\nline\n\nEnd"
    assert [text[:end][-3:] for end in sentence_ends(text)] == ["ay.", "了。”", "hy?", "e\n\n"]


def test_taking_a_change_back_keeps_what_was_changed_since():
    drawn = tv.Refinement(drop_duplicates=True, dropped_labels="gear")
    since = replace(drawn.merging(["ice"], "cold"), dropped_labels=("gear", "fuel"))
    for _, _, take_back in changes(drawn):
        since = take_back(since)
    assert since == tv.Refinement(merged_labels={"ice": "cold"}, dropped_labels="fuel")
