"""Charts that can be edited in PowerPoint and Word, which share one format for them."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
import xlsxwriter
from pptx.chart.axis import ValueAxis
from pptx.chart.chart import Chart as OfficeChart
from pptx.chart.data import CategoryChartData
from pptx.dml.color import ColorFormat, RGBColor
from pptx.enum.chart import (
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE, MSO_THEME_COLOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from textviz.export.report.blocks import GREY, INK, RULE
from textviz.export.tables import write_text
from textviz.plots.chart import Chart, Series
from textviz.plots.lettering import shortened
from textviz.plots.theme import MUTED, xml_safe

_FORMATS = {"count": "#,##0", "share": "0.0%", "number": "General"}
_LABELS = {"count": "#,##0", "share": "[<0.0995]0.0%;0%", "number": "[<10]0.00;0.0"}  # as `Chart.written`
_MARKERS = ("CIRCLE", "SQUARE", "DIAMOND", "TRIANGLE", "X", "PLUS")  # they tell lines apart in grey too
_LABELLED_COLUMNS = 20
_AXIS_LETTERS = 48  # how many letters of labels fit under a line chart
_SLANT, _SLANTED_LETTERS = str(-45 * 60_000), 4  # in 60,000ths of a degree; the room that such a label takes


def chart_type(chart: Chart) -> XL_CHART_TYPE:
    """Points with their intervals are drawn as bars."""
    if chart.kind == "lines":
        return XL_CHART_TYPE.LINE_MARKERS
    direction = "BAR" if chart.has_rows else "COLUMN"
    return XL_CHART_TYPE[f"{direction}_{'STACKED' if chart.bars == 'stack' else 'CLUSTERED'}"]


def millimetres(chart: Chart) -> int:
    """Its height on a page."""
    if not chart.has_rows:
        return 60 + (5 * len(chart.series) if len(chart.series) > 1 else 0)
    return 24 + len(chart.categories) * (2 + 3 * (len(chart.series) if chart.bars == "group" else 1))


def paint(color: ColorFormat, colour: str) -> None:
    """`colour` is "#RRGGBB", or the name of one of the theme's. Ink and grey are the theme's own for text."""
    if colour in (INK, GREY):
        color.theme_color, color.brightness = MSO_THEME_COLOR.TEXT_1, 0.35 if colour == GREY else 0
    elif colour.startswith("#"):
        color.rgb = RGBColor.from_string(colour[1:])
    else:
        color.theme_color = getattr(MSO_THEME_COLOR, colour)


def _in_theme(chart: Chart) -> Chart:
    """Each series in one of the theme's accents. What is grey stays so."""
    accents = cycle(f"ACCENT_{n}" for n in range(1, 7))
    series = []
    for own in chart.series:
        accent = next(accents) if set(own.colours) != {MUTED} else MUTED
        series.append(replace(own, colours=[MUTED if x == MUTED else accent for x in own.colours]))
    return replace(chart, series=series)


