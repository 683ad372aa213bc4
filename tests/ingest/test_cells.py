"""Dates and labels."""

import pandas as pd
import pytest

import textviz as tv
from tests.ingest.making import ENGLISH, csv_text, keys, one
from textviz.ingest.dates import parse_dates

FOURTH_OF_MARCH = [
    "2021-03-04", "2021/3/4", "2021.3.4", "2021年3月4日", "２０２１年３月４日", "20210304",
    "2021-03-04T23:10:00+08:00", "2021/3/4 9:05", "2021年3月4日 下午3:00", "4 March 2021", "March 4th, 2021",
    "04-Mar-21", "Thu, 4 Mar 2021 10:00:00 GMT", "Thu Mar 04 10:00:00 +0000 2021",
    "44259", "44259.5", "1614852000", "1614852000000",
]  # fmt: skip


def table(name, cells, **options):
    rows = [["text", name], *([ENGLISH[n % 4], cell] for n, cell in enumerate(cells))]
    return one("t.csv", csv_text(rows), **options)


def test_dates():
    forms = dict.fromkeys(FOURTH_OF_MARCH, "2021-03-04") | {"1790-01-08": "1790-01-08", "": "NaT"}
    forms |= dict.fromkeys(["202103", "2021-03", "2021年3月", "Mar 2021", "3/2021"], "2021-03-01")
    forms |= dict.fromkeys(["2021", "2021年", "2021.0", "2021Q1"], "2021-01-01")
    corpus = table("date", forms)
    assert dict(zip(forms, corpus.dates.astype(str), strict=True)) == forms
    assert not corpus.notes


def test_ambiguous_dates_are_said_to_be_so():
    corpus = table("date", ["03/04/2021", "05/06/2021"])
    assert (str(corpus.dates[0]), keys(corpus.notes)) == ("2021-03-04", ["assumed_month_first"])
    chosen = table("date", ["03/04/2021", "05/06/2021"], day_first=True)
    assert (str(chosen.dates[0]), chosen.notes) == ("2021-04-03", ())


@pytest.mark.parametrize(("other", "day"), [("25/06/2021", "2021-04-03"), ("06/25/21", "2021-03-04")])
def test_one_clear_date_settles_the_column(other, day):
    found = parse_dates(["03/04/2021", other])
    assert (str(found.days[0]), str(found.days[1]), found.doubtful) == (day, "2021-06-25", "")


def test_what_is_no_date_is_reported_and_kept():
    corpus = table("date", ["2021-03-04", "2021-03-05", "2021-02-31", "soon"])
    assert dict(corpus.notes[0].values)["count"] == 2
    assert corpus.metadata["date"][3] == "soon"


def test_numbers_are_dates_only_by_name():
    assert table("price", ["1999", "2021", "45000"]).origin.layouts[0].date == ""


@pytest.mark.parametrize("cell", ["a;b", "a； b", "a|b", '["a", "b"]', "['a', 'b']", "a; b;", "a,b", "a、b"])
def test_several_labels(cell):
    assert table("label", [cell, "a", "", "[]"]).labels == [["a", "b"], ["a"], [], []]


def test_a_comma_within_a_label():
    cells = ["Food, drink", "Travel", "文化、体育", "Food, drink"]
    assert table("category", cells).labels == [[x] for x in cells]


def test_the_label_separator_can_be_changed():
    assert table("label", ["a/b;c"], label_separator="/").labels == [["a", "b;c"]]
    assert table("label", ["a;b"], label_separator="").labels == [["a;b"]]
    assert table("label", ["a;b"], labels="").labels == [[]]


def test_several_label_columns():
    rows = [["text", "kind", "rude", "spam"], [ENGLISH[0], "x", "1", "0"], [ENGLISH[1], "y", "1", "1"]]
    corpus = one("t.csv", csv_text(rows), labels=["kind", "rude", "spam"])
    assert corpus.labels == [["x", "rude"], ["y", "rude", "spam"]]


def test_keywords_take_their_commonest_spelling_and_single_codes_stay_apart():
    listed = ["lda; Text mining", "LDA; ＬＤＡ", "LDA; text  mining", "Text mining"]
    both = ["LDA", "Text mining"]
    frame = pd.DataFrame({"text": ["Some words."] * 4, "keywords": listed})
    assert tv.read(frame, labels="keywords").labels == [both, ["LDA"], both, ["Text mining"]]
    assert tv.read(frame.assign(grade=list("aAbB")), labels="grade").labels == [["a"], ["A"], ["b"], ["B"]]
