"""A report as PowerPoint slides, with real titles, tables and charts. Lengths are in points."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Pt

from textviz.export.report import charts, deck
from textviz.export.report.blocks import GREY, INK, RULE, Caption, Figure, Report, Section, Table, Text
from textviz.export.report.deck import Box
from textviz.export.report.fitting import PADDING, Panel, count_lines, panels
from textviz.export.report.office import LANGUAGE_TAGS, Pictures, describe
from textviz.plots.lettering import cut
from textviz.wording import say, spoken

_ASIDE, _GAP = 0.31, 28  # the share of the width for text beside a figure, and the gap between them
_LINE, _INDENT = 1.25, 20  # a line's height is in ems
_TABLE_TYPES = (17, 16, 15, 14, 13, 12)
_SCALES = (1, 0.92, 0.85, 0.78)  # text shrinks so far before it goes on to another slide
# Each style's size, the space before it, and its colour.
_LOOKS = {
    "body": (16, 14, INK),
    "lead": (19, 9, INK),
    "point": (20, 15, INK),
    "aside": (15, 10, GREY),
    "note": (12, 7, GREY),
    "quote": (15, 13, INK),
    "source": (12, 1, GREY),
    "reference": (14, 6, INK),
}
_INDENTED = ("point", "quote", "source")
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
    texts: list[Text] = []
    for place, block in enumerate(section.blocks, 1):
        if isinstance(block, Text):
            texts.append(block)
        elif all(isinstance(x, Text) for x in section.blocks[place:]):
            yield [*texts, *(x for x in section.blocks[place:] if isinstance(x, Text))], block
            return
        else:
            yield texts, block
            texts = []
    yield texts, None


class _Writer:
    def __init__(self, report: Report, pictures: Pictures, template: bytes | None) -> None:
        self.deck = deck.own_deck(template) if template else deck.plain_deck(report.is_paper)
        self.is_paper, self.is_own, self.pictures = report.is_paper, bool(template), pictures
        describe(self.deck.core_properties, self.deck.part.package._rels, report)
        self.point = self.deck.slide_height / deck.HEIGHT
        self.cover_layout, self.layout = deck.layouts(self.deck)
        self.body, self.heading = self.box(deck.bodies_in(self.layout)[0]), ""
        own_cover = next(iter(self.deck.slides), None)
        self.cover(own_cover or self.deck.slides.add_slide(self.cover_layout), report.title, report.subtitle)

    def box(self, shape: Any) -> Box:
        return Box(*(x / self.point for x in (shape.left, shape.top, shape.width, shape.height)))

    def length(self, points: float) -> Emu:
        return Emu(round(points * self.point))

    def lengths(self, box: Box) -> list[Emu]:
        return list(map(self.length, box))

    def run(self, paragraph: Any, text: str, size: float, colour: str = INK, kind: str = "") -> None:
        """Its font is the deck's, and so is its colour unless that is grey."""
        run = paragraph.add_run()
        run.text, run.font.size = text, self.length(size)
        run.font._rPr.set("lang", LANGUAGE_TAGS[spoken()])
        if colour == GREY:
            charts.paint(run.font.color, GREY)
        if kind == "raised":
            run.font._rPr.set("baseline", "30000")
        elif kind:
            setattr(run.font, kind, True)

    def fill(self, shape: Any, box: Box, texts: Sequence[Text], scale: float = 1) -> None:
        frame = deck.place(shape, box, self.point)
        for place, block in enumerate(texts):
            size, before, colour = _LOOKS[block.style]
            paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
            paragraph.space_before, paragraph.space_after = self.length(before * scale if place else 0), Pt(0)
            paragraph.line_spacing = self.length(size * scale * _LINE)  # the same in every font
            layout = paragraph._p.get_or_add_pPr()
            layout.set("marL", str(self.length(_INDENT if block.style in _INDENTED else 0)))
            layout.set("indent", str(self.length(-_INDENT if block.style == "point" else 0)))
            bullet = 'buChar char="•"' if block.style == "point" else "buNone"
            layout.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))
            for text, kind in block.runs():
                self.run(paragraph, text, size * scale, colour, kind)

    def note(self, slide: Any, box: Box, texts: Sequence[Text]) -> Any:
        shape = slide.shapes.add_textbox(*self.lengths(box))
        self.fill(shape, box, texts)
        return shape

    def fit(self, shape: Any, text: str, sizes: Sequence[int]) -> None:
        """Writes `text` in the largest of `sizes` that fits."""
        box = self.box(shape)
        fitting = (x for x in sizes if count_lines(text, 0.95 * box.width / x) * x * _LINE <= box.height)
        size = next(fitting, sizes[-1])
        room = 0.9 * box.width / size * max(box.height // (size * _LINE), 2)
        shape.text_frame.clear()
        self.run(shape.text_frame.paragraphs[0], cut(text, room, 1), size)

    def tidy(self, slide: Any) -> None:
        """An empty placeholder would ask to be filled in."""
        for shape in [x for x in slide.placeholders if x.has_text_frame and not x.text_frame.text]:
            shape.element.getparent().remove(shape.element)

    def cover(self, slide: Any, title: str, subtitle: str = "") -> None:
        self.fit(deck.title_in(slide), title, (44, 34, 24))
        for shape in deck.bodies_in(slide)[:1]:
            self.fit(shape, subtitle, (19, 16, 13))
        self.tidy(slide)

    def slide(self, texts: Sequence[Text] = (), box: Box | None = None, more: str = "") -> Any:
        slide, box = self.deck.slides.add_slide(self.layout), box or self.body
        self.fit(deck.title_in(slide), self.heading + more, (26, 23, 20, 17))
        self.fill(deck.bodies_in(slide)[0], box, texts, _scale(texts, box) or _SCALES[-1])
        self.tidy(slide)
        for number in self.layout.placeholders:
            if number.placeholder_format.type == PP_PLACEHOLDER.SLIDE_NUMBER:
                slide.shapes.clone_placeholder(number)
                field = 'id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"'
                slide.shapes[-1].text_frame.paragraphs[0]._p.append(
                    parse_xml(f"<a:fld {nsdecls('a')} {field}><a:t>{len(self.deck.slides)}</a:t></a:fld>")
                )
        return slide

    def shortened(self, block: Text) -> Text:
        """Only a pinned passage or a note can be longer than a whole slide."""
        while not _scale([block], self.body):
            end = len(block.text) * 9 // 10
            block = Text(f"{block.text[:end]}…", block.style, tuple(x for x in block.spans if x[1] <= end))
        return block

    def text_slides(self, texts: Sequence[Text]) -> None:
        texts = list(map(self.shortened, texts))
        while texts:
            n = next(n for n in range(len(texts), 0, -1) if _scale(texts[:n], self.body))
            if 1 < n < len(texts) and texts[n - 1].style in ("lead", "quote"):  # each belongs with the next
                n -= 1
            self.slide(texts[:n])
            texts = texts[n:]

    def group(self, texts: list[Text], shown: Table | Figure | None) -> None:
        """A little text stands above its table or figure, more beside it, and much on slides of its own."""
        box, height = self.body, _height(texts, self.body.width)
        aside = box._replace(left=box.left + (1 - _ASIDE) * box.width, width=_ASIDE * box.width).below(10)
        if shown is None:
            return self.text_slides(texts)
        for end in [n for n, x in enumerate(texts, 1) if x.style == "source"][::-1]:
            if isinstance(shown, Figure) and not _scale(texts, aside):
                texts = texts[: end - 2] + texts[end:]  # a second quote is not worth a slide
        if height <= (150 if isinstance(shown, Table) else 30):
            slide, box = self.slide(texts, box._replace(height=height + 1)), box.below(height + 4)
        elif isinstance(shown, Figure) and _scale(texts, aside):
            slide, box = self.slide(texts, aside), box._replace(width=box.width - aside.width - _GAP)
        else:
            self.text_slides(texts)
            slide = self.slide()
        if isinstance(shown, Table):
            self.table(slide, box, shown)
        else:
            self.figure(slide, self.captioned(slide, box, shown.caption), shown)

    def captioned(self, slide: Any, box: Box, caption: Caption) -> Box:
        """Writes the caption at the top of `box` and its note at the foot. Returns the room between."""
        title = cut(str(caption), 120)
        above, below = [Text(title, "reference", ((0, len(title), "bold"),))], [Text(caption.note, "note")]
        top, foot = (_height(x, box.width) if x[0].text else 0 for x in (above, below))
        if top:
            self.note(slide, box._replace(height=top), above)
        if foot:
            self.note(slide, box.below(box.height - foot + 7), below)
        return box.below(top)._replace(height=box.height - top - foot)

    def figure(self, slide: Any, box: Box, block: Figure) -> None:
        if chart := block.editable:
            box = box._replace(height=min(box.height, 7 * charts.millimetres(chart)))
            shape = slide.shapes.add_chart(
                charts.chart_type(chart), *self.lengths(box), charts.ChartData(chart)
            )
            size = 10 if chart.has_rows and box.height / len(chart.categories) < 26 else 13
            charts.style(shape.chart, chart, self.length(size), is_themed=self.is_own)
        elif picture := self.pictures.files.get(block):
            shape = slide.shapes.add_picture(io.BytesIO(picture), *self.lengths(box)[:3])
            shrink = min(1, self.length(box.height) / shape.height)
            shape.width, shape.height = int(shape.width * shrink), int(shape.height * shrink)
            shape.left += (self.length(box.width) - shape.width) // 2
        else:
            shape = self.note(slide, box, [Text(self.pictures.problem, "note")])
        shape.element.xpath(".//p:cNvPr")[0].set("descr", block.caption.title or self.heading)

    def table(self, slide: Any, box: Box, block: Table) -> None:
        """In the largest type that keeps it on its slide; or it is shared evenly among several."""
        room = self.captioned(slide, box, block.caption)
        size = next((x for x in _TABLE_TYPES if _fits(block, room, x)), _TABLE_TYPES[-2])
        for panel in panels(block, box.width / size):
            rows = panel.rows
            while rows or slide is not None:
                if slide is None:
                    slide = self.slide(more=say("report.continued"))
                    room = self.captioned(slide, self.body, block.caption)
                bottoms = accumulate(_row_height(panel, row, size) for row in [panel.head, *rows])
                most = max(1, sum(bottom <= room.height for bottom in bottoms) - 1)
                n = math.ceil(len(rows) / (math.ceil(len(rows) / most) or 1))
                self.panel(slide, room, replace(panel, rows=rows[:n]), size)
                rows, slide = rows[n:], None

    def panel(self, slide: Any, box: Box, panel: Panel, size: int) -> None:
        rows = [panel.head, *panel.rows]
        table = slide.shapes.add_table(len(rows), len(panel.head), *self.lengths(box)).table
        table._tbl.tblPr[0].text, table.horz_banding = _NO_TABLE_STYLE, False
        for column, width in zip(table.columns, panel.widths, strict=True):
            column.width = self.length(width * size)
        for place, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
            row.height = self.length(_row_height(panel, texts, size))
            for cell, text, is_number, indent in zip(
                row.cells, texts, panel.numeric, panel.indents, strict=True
            ):
                cell.margin_left, cell.margin_right = (
                    self.length((x + 0.45 * PADDING) * size) for x in (indent, 0)
                )
                cell.margin_top = cell.margin_bottom = self.length(size / 4)
                paragraph = cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if is_number else PP_ALIGN.LEFT
                paragraph.line_spacing = self.length(size * _LINE)
                self.run(paragraph, text or " ", size, INK, "" if place else "bold")
                if self.is_paper and not place:
                    _rule(cell, "T", 1.5, GREY)
                if not place:
                    _rule(cell, "B", 0.75, GREY)
                elif not self.is_paper:
                    _rule(cell, "B", 0.5, RULE)
                elif place == len(rows) - 1:
                    _rule(cell, "B", 1.5, GREY)


def write(report: Report, pictures: Pictures, template: bytes | None = None) -> bytes:
    """The content of a .pptx file."""
    writer = _Writer(report, pictures, template)
    for section in _gathered(report.sections):
        writer.heading = section.heading
        if section.anchor == "appendix":
            writer.cover(writer.deck.slides.add_slide(writer.cover_layout), section.heading)
        for texts, shown in _groups(section):
            writer.group(texts, shown)
    file = io.BytesIO()
    writer.deck.save(file)
    return file.getvalue()
