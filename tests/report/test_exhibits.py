"""An exhibit has the same numbers in its figure, CSV and pin, the command, the workbook and each report."""

import io
import json
import re

import numpy as np
import pandas as pd
import pptx
import pytest

import textviz as tv
from tests.report.test_forms import all_text
from textviz import wording
from textviz.cli import main
from textviz.exhibits import EXHIBITS, exhibit_class
from textviz.export.figure_data import data_csv
from textviz.export.pins import exhibit_json, opened, title_of
from textviz.export.report import SUFFIXES, report_file
from textviz.export.report.draft import Draft, capitalised
from textviz.export.tables import worded
from textviz.export.workbook import sheet_title
from textviz.plots.chart import Chart
from textviz.project.project import Pin

CHANGED = {
    "topics": {"n_topics": 4, "seed": 2},
    "tables": {
        "period": "month",
        "every": 2,
        "columns": ["rating"],
        "relevance": 0.2,
        "breaks": "2023-09-01",
    },
    "refinement": {"since": "2023-02-01"},
}
SEVERAL_COLUMNS = {"tables": {"columns": ["cabin", "date"]}}
_NAME = 28  # letters of a sheet's name that are never cut
PICTURES = ("map", "networks", "coword")  # their pages pin them as pictures, and they need a browser


def numbers(table):
    return table.select_dtypes("number").dropna(axis=1, how="all").to_numpy(float)


def rounded(figure):
    return json.loads(figure.to_json(), parse_float=lambda x: round(float(x), 6))


def has_numbers(written, table):
    """Whether each column of numbers of `table` is a column of `written`, whatever its heading."""
    return len(written) == len(table) and all(
        any(np.allclose(x, y, atol=1e-5, equal_nan=True) for y in numbers(written).T)
        for x in numbers(table).T
    )


@pytest.fixture(scope="module", params=[{}, CHANGED, SEVERAL_COLUMNS], ids=["default", "changed", "columns"])
def work(request, reviews, tmp_path_factory):
    """A project with a batch and non-answers, its exhibits, and what each front end has made of it."""
    first = reviews(planted=True, unanswered=150).change(sweep={"last": 4}, **request.param)
    later = pd.DataFrame({"text": [f"slow wifi portal password {x} signal" for x in range(60)], "cabin": "a"})
    project = first.add(later.assign(date="2024-08-30", rating=1))
    names = [x for x in EXHIBITS if exhibit_class(x).is_offered(project) and x not in PICTURES]
    project = project.change(report={"sections": ["summary", *names]})
    folder = tmp_path_factory.mktemp("exhibits")
    tv.save_project(project, folder / "p.textviz")
    assert (
        main(["topics", str(folder / "p.textviz"), "--out", str(folder), "--sweep", "2", "4", "--evolution"])
        == 0
    )
    sheets = pd.read_excel(io.BytesIO(tv.workbook(project)), None, engine="openpyxl")
    exhibits = {name: exhibit_class(name).of(project) for name in [*names, "contrast"]}
    return project, exhibits, folder, {title.partition(" ")[2][:_NAME]: x for title, x in sheets.items()}


def test_the_command_and_the_workbook_have_every_table(work):
    project, exhibits, folder, sheets = work
    for name in exhibits.keys() - {"contrast"}:
        is_written = name in ("sweep", "evolution") or exhibit_class(name).is_usual(project, "tables")
        for key, table in exhibits[name].tables().items():
            if len(table):
                sheet = sheets[sheet_title(key)[:_NAME]]
                assert list(sheet) == list(worded(table)) and has_numbers(sheet, worded(table)), key
                assert not [x for x in sheet if re.fullmatch("[a-z_]{2,}", x)], key  # every heading is worded
                assert not is_written or has_numbers(pd.read_csv(folder / f"{key}.csv"), table), key


def test_a_figure_draws_the_numbers_of_its_csv(work):
    for name, exhibit in work[1].items():
        if not isinstance(chart := exhibit.chart(), Chart):
            continue
        figure = exhibit.figure()
        written = pd.read_csv(io.BytesIO(data_csv(figure))).set_axis(exhibit.table.index)
        for trace in (x for x in figure.data if x.type != "heatmap"):
            drawn = trace.x if chart.has_rows else trace.y
            if chart.kind == "heat":
                drawn = figure.data[0].z
                drawn = [row[trace.x[0]] for row in drawn]
            for (point,), value in zip(trace.customdata, drawn, strict=True):
                row = numbers(written.loc[[point]]) if point >= 0 else np.nan
                assert np.isclose([row, 100 * row], value, atol=1e-4, equal_nan=True).any(), name


