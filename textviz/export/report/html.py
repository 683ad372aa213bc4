"""A report as one HTML file, which works offline and prints."""

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from textviz.export.pins import figure_json
from textviz.export.report.blocks import Figure, Report
from textviz.export.report.fitting import panels
from textviz.paths import DATA
from textviz.plots.chart import Chart, plotted
from textviz.plots.theme import FONT, PLOTLY_CONFIG
from textviz.wording import spoken

_TABLE_EMS = 56
_TAGS = {"bold": "b", "italic": "i", "raised": "sup"}


def _json(block: Figure) -> str:
    return figure_json(plotted(block.chart) if isinstance(block.chart, Chart) else block.chart)


def write(report: Report) -> str:
    """The content of an .html file."""
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(DATA), autoescape=True, trim_blocks=True)
    templates.filters |= {"figure": _json, "panels": lambda table: panels(table, _TABLE_EMS)}
    has_figures = any(isinstance(block, Figure) for block in report.blocks)
    return templates.get_template("report.html").render(
        report=report,
        tags=_TAGS,
        language=spoken(),
        font=Markup(FONT),
        plotly=Markup(get_plotlyjs() if has_figures else ""),
        config={**PLOTLY_CONFIG, "responsive": True},
    )
