"""A report as a Word file, with real headings, captions, tables and charts."""

import io
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import quoteattr

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from pptx.chart.chart import Chart as OfficeChart
from pptx.oxml import parse_xml as parse_chart

from textviz.export.report import charts
from textviz.export.report.blocks import ACCENT, GREY, INK, RULE, Caption, Figure, Report, Table, Text
from textviz.export.report.fitting import PADDING, Panel, panels
from textviz.export.report.office import LANGUAGE_TAGS, Pictures, describe, refusing_bad_template
from textviz.plots.chart import Chart
from textviz.wording import spoken

_TALLEST = 190  # millimetres, of a picture
_TABLE_TYPE = 9  # points
_STYLES = {
    "body": "Body Text",
    "lead": "Lead",
    "point": "List Bullet",
    "aside": "Body Text",
    "note": "Note",
    "quote": "Quote",
    "source": "Source",
    "reference": "Bibliography",
}
# Each style's size, the space before and after it in points, and its colour outside a paper.
_LOOKS = {
    "Normal": (10.5, 0, 0, INK),
    "Title": (24, 0, 6, INK),
    "Subtitle": (11, 0, 14, GREY),
    "Heading 1": (15, 18, 6, ACCENT),
    "Heading 2": (13, 12, 6, INK),
    "Heading 3": (11, 10, 4, INK),
    "Body Text": (10.5, 0, 6, INK),
    "Lead": (12, 0, 8, INK),
    "List Bullet": (11, 0, 7, INK),
    "Note": (8.5, 3, 10, GREY),
    "Quote": (10.5, 8, 0, INK),
    "Source": (8.5, 0, 4, GREY),
    "Bibliography": (10, 0, 4, INK),
    "Caption": (9.5, 8, 4, INK),
    "Table Text": (_TABLE_TYPE, 2, 2, INK),
    "Footer": (9, 0, 0, GREY),
}
_PAPER_SIZES = {"Title": 18, "Heading 1": 14, "Heading 2": 12, "Heading 3": 11}


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _borders(tag: str, sides: Mapping[str, tuple[int, str]], space: int = 0) -> Any:
    """Each side has its width in eighths of a point, and its colour."""
    borders = _element(tag)
    for side, (width, colour) in sides.items():
        borders.append(_element(side, val="single", sz=width, space=space, color=colour[1:]))
    return borders


def _add_field(paragraph: Any, code: str, shown: str) -> None:
    """A number that Word keeps up to date."""
    instruction = _element("instrText")
    instruction.text = code
    begin, separate, end = (_element("fldChar", fldCharType=x) for x in ("begin", "separate", "end"))
    for part in (begin, instruction, separate):
        paragraph.add_run()._r.append(part)
    paragraph.add_run(shown)
    paragraph.add_run()._r.append(end)


def _set_style(style: Any, is_paper: bool) -> None:
    size, before, after, colour = _LOOKS[name := style.name]
    is_heading, layout = name == "Title" or name.startswith("Heading"), style.paragraph_format
    size = _PAPER_SIZES.get(name, size) if is_paper else size
    style.font.size, style.font.bold = Pt(size), is_heading or name == "Caption"
    style.font.color.rgb = RGBColor.from_string("000000" if is_paper else colour[1:])
    layout.space_before, layout.space_after = Pt(before), Pt(after)
    layout.line_spacing = 1 if name == "Table Text" or spoken() == "zh" else 1.15
    layout.keep_with_next = is_heading or name == "Quote"
    if name in ("Quote", "Source"):
        layout.left_indent = Mm(5)
        style.element.pPr.find(qn("w:spacing")).addprevious(_borders("pBdr", {"left": (18, RULE)}, 8))
    if name == "Bibliography":
        layout.left_indent, layout.first_line_indent = Mm(8), Mm(-8)
    if name == "Footer" or (is_paper and name in ("Title", "Subtitle", "Caption")):
        layout.alignment = WD_ALIGN_PARAGRAPH.CENTER
    if name == "Body Text" and is_paper and spoken() == "zh":
        layout.first_line_indent = Pt(21)  # two characters


def _add_missing_styles(styles: Any, is_paper: bool) -> None:
    """They take their fonts from "Normal"."""
    for name in (name for name in _LOOKS if name not in styles):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        style.base_style = styles.default(WD_STYLE_TYPE.PARAGRAPH)
        _set_style(style, is_paper)