def test_tv_plot_draws_every_exhibit_as_the_page_does(work):
    project, exhibits, *_ = work
    for name in ("topics", "rating", "drivers", "news", "new_subjects", "trends", "groups", "evolution"):
        assert getattr(tv.plot, name)(project).to_json() == exhibits[name].figure().to_json()


def test_shares_are_of_the_documents_that_have_an_answer(work):
    project, exhibits, *_ = work
    n = int((~project.corpus.no_answer).sum())
    assert n < len(project.corpus) - 100
    counts = exhibits["topics"].table
    assert np.allclose(counts["document_share"], counts["documents"] / n)
    for name, by in (("trends", "period"), ("groups", "group")):
        table = exhibits[name].table
        assert table.drop_duplicates(by)["documents"].sum() == n
        assert np.allclose(table["document_share"], table["topic_documents"] / table["documents"])
    assert all(f"{n:,} documents with an answer" in exhibits[x].base for x in ("topics", "trends", "groups"))


def test_the_documents_behind_a_point_are_those_that_it_counts(work):
    project, exhibits, *_ = work
    for name, count in {
        "topics": "documents",
        "trends": "topic_documents",
        "groups": "topic_documents",
        "news": "now",
    }.items():
        for point, n in exhibits[name].table[count].head(12).items():
            model, topic, rows, *_ = exhibits[name].behind(project, point)[0]
            assert model.members[slice(None) if rows is None else rows, topic].sum() == n, name


def test_a_pin_keeps_the_record_and_speaks_the_readers_language(work):
    for name, exhibit in work[1].items():
        if exhibit.chart() is not None:
            pin = Pin("exhibit", "", exhibit_json(exhibit))
            with wording.speaking("zh"):
                again = opened(pin)
                assert rounded(again.figure()) == rounded(exhibit.figure()), name
                assert (title_of(pin), again.base, again.findings()) == (
                    exhibit.title,
                    exhibit.base,
                    exhibit.findings(),
                )


@pytest.mark.parametrize(
    "damage", [{"table": 3}, {"notes": [{"note": "exhibits.base", "values": []}]}, {"other": 1}]
)
def test_a_damaged_pin_is_refused(project, damage):
    record = json.loads(exhibit_json(exhibit_class("topics").of(project)))
    with pytest.raises(tv.TextvizError, match="damaged"):
        opened(Pin("exhibit", "", json.dumps(record | {"fields": record["fields"] | damage})))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_report_has_every_finding_base_and_printed_number(work, suffix, monkeypatch):
    project, exhibits, *_ = work
    monkeypatch.setattr("textviz.export.report.office.images", lambda figures, **_: [b""] * len(figures))
    monkeypatch.setattr("textviz.export.report.outline.noun_for", lambda project: "")
    paper, findings = (
        report_file(project.change(report={"preset": x}), suffix)[0] for x in ("paper", "findings")
    )
    in_paper, in_findings = (all_text(x, suffix).replace("−", "-").lower() for x in (paper, findings))
    for name in exhibits.keys() - {"contrast"}:
        exhibit = exhibits[name]
        cells = [x for table in Draft(project).tables(exhibit, "") for row in table.rows for x in row]
        for text in [*exhibit.findings(), exhibit.base, *cells] if len(exhibit.table) else []:
            assert re.sub(r"\s", "", text).lower() in in_paper, name
        for text in [exhibit.headline()] if exhibit.headline() else exhibit.findings()[:1]:
            assert re.sub(r"\s", "", text).lower() in in_findings, name
    if suffix == ".pptx":
        slides = {x.shapes.title.text: x for x in pptx.Presentation(io.BytesIO(findings)).slides}
        telling = [x for name, x in exhibits.items() if x.headline() and name != "contrast"]
        assert len(telling) > 3
        for exhibit in telling:
            chart = next(x.chart for x in slides[capitalised(exhibit.headline())].shapes if x.has_chart)
            drawn = np.array([x.values for x in chart.series], float)
            assert np.allclose(drawn, [x.values for x in exhibit.slide_chart().series], equal_nan=True)


def test_the_table_of_weights_lists_every_topic_that_counts_a_document():
    project = tv.Project(tv.sample("reviews"))
    listed = project.result("document_table")["counted_under"].str.split("; ").explode().value_counts()
    assert [listed[str(topic + 1)] for topic in project.model.shown] == project.model.sizes.tolist()
