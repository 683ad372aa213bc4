"""A report as PowerPoint slides, with real titles, tables and charts. Lengths are in points."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import pptx
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.text.text import Font
from pptx.util import Pt

from textviz.export.report import charts
from textviz.export.report.blocks import (
    ACCENT,
    GREY,
    INK,
    RULE,
    Caption,
    Figure,
    Report,
    Section,
    Table,
    Text,
)
from textviz.export.report.fitting import PADDING, Panel, count_lines, panels
from textviz.export.report.office import LANGUAGE_TAGS, Pictures, describe
from textviz.plots.lettering import cut
from textviz.wording import say, spoken


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def lengths(self) -> list[Any]:
        return [Pt(x) for x in self]

    def below(self, gap: float) -> "Box":
        """What is left under its first `gap` points."""
        return self._replace(top=self.top + gap, height=self.height - gap)


_SLIDE, _TITLE, _BODY = Box(0, 0, 960, 540), Box(48, 22, 864, 60), Box(48, 94, 864, 410)
_ASIDE = Box(652, 104, 260, 400)  # the text beside a figure
_NUMBER = Box(852, 510, 60, 20)
_COVER = Box(72, 130, 816, 170), Box(72, 312, 816, 120)
_TITLE_LAYOUT, _TEXT_LAYOUT, _BARE_LAYOUT = 0, 1, 5  # of python-pptx's template
_LINE, _INDENT = 1.25, 20  # a line's height is in ems
_TABLE_TYPES = (17, 16, 15, 14, 13, 12)
_SCALES = (1, 0.92, 0.85, 0.78)  # text shrinks so far before it goes on to another slide
# Each style's size, the space before it, and its colour.
_LOOKS = {
    "body": (16, 9, INK),
    "lead": (19, 9, INK),
    "point": (20, 15, INK),
    "aside": (15, 10, GREY),
    "note": (12, 7, GREY),
    "quote": (15, 13, INK),
    "source": (12, 1, GREY),
    "reference": (14, 6, INK),
}
_INDENTED = ("point", "quote", "source")
_DARK_BLUE = "#0B3C5D"
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def _height(texts: Sequence[Text], width: float, scale: float = 1) -> float:
    total = 0.0
    for block in texts:
        size, before, _ = _LOOKS[block.style]
        room = width - (_INDENT if block.style in _INDENTED else 0)
        total += scale * (before + size * _LINE * count_lines(block.text, room / size / scale))
    return total


def _scale(texts: Sequence[Text], box: Box) -> float | None:
    """The largest at which they fit."""
    return next((x for x in _SCALES if _height(texts, box.width, x) <= box.height), None)


def _shortened(block: Text) -> Text:
    """Only a pinned passage or a note can be longer than a whole slide."""
    while not _scale([block], _BODY):
        end = len(block.text) * 9 // 10
        block = Text(f"{block.text[:end]}…", block.style, tuple(x for x in block.spans if x[1] <= end))
    return block


def _add_run(paragraph: Any, text: str, size: float | None = None, colour: str = "", kind: str = "") -> None:
    run = paragraph.add_run()
    run.text = text
    run.font._rPr.set("lang", LANGUAGE_TAGS[spoken()])
    if size:
        run.font.size = Pt(round(size, 1))
    if colour:
        run.font.color.rgb = charts.rgb(colour)
    if kind == "faint":
        run.font.color.rgb = charts.rgb(GREY)
    elif kind == "raised":
        run.font._rPr.set("baseline", "30000")
    elif kind:
        setattr(run.font, kind, True)


def _place(shape: Any, box: Box) -> Any:
    """Returns its text frame."""
    shape.left, shape.top, shape.width, shape.height = box.lengths
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.word_wrap = True
    return frame


def _fill(shape: Any, box: Box, texts: Sequence[Text], scale: float = 1) -> None:
    frame = _place(shape, box)
    for place, block in enumerate(texts):
        size, before, colour = _LOOKS[block.style]
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.space_before = Pt(before * scale if place else 0)
        paragraph.line_spacing = Pt(size * scale * _LINE)  # the same in every font
        layout = paragraph._p.get_or_add_pPr()
        layout.set("marL", str(Pt(_INDENT if block.style in _INDENTED else 0)))
        layout.set("indent", str(Pt(-_INDENT if block.style == "point" else 0)))
        if block.style != "point":
            layout.append(parse_xml(f"<a:buNone {nsdecls('a')}/>"))
        for text, kind in block.runs():
            _add_run(paragraph, text, size * scale, colour, kind)


def _set_title(slide: Any, text: str, box: Box, sizes: Sequence[int]) -> None:
    """In the largest of `sizes` that fits."""
    fitting = (x for x in sizes if count_lines(text, 0.95 * box.width / x) * x * _LINE <= box.height)
    size = next(fitting, sizes[-1])
    text = cut(text, 0.9 * box.width / size * (box.height // (size * _LINE)), 1)
    _add_run(slide.shapes.title.text_frame.paragraphs[0], text, size)


def _blank_deck(is_paper: bool) -> Any:
    """python-pptx's template, made wide and plain, so that slides which the user adds look the same."""
    deck = pptx.Presentation()
    deck.slide_width, deck.slide_height = _SLIDE.lengths[2:]
    deck.element.sldSz.attrib.pop("type", None)
    master, layouts = deck.slide_master, list(deck.slide_layouts)
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme._blob = theme.blob.replace(b"Calibri", b"Arial").replace("宋体".encode(), b"Microsoft YaHei")
    title, body, *_, number = master.placeholders
    for shape, box in ((title, _TITLE), (body, _BODY), (number, _NUMBER)):
        _place(shape, box)
    for shape, box in zip(layouts[_TITLE_LAYOUT].placeholders, _COVER, strict=False):
        _place(shape, box)
    title.text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
    (heading,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    heading.set("algn", "l")
    font = Font(heading.find(qn("a:defRPr")))
    font.size, font.bold, font.color.rgb = Pt(26), True, charts.rgb(INK if is_paper else ACCENT)
    for place, layout in enumerate(layouts):
        if place not in (_TITLE_LAYOUT, _TEXT_LAYOUT, _BARE_LAYOUT):
            deck.slide_layouts.remove(layout)
    return deck


def _rule(cell: Any, side: str, width: float, colour: str) -> None:
    fill = f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>'
    cell._tc.get_or_add_tcPr().append(
        parse_xml(f'<a:ln{side} {nsdecls("a")} w="{Pt(width)}">{fill}</a:ln{side}>')
    )


def _row_height(panel: Panel, row: list[str], size: int) -> float:
    return size * (panel.lines(row) * _LINE + 0.55)


def _fits(table: Table, box: Box, size: int) -> bool:
    panel, *others = panels(table, box.width / size)
    return not others and sum(_row_height(panel, x, size) for x in [panel.head, *panel.rows]) <= box.height


def _gathered(sections: Sequence[Section]) -> list[Section]:
    """Short parts that hold only text share slides, under the heading of the section that they are in."""
    gathered: list[Section] = []
    for section in sections:
        is_text = all(isinstance(x, Text) for x in section.blocks)
        above = gathered[-1] if gathered else section
        if is_text and section.level > above.level and not section.anchor:
            heading = Text(section.heading, "lead", ((0, len(section.heading), "bold"),))
            gathered[-1] = replace(above, blocks=(*above.blocks, heading, *section.blocks))
        else:
            gathered.append(section)
    return gathered


def _groups(section: Section) -> Iterator[tuple[list[Text], Table | Figure | None]]:
    """Each table or figure with the text before it. The last also has the text after it."""
    groups: list[tuple[list[Text], Table | Figure | None]] = []
    texts: list[Text] = []
    for block in section.blocks:
        if isinstance(block, Text):
            texts.append(_shortened(block))
        else:
            groups.append((texts, block))
            texts = []
    if groups:
        groups[-1][0].extend(texts)
    elif texts:
        groups.append((texts, None))
    return iter(groups)


class _Writer:
    def __init__(self, report: Report, pictures: Pictures) -> None:
        self.deck, self.is_paper, self.pictures = _blank_deck(report.is_paper), report.is_paper, pictures
        describe(self.deck.core_properties, self.deck.part.package._rels, report)
        cover, self.text_layout, self.bare_layout = self.deck.slide_layouts
        slide = self.deck.slides.add_slide(cover)
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = charts.rgb(INK if report.is_paper else _DARK_BLUE)
        _set_title(slide, report.title, _COVER[0], (44, 34, 24))
        _fill(slide.placeholders[1], _COVER[1], [Text(cut(report.subtitle, 190), "lead")])
        for paragraph in (shape.text_frame.paragraphs[0] for shape in slide.placeholders):
            paragraph.alignment, paragraph.runs[0].font.color.rgb = PP_ALIGN.LEFT, charts.rgb("#FFFFFF")
        self.heading = ""

    def slide(self, texts: Sequence[Text] = (), box: Box = _BODY) -> Any:
        slide = self.deck.slides.add_slide(self.text_layout if texts else self.bare_layout)
        _set_title(slide, self.heading, _TITLE, (26, 22, 18))
        if texts:
            _fill(slide.placeholders[1], box, texts, _scale(texts, box) or _SCALES[-1])
        *_, number = slide.slide_layout.placeholders
        slide.shapes.clone_placeholder(number)
        field = 'id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"'
        slide.shapes[-1].text_frame.paragraphs[0]._p.append(
            parse_xml(f"<a:fld {nsdecls('a')} {field}><a:t>{len(self.deck.slides)}</a:t></a:fld>")
        )
        return slide

    def text_slides(self, texts: Sequence[Text]) -> None:
        while texts:
            n = next(n for n in range(len(texts), 0, -1) if _scale(texts[:n], _BODY))
            if 1 < n < len(texts) and texts[n - 1].style in ("lead", "quote"):  # each belongs with the next
                n -= 1
            self.slide(texts[:n])
            texts = texts[n:]

    def group(self, texts: list[Text], exhibit: Table | Figure | None) -> None:
        """A little text stands above its table or figure, more beside it, and much on slides of its own."""
        height, box = _height(texts, _BODY.width), _BODY
        if exhibit is None:
            self.text_slides(texts)
            return
        if height <= (150 if isinstance(exhibit, Table) else 30):
            slide, box = self.slide(texts, _BODY._replace(height=height + 1)), _BODY.below(height + 4)
        elif isinstance(exhibit, Figure) and _scale(texts, _ASIDE):
            slide, box = self.slide(texts, _ASIDE), _BODY._replace(width=_ASIDE.left - _BODY.left - 28)
        else:
            self.text_slides(texts)
            slide = self.slide()
        if isinstance(exhibit, Table):
            self.table(slide, box, exhibit)
        else:
            self.figure(slide, self.captioned(slide, box, exhibit.caption), exhibit)

    def captioned(self, slide: Any, box: Box, caption: Caption, more: str = "") -> Box:
        """Writes the caption at the top of `box` and its note at the foot. Returns the room between."""
        title = f"{cut(str(caption), 120)}{more}"
        above, below = [Text(title, "reference", ((0, len(title), "bold"),))], [Text(caption.note, "note")]
        top, foot = (_height(x, box.width) if x[0].text else 0 for x in (above, below))
        if top:
            _fill(slide.shapes.add_textbox(*box.lengths), box._replace(height=top), above)
        if foot:
            _fill(slide.shapes.add_textbox(*box.lengths), box.below(box.height - foot + 7), below)
        return box.below(top)._replace(height=box.height - top - foot)

    def figure(self, slide: Any, box: Box, block: Figure) -> None:
        if chart := block.editable:
            box = box._replace(height=min(box.height, 6.5 * charts.millimetres(chart)))
            shape = slide.shapes.add_chart(charts.chart_type(chart), *box.lengths, charts.ChartData(chart))
            charts.style(
                shape.chart, chart, 10 if chart.has_rows and box.height / len(chart.categories) < 26 else 13
            )
        elif picture := self.pictures.files.get(block):
            shape = slide.shapes.add_picture(io.BytesIO(picture), *box.lengths[:3])
            shrink = min(1, Pt(box.height) / shape.height)
            shape.width, shape.height = int(shape.width * shrink), int(shape.height * shrink)
            shape.left += (Pt(box.width) - shape.width) // 2
        else:
            shape = slide.shapes.add_textbox(*box.lengths)
            _fill(shape, box, [Text(self.pictures.problem, "note")])
        shape.element.xpath(".//p:cNvPr")[0].set("descr", block.caption.title or self.heading)

    def table(self, slide: Any, box: Box, block: Table) -> None:
        """In the largest type that keeps it on its slide; or it goes on to others, each with its head."""
        more, room = "", self.captioned(slide, box, block.caption)
        size = next((x for x in _TABLE_TYPES if _fits(block, room, x)), _TABLE_TYPES[-1])
        for panel in panels(block, box.width / size):
            rows = panel.rows
            while rows or not more:
                if more:
                    slide = self.slide()
                    room = self.captioned(slide, _BODY, block.caption, more)
                bottoms = accumulate(_row_height(panel, row, size) for row in [panel.head, *rows])
                n = max(1, sum(bottom <= room.height for bottom in bottoms) - 1)
                self.panel(slide, room, replace(panel, rows=rows[:n]), size)
                rows, more = rows[n:], say("report.continued")

    def panel(self, slide: Any, box: Box, panel: Panel, size: int) -> None:
        rows = [panel.head, *panel.rows]
        table = slide.shapes.add_table(len(rows), len(panel.head), *box.lengths).table
        table._tbl.tblPr[0].text, table.horz_banding = _NO_TABLE_STYLE, False
        for column, width in zip(table.columns, panel.widths, strict=True):
            column.width = Pt(width * size)
        for place, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            row.height = Pt(_row_height(panel, texts, size))
            for cell, text, is_number, indent in zip(
                row.cells, texts, panel.numeric, panel.indents, strict=True
            ):
                cell.margin_left, cell.margin_right = (Pt((x + 0.45 * PADDING) * size) for x in (indent, 0))
                cell.margin_top = cell.margin_bottom = Pt(size / 4)
                paragraph = cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if is_number else PP_ALIGN.LEFT
                paragraph.line_spacing = Pt(size * _LINE)
                _add_run(paragraph, text or " ", size, INK, "" if place else "bold")
                if self.is_paper and not place:
                    _rule(cell, "T", 1.5, INK)
                if not place:
                    _rule(cell, "B", 0.75, INK)
                elif not self.is_paper:
                    _rule(cell, "B", 0.5, RULE)
                elif place == len(rows) - 1:
                    _rule(cell, "B", 1.5, INK)


def write(report: Report, pictures: Pictures) -> bytes:
    """The content of a .pptx file."""
    writer = _Writer(report, pictures)
    for section in _gathered(report.sections):
        writer.heading = section.heading
        for texts, exhibit in _groups(section):
            writer.group(texts, exhibit)
    file = io.BytesIO()
    writer.deck.save(file)
    return file.getvalue()
