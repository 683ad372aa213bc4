"""The one list of what was done to the data, and what is doubtful."""

import pandas as pd

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, one
from textviz.analysis.look import data_notes
from textviz.cli import main


def said(corpus):
    return {note.key.partition(".")[2]: dict(note.values) for note in data_notes(corpus)}


def survey():
    texts = [f"{text} {n % 14}" for n, text in enumerate([*ENGLISH, *CHINESE] * 4)]
    columns = {
        "date": ["2024-01-05", "2024-03-02", "2024-02-11", "1900-01-01"] * 7,
        "rating": [1, 2, 4, 99] * 7,
        "cabin": ["Economy", "Economy", "economy", "First"] * 7,
        "user": list("bcdefgh") * 4,
        "type": [f"seat {n // 2}" for n in range(28)],
    }
    return pd.DataFrame({"text": texts, **columns})


def test_each_thing_done_or_doubtful_is_listed_once():
    assert said(tv.read(survey())) == {
        "no_dates": {"count": 7, "column": "date", "example": "1900-01-01"},
        "codes": {"columns": "rating (99)"},
        "spellings": {"columns": "cabin", "example": "economy → Economy"},
        "copies": {"count": 14},
        "languages": {},
        "sources": {"column": "user", "count": 7},
        "labels": {"column": "type", "count": 14, "small": 14},
    }
    changed = tv.read(survey(), as_written=["date", "rating", "cabin"], source="", labels="cabin")
    assert list(said(tv.refine(changed, tv.Refinement(drop_duplicates=True, language="en")))) == [
        "as_written"
    ]
    assert not said(tv.sample("hotline"))


def test_a_rating_that_is_no_number_is_named():
    table = pd.DataFrame({"text": [f"Stay number {n} was fine." for n in range(20)]})
    corpus = tv.read(table.assign(rating=["N/A", "about 4", *"123451234512345123"]))
    assert said(corpus) == {"unread": {"columns": "rating (about 4)"}}


def test_the_interviewer_is_named_until_left_out():
    corpus = one("a.txt", "".join(f"Jo: What then?\nSam: {text}\n" for text in ENGLISH))
    assert said(corpus)["interviewer"] == {"names": "Jo", "count": 4}
    answers = tv.refine(corpus, tv.Refinement(filters=[tv.Filter("speaker", "Jo", exclude=True)]))
    assert list(said(answers)) == ["sources"]


def test_the_commands_print_it(tmp_path, capsys):
    survey().to_csv(tmp_path / "a.csv", index=False)
    main(["topics", str(tmp_path / "a.csv"), "-k", "2", "--model", "nmf", "--out", str(tmp_path)])
    printed = capsys.readouterr().err
    assert all(printed.count(str(note)) == 1 for note in data_notes(tv.read(tmp_path / "a.csv")))
