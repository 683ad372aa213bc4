"""The empty deck that slides are added to: the user's own template, or a plain one. Lengths are in points."""

import io
from typing import Any, NamedTuple

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.text.text import Font
from pptx.util import Pt

from textviz.errors import TextvizError
from textviz.export.report.blocks import ACCENT, INK
from textviz.export.report.office import refusing_bad_template

HEIGHT = 540  # of a slide; everything on one of another height is scaled to suit
_DARK_BLUE = "#0B3C5D"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def below(self, gap: float) -> "Box":
        """What is left under its first `gap` points."""
        return self._replace(top=self.top + gap, height=self.height - gap)


def place(shape: Any, box: Box, point: float = Pt(1)) -> Any:
    """Returns its text frame. `point` is a point's length in the deck's units."""
    shape.left, shape.top, shape.width, shape.height = (round(point * x) for x in box)
    frame = shape.text_frame
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    frame.word_wrap = True
    return frame


def plain_deck(is_paper: bool) -> Any:
    """python-pptx's template, made wide and plain, so that slides which the user adds look the same."""
    deck = pptx.Presentation()
    deck.slide_width, deck.slide_height = Pt(960), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    master, (cover, _, *others) = deck.slide_master, deck.slide_layouts
    for layout in others:
        deck.slide_layouts.remove(layout)
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    looks = {
        "Calibri": "Arial",
        '<a:ea typeface=""': '<a:ea typeface="Microsoft YaHei"',
        "宋体": "Microsoft YaHei",
    }
    looks |= {"4F81BD": (INK if is_paper else ACCENT)[1:], "1F497D": (INK if is_paper else _DARK_BLUE)[1:]}
    for old, new in looks.items():
        theme._blob = theme.blob.replace(old.encode(), new.encode())
    title, body, *_, number = master.placeholders
    place(title, Box(48, 22, 864, 64)).vertical_anchor = MSO_ANCHOR.BOTTOM
    place(body, Box(48, 100, 864, 408))
    place(number, Box(852, 512, 60, 20))
    (heading,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    heading.set("algn", "l")
    font = Font(heading.find(qn("a:defRPr")))
    font.size, font.bold, font.color.theme_color = Pt(26), True, MSO_THEME_COLOR.ACCENT_1
    cover.background.fill.solid()
    cover.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2
    white = '<a:buNone/><a:defRPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:defRPr>'
    for shape, box in zip(cover.placeholders, (Box(72, 130, 816, 170), Box(72, 312, 816, 120)), strict=False):
        styles = place(shape, box)._txBody.find(qn("a:lstStyle"))
        styles[:] = [parse_xml(f'<a:lvl1pPr {nsdecls("a")} marL="0" indent="0" algn="l">{white}</a:lvl1pPr>')]
    return deck


def own_deck(template: bytes) -> Any:
    """Of its slides, only a title slide at the front stays."""
    with refusing_bad_template(".pptx"):
        deck = pptx.Presentation(io.BytesIO(template))
    cover, listed = layouts(deck)[0], deck.slides._sldIdLst
    for position, (entry, slide) in enumerate(list(zip(listed, deck.slides, strict=True))):
        if position or slide.slide_layout != cover or slide.shapes.title is None:
            deck.part.drop_rel(entry.rId)
            listed.remove(entry)
    for extension in deck.element.xpath("p:extLst | p:custShowLst"):  # they list the slides that are gone
        deck.element.remove(extension)
    return deck


def title_in(page: Any) -> Any:
    """The title's placeholder in a layout or a slide, or None."""
    kinds = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)
    return next((x for x in page.placeholders if x.placeholder_format.type in kinds and x.height), None)


def bodies_in(page: Any) -> list[Any]:
    """The placeholders for text in a layout or a slide, the largest first."""
    kinds = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT, PP_PLACEHOLDER.SUBTITLE)
    found = [x for x in page.placeholders if x.placeholder_format.type in kinds and x.height]
    return sorted(found, key=lambda x: -x.width * x.height)


def layouts(deck: Any) -> tuple[Any, Any]:
    """The layout of the title slide, and the first that has a title and one large body."""
    titled = [x for master in deck.slide_masters for x in master.slide_layouts if title_in(x) is not None]
    roomy = [
        x
        for x in titled
        if (bodies := bodies_in(x))
        and bodies[0].width > deck.slide_width / 2
        and bodies[0].height > deck.slide_height * 0.45
    ]
    if not roomy:
        raise TextvizError("report.template_layouts")
    covers = [x for x in titled if title_in(x).placeholder_format.type == PP_PLACEHOLDER.CENTER_TITLE]
    first = [slide.slide_layout for slide in deck.slides][:1]
    return next(x for x in [*first, *covers, *titled] if x in (covers or titled)), roomy[0]