class ChartData(CategoryChartData):
    """python-pptx's own sheet would take a category such as "=1+1" for a formula."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(_FORMATS[chart.unit])
        self.categories = [xml_safe(x) for x in shortened(chart.categories, 80)]
        for series, name in zip(chart.series, shortened([x.name for x in chart.series], 48), strict=True):
            self.add_series(xml_safe(name), [x if math.isfinite(x) else None for x in series.values])

    @property
    def xlsx_blob(self) -> bytes:
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            sheet, numbers = book.add_worksheet(), book.add_format({"num_format": self.number_format})
            sheet.add_write_handler(str, write_text)
            sheet.set_column(0, 0, 40)
            sheet.write_column(1, 0, [category.label for category in self.categories])
            for column, series in enumerate(self, 1):
                sheet.write_column(0, column, [series.name, *series.values], numbers)
        return file.getvalue()


def _interval(series: Series) -> object:
    """python-pptx has no error bars."""

    def distances(ends: Sequence[float]) -> str:
        gaps = np.nan_to_num(np.abs(np.subtract(ends, series.values)))
        points = "".join(f'<c:pt idx="{i}"><c:v>{gap}</c:v></c:pt>' for i, gap in enumerate(gaps))
        return (
            f'<c:numLit><c:formatCode>General</c:formatCode><c:ptCount val="{len(ends)}"/>{points}</c:numLit>'
        )

    return parse_xml(
        f'<c:errBars {nsdecls("c", "a")}><c:errBarType val="both"/><c:errValType val="cust"/>'
        f'<c:noEndCap val="0"/><c:plus>{distances(series.high)}</c:plus>'
        f"<c:minus>{distances(series.low)}</c:minus>"
        '<c:spPr><a:ln w="9525"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill></a:ln></c:spPr>'
        "</c:errBars>"
    )


def _fill(shape: object, colour: str) -> None:
    fill = shape.format.fill  # type: ignore[attr-defined]
    fill.solid()
    paint(fill.fore_color, colour)


def _label_every(office: OfficeChart, step: int) -> None:
    skip = parse_xml(f'<c:tickLblSkip {nsdecls("c")} val="{step}"/>')
    office.category_axis._element.find(qn("c:noMultiLvlLbl")).addprevious(skip)


def _space_labels(office: OfficeChart, labels: Sequence[str]) -> None:
    """Crowded dates are slanted, as LibreOffice would break them at their hyphens, and skip none."""
    letters = sum(len(x) + 1 for x in labels)
    if letters > _AXIS_LETTERS and any("-" in x for x in labels):
        office.category_axis._element.get_or_add_txPr().find(qn("a:bodyPr")).set("rot", _SLANT)
        letters = _SLANTED_LETTERS * len(labels)
    _label_every(office, math.ceil(letters / _AXIS_LETTERS))


def _style_bars(office: OfficeChart, chart: Chart) -> None:
    plot = office.plots[0]
    plot.gap_width, plot.vary_by_categories = 45, False
    if chart.has_rows:
        office.category_axis.reverse_order = True
        _label_every(office, 1)
        office.value_axis._element.find(qn("c:crosses")).set("val", "max")  # or it would stand at the top
    else:
        _space_labels(office, chart.categories)
    for drawn, series in zip(plot.series, chart.series, strict=True):
        drawn.invert_if_negative = False
        _fill(drawn, series.colours[0])
        for point, colour in zip(drawn.points, series.colours, strict=False):
            _fill(point, colour)
        for point in drawn._element.findall(qn("c:dPt")):  # or PowerPoint draws a negative bar white
            point.insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))
        if series.low:
            drawn._element.find(qn("c:cat")).addprevious(_interval(series))
        elif chart.bars != "stack" and (chart.has_rows or len(chart.categories) <= _LABELLED_COLUMNS):
            labels, scale = drawn.data_labels, office.value_axis
            labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
            labels.number_format = _LABELS[chart.unit]
            if not any(x.low for x in chart.series):  # an interval is read from the axis
                scale.has_major_gridlines, scale.tick_label_position = False, XL_TICK_LABEL_POSITION.NONE


def _style_lines(office: OfficeChart, chart: Chart) -> None:
    for place, (drawn, series) in enumerate(zip(office.plots[0].series, chart.series, strict=True)):
        drawn.smooth, line, marker = False, drawn.format.line, drawn.marker
        line.width = Pt(2)
        paint(line.color, series.colours[0])
        marker.style = XL_MARKER_STYLE[_MARKERS[place % len(_MARKERS)]]
        marker.size = 5 if len(chart.categories) < 60 else 2
        paint(marker.format.line.color, series.colours[0])
        _fill(marker, series.colours[0])
        if series.is_dashed:
            line.width, line.dash_style, marker.style = Pt(1), MSO_LINE.DASH, XL_MARKER_STYLE.NONE
            entry = f'<c:legendEntry {nsdecls("c")}><c:idx val="{place}"/><c:delete val="1"/></c:legendEntry>'
            office.legend._element.insert(1, parse_xml(entry))  # after the legend's position
    office._chartSpace.chart.find(qn("c:dispBlanksAs")).set("val", "span")
    _space_labels(office, chart.categories)


def _set_range(axis: ValueAxis, chart: Chart) -> None:
    """Counts, shares and bars begin at 0, and other lines near their lowest point."""
    values = [
        x for series in chart.series for x in (*series.values, *series.low, *series.high) if math.isfinite(x)
    ]
    low, high = min(values, default=0), max(values, default=0)
    if chart.unit != "number" or (chart.kind in ("bars", "columns") and low >= 0):
        axis.minimum_scale = 0
    elif chart.kind == "lines" and low < high:
        step = 10 ** math.floor(math.log10(high - low))
        axis.minimum_scale = math.floor(low / step) * step
    if any(x.low for x in chart.series) and low < high:  # by itself, an axis makes no room for intervals
        step = 10 ** math.floor(math.log10(high - low))
        axis.minimum_scale, axis.maximum_scale = (
            min(math.floor(low / step), 0) * step,
            max(math.ceil(high / step), 0) * step,
        )
    if chart.unit == "share":
        axis.tick_labels.number_format = "0%" if high > 0.06 else "0.0%"
        axis.tick_labels.number_format_is_linked = False
    if chart.unit == "share" and chart.kind == "lines" and high > 0.85:
        axis.maximum_scale = 1


def style(office: OfficeChart, chart: Chart, size: int, *, is_themed: bool) -> None:
    """Gives `office`, which holds the data of `chart`, its looks. One that `is_themed` is in a template."""
    chart, office.font.size = _in_theme(chart) if is_themed else chart, size
    paint(office.font.color, INK)
    office.has_title, office.has_legend = (
        False,
        len(chart.series) > 1 or (chart.kind == "lines" and bool(chart.series[0].name)),
    )
    if office.has_legend:
        office.legend.position, office.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    values, categories = office.value_axis, office.category_axis
    paint(values.major_gridlines.format.line.color, "#E8ECEF")
    values.format.line.fill.background()
    paint(categories.format.line.color, RULE)
    categories.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    _set_range(values, chart)
    for axis, title in ((values, chart.axis), (categories, chart.category_axis)):
        axis.major_tick_mark = XL_TICK_MARK.NONE
        if title:
            run = axis.axis_title.text_frame.paragraphs[0].add_run()
            run.text, run.font.size, run.font.bold = xml_safe(title), size, False
            paint(run.font.color, GREY)

    (_style_lines if chart.kind == "lines" else _style_bars)(office, chart)
