"""Texts in memory, splitting, filters, label changes, duplicates and the samples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, csv_text, one
from textviz.analysis.overview import duplicates, overview
from textviz.export.script import reading
from textviz.ingest.samples import SAMPLES
from textviz.ingest.split import pieces

ROWS = [
    ["id", "text", "label", "date", "city", "stars"],
    ["a", "Gear stuck. We went around.", "Ground Conflict; Critical", "2020-12-31", "Oslo", "1"],
    ["b", "Smoke in the cabin.", "Smoke", "2021-03-04", "Rome", "5"],
    ["c", "Smoke in the cabin.", "Fumes", "2021-12-31", "Oslo", "10"],
    ["d", "A bird strike.", "", "", "", ""],
]


@pytest.fixture
def corpus():
    return one("t.csv", csv_text(ROWS))


@pytest.mark.parametrize(
    "kind", [list, tuple, iter, np.array, lambda x: pd.Series(x, index=[7, 3]), pd.DataFrame]
)
def test_from_texts_takes_what_people_pass(kind):
    corpus = tv.Corpus.from_texts(kind(["one", "two"]), labels=kind([0, 1]))
    assert (corpus.texts, corpus.labels) == (["one", "two"], [["0"], ["1"]])
    assert type(corpus.texts[0]) is str


def test_from_texts_with_gaps():
    texts = pd.Series(["one", np.nan, None, 7])
    corpus = tv.Corpus.from_texts(
        texts, [1.0, np.nan, np.array(["a", "b", "a"]), pd.NA], pd.to_datetime(["2021-03-04", None] * 2)
    )
    assert (corpus.texts, corpus.labels) == (["one", "", "", "7"], [["1"], [], ["a", "b"], []])
    assert list(corpus.dates.astype(str)) == ["2021-03-04", "NaT"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one text"], "not a str"),
        ([[["a", "b"]]], r"texts\[0\] is a list"),
        ([[b"a"]], "Decode"),
        ([["a", "b"], "xy"], "`labels` must be a list"),
        ([["a", "b"], ["x"]], "2 texts but 1"),
        ([["a"], None, ["03/04/2021"]], "not clearly a date"),
    ],
)
def test_from_texts_refuses(arguments, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.Corpus.from_texts(*arguments)


def test_pieces():
    text = "Dr. Li paid $3.50 in the U.S. today. Was it fair?\nYes.\n\n他说：“好。”然后走了！"
    assert pieces(text, "paragraph") == text.split("\n\n")
    assert pieces(text, "line") == text.replace("\n\n", "\n").split("\n")
    sentences = ["Dr. Li paid $3.50 in the U.S. today.", "Was it fair?", "Yes.", "他说：“好。”", "然后走了！"]
    assert pieces(text, "sentence") == sentences
    assert pieces("one two three four five", "length", 10) == ["one two", "three", "four five"]
    assert pieces(" ", "sentence") == [""]


def test_pieces_keep_what_is_known_of_their_source(corpus):
    cut = tv.refine(
        corpus, tv.Refinement(split="sentence", added_labels={"mine": ["a"]}, only_ids=["a", "b-s1"])
    )
    assert cut.texts == ["Gear stuck.", "We went around.", "Smoke in the cabin."]
    assert (cut.ids, list(cut.sources)) == (["a-s1", "a-s2", "b-s1"], [0, 0, 1])
    assert cut.labels[1] == ["Ground Conflict", "Critical", "mine"]
    assert (str(cut.dates[1]), cut.metadata["city"][1]) == ("2020-12-31", "Oslo")


@pytest.mark.parametrize(
    ("settings", "ids"),
    [
        ({"with_labels": ["Smoke", "Critical"]}, "ab"),
        ({"since": "2021"}, "bc"),
        ({"until": 2021}, "abc"),
        ({"filters": tv.Filter("stars", [1, 5])}, "ab"),
        ({"until": "2021-03"}, "ab"),
        ({"until": "2021/3/3"}, "a"),
        ({"since": "2021-03-04", "until": "2021-03-04"}, "b"),
        ({"filters": tv.Filter("city", "Oslo")}, "ac"),
        ({"filters": [tv.Filter("stars", low=2), tv.Filter("city", ["Rome"], exclude=True)]}, "c"),
        ({"filters": tv.Filter("", contains="SMOKE", exclude=True)}, "ad"),
        ({"drop_duplicates": True}, "abd"),
        ({"drop_duplicates": True, "with_labels": "Fumes"}, "c"),
    ],
)
def test_filters(corpus, settings, ids):
    assert "".join(tv.refine(corpus, tv.Refinement(**settings)).ids) == ids


@pytest.mark.parametrize(
    "settings",
    [{"with_labels": "Fog"}, {"since": "soon"}, {"filters": tv.Filter("x", "y")}, {"split": "word"}],
)
def test_bad_refinements(corpus, settings):
    with pytest.raises(tv.TextvizError):
        tv.refine(corpus, tv.Refinement(**settings))


def test_labels_are_merged_and_dropped(corpus):
    assert list(overview(corpus).labels["label"]) == ["Critical", "Fumes", "Ground Conflict", "Smoke"]
    merged = (
        tv.Refinement(dropped_labels="Critical")
        .merging(["Smoke", "Fumes"], "Smoke")
        .merging(["Smoke"], "Air")
    )
    assert tv.refine(corpus, merged).labels == [["Ground Conflict"], ["Air"], ["Air"], []]
    assert corpus.labels[1] == ["Smoke"]


def test_refinements_outlast_another_reading(corpus):
    before = tv.Refinement(
        added_labels={"x": ["b"]}, with_labels=["x", "Fumes"], filters=tv.Filter("city", "Rome")
    )
    again = one("t.csv", csv_text(ROWS), id="", labels="city")
    assert before.carried(corpus, again) == replace(
        before, added_labels={"x": ["2"]}, with_labels="x", paused_labels="Fumes"
    )


def test_overview(corpus):
    seen = overview(corpus)
    assert seen.median_length == 19
    assert seen.lengths.to_numpy().tolist() == [[10, 14, 1], [15, 19, 2], [20, 29, 1]]
    assert list(seen.dates["period"]) == ["2020-12", "2021-03", "2021-12"]
    assert duplicates(corpus).to_numpy().tolist() == [[1, 2, "Smoke in the cabin."]]


def test_the_reading_is_kept_with_a_project_and_can_be_repeated(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(csv_text(ROWS), encoding="utf-8", newline="")
    corpus = tv.read(tmp_path / "t.csv", labels="city", date="", encoding={"t.csv": "utf-8"})
    refinement = tv.Refinement(filters=tv.Filter("stars", low=2))
    tv.save_project(tv.Project(corpus, refinement), tmp_path / "p.textviz")
    project = tv.open_project(tmp_path / "p.textviz")
    assert (project.loaded.origin.report, project.refinement) == (corpus.origin.report, refinement)
    call = reading(project.loaded.origin)
    assert call == "tv.read('t.csv', labels='city', date='', encoding={'t.csv': 'utf-8'})"
    monkeypatch.chdir(tmp_path)
    assert eval(call).table().equals(corpus.table())


def test_samples():
    sotu, hotline = tv.sample("sotu"), tv.sample("hotline")
    assert set(sotu.label_rows) == {"Democratic", "Republican"}
    assert len(set(sotu.sources)) == sotu.metadata["year"].nunique() == 34
    assert len(hotline) >= 300 and all(hotline.labels) and not np.isnat(hotline.dates).any()
    assert reading(tv.sample("sotu", labels="president").origin) == "tv.sample('sotu', labels='president')"


def test_the_nine_titles_give_the_textbook_counts():
    terms = tv.preprocess(tv.sample("nine_titles"), **SAMPLES["nine_titles"].text)
    counts = terms.counts.toarray()
    titles = {x: np.repeat(range(1, 10), counts[:, n]).tolist() for n, x in enumerate(terms.vocabulary)}
    assert titles == {
        "book": [3, 4], "dad": [6, 9], "dummies": [2, 8], "estate": [7, 9], "guide": [1, 6],
        "investing": list(range(1, 10)), "market": [1, 3], "real": [7, 9], "rich": [6, 6, 9],
        "stock": [1, 3, 8], "value": [4, 5],
    }  # fmt: skip


def test_either_language_can_be_studied():
    chinese, english = [*CHINESE, "新买的 iPhone 很好用"], [*ENGLISH, "We flew to 北京 in the morning."]
    mixed = tv.Corpus.from_texts([*chinese, *english, "2021"])
    assert [tv.refine(mixed, tv.Refinement(language=x)).texts for x in ("zh", "en")] == [chinese, english]
    assert mixed.is_mixed
    assert not tv.Corpus.from_texts(chinese * 10 + ["Fine room"]).is_mixed
    with pytest.raises(tv.TextvizError, match="zh, en"):
        tv.Refinement(language="fr")


@pytest.mark.parametrize("unit", ["line", "paragraph", "sentence"])
def test_a_ruled_line_is_no_document(unit):
    assert pieces("It rained.\n\n_____\n\n* * *\n\nWe left.\n\n👍", unit) == ["It rained.", "We left.", "👍"]


def test_a_stray_date_is_left_out_of_the_chart_and_counted():
    dates = [*(np.datetime64("2020-01-01") + np.arange(300)).astype(str), "1920-01-01"]
    seen = overview(tv.Corpus.from_texts(["text"] * 301, dates=dates))
    assert (seen.dates["period"][0], seen.dates["documents"].sum(), seen.n_stray_dates) == ("2020-01", 300, 1)


def test_a_latin_full_stop_between_chinese_characters_ends_a_sentence():
    assert pieces("误差为0.5米.本文给出解法.", "sentence") == ["误差为0.5米.", "本文给出解法."]
