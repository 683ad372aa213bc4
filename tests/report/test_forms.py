"""The three forms hold one report, as text, and nothing that was to be left out."""

import html
import io
import json
import re
import zipfile
from dataclasses import replace

import docx
import openpyxl
import pandas as pd
import plotly.graph_objects as go
import pptx
import pytest
from lxml import etree

import textviz as tv
from textviz import wording
from textviz.cli import main
from textviz.export.pins import figure_json, made_by, table_json
from textviz.export.report import SUFFIXES, report_file
from textviz.export.report.blocks import Caption, Table, Text
from textviz.export.report.fitting import PADDING, panels
from textviz.export.report.outline import build
from textviz.paths import DATA
from textviz.plots.chart import Chart, Series
from textviz.plots.lettering import ems
from textviz.plots.theme import xml_safe
from textviz.project.project import Pin

HOSTILE = [
    "=1+1",
    '<img src="http://a.example/x">]]>&amp;',
    "<r><t>x</t></r>",
    "a\x00b\x0bc\x1bd\ufffe",
    "{cite}",
]
PAPER = ["topics", "words", "drivers", "trends", "pins", "profiles", "methods"]  # none needs a browser


def parts(content):
    """Each file within an Office file, and within its charts' sheets."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            yield from parts(archive.read(name)) if name.endswith(".xlsx") else [(name, archive.read(name))]


def all_text(content, suffix):
    """Everything that anyone could find in the file, without markup or spaces."""
    if suffix == ".html":
        page = re.sub(r"<script>.*?</script>|</?(b|i|small|sup)>", "", content.decode(), flags=re.S)
        return re.sub(r"\s", "", html.unescape(page))
    roots = [etree.fromstring(x) for name, x in parts(content) if name.endswith((".xml", ".rels"))]
    found = [x for root in roots for x in (*root.itertext(), *root.xpath("//@*"))]
    return re.sub(r"\s", "", "".join(found))


def made(project, suffix, **settings):
    return report_file(project.change(report=settings), suffix)[0]


def table_pin(frame, title="Scores", **more):
    return Pin("table", title, frame.to_json(orient="split", index=False), **more)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("settings", [{}, {"preset": "paper", "sections": PAPER}])
def test_each_form_holds_every_block(project, suffix, settings):
    found = all_text(made(project, suffix, **settings), suffix)
    report, _ = build(project.change(report=settings))
    wanted = [report.title, report.subtitle, *(x.heading for x in report.sections if x.blocks)]
    for block in report.blocks:
        wanted += [block.text] if isinstance(block, Text) else [str(block.caption), block.caption.note]
        wanted += [cell for row in getattr(block, "rows", ()) for cell in row]
    found = re.sub(r"SEQ(Figure|Table)", "", found)
    assert not [x for x in wanted if re.sub(r"\s", "", x) not in found]


def test_word_has_real_headings_numbered_captions_and_three_line_tables(project):
    document = docx.Document(io.BytesIO(made(project, ".docx", preset="paper", sections=PAPER, title="Mine")))
    styled = [(x.style.name, x.text) for x in document.paragraphs]
    assert styled[0] == ("Title", "Mine")
    assert ("Heading 2", "1.3 Topic model") in styled
    for kind, n in (("Figure", len(document.inline_shapes)), ("Table", len(document.tables))):
        captions = [text for style, text in styled if style == "Caption" and text.startswith(kind)]
        assert [int(x.split()[1][:-1]) for x in captions] == list(range(1, n + 1)) != []
    for table in document.tables:
        lines = table._tbl.xpath("w:tblPr/w:tblBorders/* | w:tr[1]/w:tc[1]//w:tcBorders/*")
        assert [etree.QName(x).localname for x in lines] == ["top", "bottom", "bottom"]


def test_slides_have_one_for_each_topic_and_charts_that_can_be_edited(project):
    deck = pptx.Presentation(io.BytesIO(made(project, ".pptx")))
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert [titles.count(title) for title in project.model.titles] == [1, 1, 1]
    chart = next(x.chart for slide in deck.slides for x in slide.shapes if x.has_chart)
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))["Sheet1"]
    drawn = list(zip(chart.plots[0].categories, chart.series[0].values, strict=True))
    assert [name for name, _ in drawn] == [row[0] for row in sheet.values][1:] == project.model.titles
    assert [share for _, share in drawn] == pytest.approx(project.model.document_shares)


def test_long_tables_and_text_stay_on_their_slides(project):
    wide = pd.DataFrame({f"A long heading {i}": [12345.678, 0.379] * 15 for i in range(14)})
    passage = Pin("passage", "T" * 900, json.dumps({"text": "word " * 9000, "marks": []}), "note " * 2000)
    pinned = project.change(pins=[table_pin(wide.assign(text="长" * 999)), passage])
    deck = pptx.Presentation(io.BytesIO(made(pinned, ".pptx", sections=["pins"])))
    shapes = [x for slide in deck.slides for x in slide.shapes]
    assert all(x.top + x.height <= deck.slide_height and x.left + x.width <= deck.slide_width for x in shapes)
    cells = [cell.text for x in shapes if x.has_table for cell in x.table.iter_cells()]
    assert cells.count("0.38") >= 14 * 12 and "12,345.68" in cells


def test_numbers_are_never_narrower_than_their_columns():
    rows = [("a word " * 9, *(f"-{10**i:,}.379" for i in range(12)))]
    table = Table(Caption("Table", 1, ""), ("text", *"abcdefghijkl"), rows, (False, *[True] * 12))
    pieces = panels(table, 50)
    assert [x for panel in pieces for x in panel.head[1:]] == list("abcdefghijkl")
    for panel in pieces:
        assert sum(panel.widths) == pytest.approx(50)
        assert all(
            ems(x) + PADDING <= width for x, width in zip(panel.rows[0][1:], panel.widths[1:], strict=True)
        )


@pytest.mark.parametrize("suffix", [".docx", ".pptx"])
@pytest.mark.parametrize("hostile", HOSTILE)
def test_hostile_text_stays_text(project, suffix, hostile):
    corpus = replace(project.loaded, texts=[f"{hostile} {x}" for x in project.loaded.texts], name=hostile)
    work = tv.Project(
        corpus, topics=project.topics, pins=[table_pin(pd.DataFrame({hostile: [hostile]}), hostile)]
    )
    work = work.change(edits=[tv.TopicEdit.of(work.model, "rename", 0, hostile)])
    content = made(work, suffix, title=hostile)
    assert all_text(content, suffix).count(re.sub(r"\s", "", Text(hostile).text)) > 5  # and it is all XML
    assert not [name for name, x in parts(content) if re.search(rb"<f>|<img|TargetMode|<hyperlink", x)]


@pytest.mark.parametrize("hostile", HOSTILE)
def test_a_charts_sheet_holds_no_formula(hostile):
    from textviz.export.report.charts import ChartData

    chart = Chart("bars", [hostile], [Series(hostile, [1])], "", "count")
    sheet = openpyxl.load_workbook(io.BytesIO(ChartData(chart).xlsx_blob)).active
    assert {(sheet[x].value, sheet[x].data_type) for x in ("A2", "B1")} == {(xml_safe(hostile), "s")}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_without_source_text_no_part_of_the_file_has_any(suffix):
    corpus = tv.sample("hotline")
    pins = [
        Pin("passage", "#1", json.dumps({"text": corpus.texts[0], "marks": []}), quotes=True),
        table_pin(pd.DataFrame({"text": corpus.texts[:5]}), quotes=True),
    ]
    project = tv.Project(corpus, pins=pins, report={"sections": ["preset", "words", "settings"]})
    project = project.change(tables={"columns": ["text"]})  # each group is then named by a whole text
    project = project.change(edits=[tv.TopicEdit.of(project.model, "move", 1, rows=[0, 1])])
    stretches = {x[i : i + 12] for x in corpus.texts for i in range(len(x) - 12)}

    def n_quoted(quotes):
        found = all_text(made(project, suffix, quotes=quotes), suffix)
        return len(stretches.intersection(found[i : i + 12] for i in range(len(found))))

    assert n_quoted(True) > 500
    assert n_quoted(False) == 0


@pytest.mark.parametrize("suffix", [".docx", ".pptx"])
def test_a_missing_browser_is_named_and_the_rest_is_written(project, suffix, tmp_path, monkeypatch):
    def no_browser(*_, **__):
        raise tv.TextvizError("figures.no_browser")

    monkeypatch.setattr("textviz.export.report.office.images", no_browser)
    pinned = project.change(pins=[Pin("figure", "Mine", figure_json(go.Figure(go.Bar(y=[1]))))])
    (note,) = tv.save_report(pinned, tmp_path / f"r{suffix}", sections=["topics", "pins"])
    assert note.startswith("Not drawn:") and "Chromium" in note
    found = all_text((tmp_path / f"r{suffix}").read_bytes(), suffix)
    assert "Chromium" in found and "thelargesttopic" in found


def test_making_a_report_opens_no_connection(project, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("it reached for the network")

    for name in ("socket.socket.connect", "socket.getaddrinfo"):
        monkeypatch.setattr(name, refuse)
    assert all(made(project, suffix) for suffix in SUFFIXES)


def test_a_pin_says_what_made_it_in_the_readers_language(project):
    source = made_by(project.change(refinement={"since": "2024"}), "topics", {})
    pinned = project.change(pins=[table_pin(pd.DataFrame({"n": [1]}), made_by=source)])
    assert re.search(r"Topics page.+235 comments.+600.+LDA with 3 topics, seed 0", tv.report(pinned))
    with wording.speaking("zh"):
        assert "LDA 模型，3 个主题" in tv.report(pinned)


def test_a_pinned_table_is_worded_for_its_reader_but_a_typed_title_stays(project):
    content = table_json(project.result("movers"), "Rising and falling")
    pinned = project.change(
        pins=[Pin("table", "Rising and falling", content), Pin("table", "Counts", content)]
    )
    with wording.speaking("zh"):
        page = tv.report(pinned, sections=["pins"])
    assert (
        all(x in page for x in ("上升与下降", "方向", "Counts", project.model.titles[0]))
        and "falling" not in page
    )


def test_the_suffix_chooses_the_form(tmp_path, capsys):
    command = ["report", str(DATA / "samples" / "hotline.csv"), "--sections", "topics,drivers", "--out"]
    assert main([*command, str(tmp_path / "r.DOCX"), "--title", "三月", "--preset", "paper"]) == 0
    assert docx.Document(tmp_path / "r.DOCX").core_properties.title == "三月"
    assert "“Drivers of a rating” was left out" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "r.pptx")]) == 0
    assert len(pptx.Presentation(tmp_path / "r.pptx").slides) > 2
    assert main([*command, str(tmp_path / "r.pdf")]) == 1
    assert ".docx" in capsys.readouterr().err and not (tmp_path / "r.pdf").exists()


@pytest.mark.parametrize("texts", [["cats purr"], ["猫咪 睡觉", "the"], ["cats purr"] * 5])
@pytest.mark.parametrize("preset", ["findings", "paper"])
def test_a_tiny_corpus_gets_every_form(texts, preset):
    tiny = tv.Project(tv.Corpus.from_texts(texts))
    for suffix in SUFFIXES:
        assert tiny.model.names[0].replace(" ", "") in all_text(made(tiny, suffix, preset=preset), suffix)


def test_the_workbook_fits_periods_only_where_the_report_has_them():
    def has_periods(project):
        sheets = openpyxl.load_workbook(io.BytesIO(tv.workbook(project)), read_only=True).sheetnames
        return any("Topics by period" in name for name in sheets)

    project = tv.Project(tv.sample("hotline"), topics={"n_topics": 4, "method": "lda"})
    assert not has_periods(project) and has_periods(project.change(report={"preset": "paper"}))
