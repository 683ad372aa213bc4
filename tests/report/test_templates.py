"""The user's own template, and a browser that never answers."""

import io
import os
import zipfile

import docx
import plotly.graph_objects as go
import pptx
import psutil
import pytest
from docx.shared import Mm
from pptx.util import Pt

import textviz as tv
from tests.report.test_forms import parts, table_pin
from textviz.export.figures import has_browser
from textviz.export.pins import figure_json
from textviz.project.project import Pin


def as_template(document, path, kind):
    """As Office saves a .potx or a .dotx."""
    document.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(f".{kind}.main".encode(), b".template.main"))
    return path


def test_slides_keep_a_templates_size_title_slide_and_colours(project, tmp_path):
    own = pptx.Presentation()  # 4:3
    cover = own.slides.add_slide(own.slide_layouts[0])
    cover.shapes.title.text = "Last year's title"
    cover.shapes.add_textbox(0, 0, Pt(90), Pt(20)).text = "ACME"
    own.slides.add_slide(own.slide_layouts[1]).shapes.title.text = "A secret"
    tv.save_report(
        project,
        tmp_path / "r.pptx",
        title="Mine",
        template=as_template(own, tmp_path / "t.potx", "presentation"),
    )
    deck, content = pptx.Presentation(tmp_path / "r.pptx"), (tmp_path / "r.pptx").read_bytes()
    assert [x.text for x in deck.slides[0].shapes][::2] == ["Mine", "ACME"]
    assert not [name for name, x in parts(content) if b"A secret" in x or b"Last year" in x]
    shapes = [x for slide in deck.slides for x in slide.shapes]
    assert all(x.left + x.width <= own.slide_width and x.top + x.height <= own.slide_height for x in shapes)
    assert all(x.text for x in shapes if x.is_placeholder)
    assert not [name for name, x in parts(content) if "/slides/" in name and b"typeface" in x]
    assert all(b'"accent1"' in x for name, x in parts(content) if name.startswith("ppt/charts/chart"))


def test_word_keeps_a_templates_page_header_and_styles(project, tmp_path):
    own = docx.Document()
    own.sections[0].left_margin, own.sections[0].header.paragraphs[0].text = Mm(60), "ACME"
    own.styles["Normal"].font.name = "Georgia"
    own.styles["Quote"].delete()
    own.add_paragraph("A secret")
    tv.save_report(project, tmp_path / "r.docx", template=as_template(own, tmp_path / "t.dotx", "document"))
    made = docx.Document(tmp_path / "r.docx")
    assert (made.sections[0].header.paragraphs[0].text, made.styles["Normal"].font.name) == (
        "ACME",
        "Georgia",
    )
    assert made.paragraphs[0].style.name == "Title" and "Quote" in {x.style.name for x in made.paragraphs}
    assert {x.width for x in made.inline_shapes} == {own._block_width}


def test_a_template_that_cannot_be_used_says_why(project, tmp_path):
    bare = pptx.Presentation()
    for layout in list(bare.slide_layouts)[1:]:
        bare.slide_layouts.remove(layout)
    bare.save(tmp_path / "bare.pptx")
    (tmp_path / "old.ppt").write_bytes(b"\xd0\xcf\x11\xe0")
    for report, template, message in (
        ("r.pptx", "bare.pptx", "no layout"),
        ("r.pptx", "old.ppt", "not a PowerPoint file"),
        ("r.docx", "bare.pptx", "not a Word file"),
        ("r.html", "bare.pptx", "not for a web page"),
        ("r.pptx", "none.potx", "no template"),
    ):
        with pytest.raises(tv.TextvizError, match=message):
            tv.save_report(project, tmp_path / report, template=tmp_path / template)
    assert not list(tmp_path.glob("r.*"))


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
@pytest.mark.parametrize("script", ["exec sleep 600", "exit 1"])
def test_a_browser_that_hangs_or_dies_costs_only_its_pictures(project, tmp_path, monkeypatch, script):
    (browser := tmp_path / "browser").write_text(f"#!/bin/sh\n{script}\n")
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER_PATH", str(browser))
    monkeypatch.setattr("textviz.export.figures.DEADLINE", 2)
    assert has_browser()
    before = set(psutil.Process().children(recursive=True))
    pinned = project.change(pins=[Pin("figure", "Mine", figure_json(go.Figure(go.Bar(y=[1]))))])
    (note,) = tv.save_report(pinned, tmp_path / "r.pptx")
    assert note.startswith("Not drawn") and len(pptx.Presentation(tmp_path / "r.pptx").slides) > 5
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize("suffix", [".pptx", ".docx"])
def test_findings_need_no_browser(project, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("textviz.export.figures.has_browser", lambda: False)
    assert not tv.save_report(project, tmp_path / f"r{suffix}")


def test_a_long_title_with_emoji_names_a_sheet(project):
    pinned = project.change(pins=[table_pin(project.result("topic_table"), "😀" * 40)])
    assert "😀".encode() in dict(parts(tv.workbook(pinned)))["xl/workbook.xml"]
