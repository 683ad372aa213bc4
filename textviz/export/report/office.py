"""What Word and PowerPoint files have in common: their pictures and their properties."""

from datetime import UTC, datetime
from typing import Any

from textviz import __version__
from textviz.errors import TextvizError
from textviz.export.figures import images
from textviz.export.report.blocks import Figure, Report
from textviz.plots.chart import Chart, drawn
from textviz.plots.printing import Style
from textviz.wording import listed, say, spoken

LANGUAGE_TAGS = {"en": "en-GB", "zh": "zh-CN"}


class Pictures:
    """A PNG of each of a report's drawings, `width` millimetres wide; or the problem that prevents them."""

    def __init__(self, report: Report, width: float) -> None:
        blocks = [block for block in report.blocks if isinstance(block, Figure) and not block.editable]
        self.files: dict[Figure, bytes] = {}
        self.problem = ""
        try:
            figures = [drawn(x.chart) if isinstance(x.chart, Chart) else x.chart for x in blocks]
            self.files = dict(zip(blocks, images(figures, style=Style(width)), strict=True))
        except TextvizError as error:
            self.problem = say(
                "report.not_drawn", figures=listed(str(x.caption) for x in blocks), cause=str(error)
            )


def describe(properties: Any, relationships: Any, report: Report) -> None:
    """Replaces what the library's template says of itself: its author, dates and preview picture."""
    properties.title, properties.language = report.title[:255], LANGUAGE_TAGS[spoken()]
    properties.author = properties.last_modified_by = ""
    properties.comments = f"textviz {__version__}"
    properties.created = properties.modified = datetime.now(UTC).replace(tzinfo=None)
    for name in [name for name, x in relationships.items() if x.reltype.endswith("/thumbnail")]:
        relationships.pop(name)