def _plain_document(is_paper: bool) -> Any:
    """python-docx's template on A4, without its own looks, its old Word version or its Japanese."""
    document = docx.Document()
    page, styles, settings = document.sections[0], document.styles, document.settings.element
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    _add_field(page.footer.paragraphs[0], "PAGE", "1")
    _add_missing_styles(styles, is_paper)
    for name in _LOOKS:
        style = styles[name]
        style.element._remove_rPr()
        for unwanted in style.element.xpath(".//w:pBdr | .//w:contextualSpacing"):
            unwanted.getparent().remove(unwanted)
        style.font.name = "Times New Roman" if is_paper else "Arial"
        _set_style(style, is_paper)
        chinese = ("SimHei" if name in _PAPER_SIZES else "SimSun") if is_paper else "Microsoft YaHei"
        style.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
        style.element.rPr.append(_element("lang", val="en-GB", eastAsia=LANGUAGE_TAGS["zh"]))
    settings.find(qn("w:themeFontLang")).set(qn("w:eastAsia"), LANGUAGE_TAGS["zh"])
    for mode in settings.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    return document


def _own_document(template: bytes, is_paper: bool) -> Any:
    """Its styles, page, header and footer stay, and its text goes."""
    with refusing_bad_template(".docx"):
        document = docx.Document(io.BytesIO(template))
    document.element.body.clear_content()
    _add_missing_styles(document.styles, is_paper)
    return document


class _Writer:
    def __init__(self, report: Report, pictures: Pictures, template: bytes | None) -> None:
        self.is_paper, self.is_own, self.pictures = report.is_paper, bool(template), pictures
        self.document = _own_document(template, self.is_paper) if template else _plain_document(self.is_paper)
        self.width = self.document._block_width
        describe(self.document.core_properties, self.document.part.package.rels, report)
        self.style_ids = {name: self.document.styles[name].style_id for name in _LOOKS}

    def paragraph(self, style: str, text: str = "") -> Any:
        paragraph = self.document.add_paragraph(text)
        paragraph._p.style = self.style_ids[style]  # python-docx would search all styles each time
        return paragraph

    def text(self, block: Text, *, introduces: bool) -> None:
        paragraph = self.paragraph(_STYLES[block.style])
        paragraph.paragraph_format.keep_with_next = introduces or None
        for text, kind in block.runs():
            font = paragraph.add_run(text).font
            if kind:
                setattr(font, "superscript" if kind == "raised" else kind, True)

    def caption(self, caption: Caption, *, keep_with_next: bool) -> None:
        if not caption.title:
            return
        paragraph = self.paragraph("Caption")
        if caption.number:
            paragraph.add_run(f"{caption.kind} ")
            _add_field(paragraph, f"SEQ {caption.kind}", str(caption.number))
        paragraph.add_run(str(caption).removeprefix(caption.label))
        paragraph.paragraph_format.keep_with_next = keep_with_next

    def table(self, block: Table) -> None:
        self.caption(block.caption, keep_with_next=True)
        *first, last = panels(block, self.width.pt / _TABLE_TYPE)
        for panel in first:
            self.panel(panel)
            self.paragraph("Note")
        self.panel(last)
        self.paragraph("Note", block.caption.note)

    def panel(self, panel: Panel) -> None:
        table = self.document.add_table(0, len(panel.head))
        table.autofit = False
        for column, width in zip(table.columns, panel.widths, strict=True):
            column.width = Pt(width * _TABLE_TYPE)
        rule = "#000000" if self.is_paper else GREY
        sides = {"top": (12, rule), "bottom": (12, rule)} if self.is_paper else {"insideH": (4, RULE)}
        margins = _element("tblCellMar")
        margins.extend(_element(x, w=int(PADDING * _TABLE_TYPE * 9), type="dxa") for x in ("left", "right"))
        layout = table._tbl.tblPr.find(qn("w:tblLayout"))
        layout.addprevious(_borders("tblBorders", sides))
        layout.addnext(margins)
        rows = [panel.head, *panel.rows]
        for place, texts in enumerate(rows):
            row = table.add_row()
            row._tr.get_or_add_trPr().extend(
                map(_element, ["cantSplit"] if place else ["cantSplit", "tblHeader"])
            )
            for cell, text, is_number, indent in zip(
                row.cells, texts, panel.numeric, panel.indents, strict=True
            ):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = self.style_ids["Table Text"]
                run = paragraph.add_run(text)
                if is_number:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if indent:
                    paragraph.paragraph_format.left_indent = Pt(indent * _TABLE_TYPE)
                if len(rows) <= 21 or place < 2:  # a short table stays on one page
                    paragraph.paragraph_format.keep_with_next = True
                if not place:
                    run.bold = True
                    cell._tc.tcPr.append(_borders("tcBorders", {"bottom": (6, rule)}))

    def figure(self, block: Figure) -> None:
        paragraph = self.paragraph("Normal")
        paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        paragraph.paragraph_format.space_before = Pt(8)
        run = paragraph.add_run()
        if block.editable:
            run._r.add_drawing(self.chart(block.editable))
        elif picture := self.pictures.files.get(block):
            shape = run.add_picture(io.BytesIO(picture), self.width)
            if shape.height > Mm(_TALLEST):
                shape.width, shape.height = shape.width * Mm(_TALLEST) // shape.height, Mm(_TALLEST)
        else:
            run.text = self.pictures.problem
        for properties in run._r.xpath(".//wp:docPr"):
            properties.set("descr", block.caption.title)
        self.caption(block.caption, keep_with_next=bool(block.caption.note))
        if block.caption.note:
            self.paragraph("Note", block.caption.note)

    def chart(self, block: Chart) -> Any:
        """python-docx has no charts, but Word reads those that python-pptx draws."""
        data, package = charts.ChartData(block), self.document.part.package
        space = parse_chart(data.xml_bytes(charts.chart_type(block)))
        office = OfficeChart(space, None)
        charts.style(office, block, Pt(_TABLE_TYPE), is_themed=self.is_own)
        normal = self.document.styles["Normal"]
        office.font.name = normal.font.name
        for chinese in normal.element.xpath("w:rPr/w:rFonts/@w:eastAsia"):
            office.font._rPr.append(parse_chart(f"<a:ea {nsdecls('a')} typeface={quoteattr(chinese)}/>"))
        no_frame = f"<c:spPr {nsdecls('c', 'a')}><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
        space.chart.addnext(parse_chart(no_frame))
        space.get_or_add_externalData().rId = "rId1"
        name = package.next_partname("/word/embeddings/sheet%d.xlsx")
        sheet = Part(name, CONTENT_TYPE.SML_SHEET, data.xlsx_blob, package)
        name = package.next_partname("/word/charts/chart%d.xml")
        part = Part(name, CONTENT_TYPE.DML_CHART, serialize_part_xml(space), package)
        part.load_rel(RELATIONSHIP_TYPE.PACKAGE, sheet, "rId1")
        link, number = self.document.part.relate_to(part, RELATIONSHIP_TYPE.CHART), self.document.part.next_id
        return parse_xml(
            f"<wp:inline {nsdecls('wp', 'a', 'c', 'r')}>"
            f'<wp:extent cx="{self.width}" cy="{Mm(charts.millimetres(block))}"/>'
            f'<wp:docPr id="{number}" name="Chart {number}"/><a:graphic>'
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
            f'<c:chart r:id="{link}"/></a:graphicData></a:graphic></wp:inline>'
        )


def write(report: Report, pictures: Pictures, template: bytes | None = None) -> bytes:
    """The content of a .docx file."""
    writer = _Writer(report, pictures, template)
    writer.paragraph("Title", report.title)
    writer.paragraph("Subtitle", report.subtitle)
    for section in report.sections:
        heading = writer.paragraph(f"Heading {section.level}", section.heading)
        heading.paragraph_format.page_break_before = section.new_page or None
        for block, following in zip_longest(section.blocks, section.blocks[1:]):
            match block:
                case Text():
                    writer.text(block, introduces=isinstance(following, Table))
                case Table():
                    writer.table(block)
                case _:
                    writer.figure(block)
    if spoken() == "zh":  # or Word sets Chinese quotation marks in the Latin font
        for run in writer.document.element.xpath(".//w:r[w:t[contains(., '“') or contains(., '”')]]"):
            run.get_or_add_rPr().get_or_add_rFonts().set(qn("w:hint"), "eastAsia")
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()
