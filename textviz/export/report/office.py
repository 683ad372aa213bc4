"""What Word and PowerPoint files have in common: their pictures, templates and properties."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from lxml.etree import XMLSyntaxError

from textviz import __version__
from textviz.errors import TextvizError
from textviz.export.figures import images
from textviz.export.report.blocks import Figure, Report
from textviz.plots.chart import Chart, drawn
from textviz.plots.printing import Style
from textviz.wording import listed, say, spoken

LANGUAGE_TAGS = {"en": "en-GB", "zh": "zh-CN"}
# The content types of a template and of the file that is made from it, by that file's suffix.
_TYPES = {
    ".docx": (b"wordprocessingml.template.main", b"wordprocessingml.document.main"),
    ".pptx": (b"presentationml.template.main", b"presentationml.presentation.main"),
}
_LARGEST_TEMPLATE = 200  # megabytes, unpacked


@contextmanager
def refusing_bad_template(suffix: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, XMLSyntaxError, KeyError, ValueError) as error:
        raise TextvizError(f"report.template_not_{suffix[1:]}") from error


def as_document(template: bytes, suffix: str) -> bytes:
    """A .potx or .dotx file as a .pptx or .docx file, which is all that the libraries open."""
    file = io.BytesIO()
    with (
        refusing_bad_template(suffix),
        zipfile.ZipFile(io.BytesIO(template)) as old,
        zipfile.ZipFile(file, "w") as new,
    ):
        if sum(part.file_size for part in old.infolist()) > _LARGEST_TEMPLATE * 1e6:
            raise TextvizError("report.template_large", most=_LARGEST_TEMPLATE)
        types = old.read("[Content_Types].xml").replace(*_TYPES[suffix])
        if _TYPES[suffix][1] not in types:  # of the other program, or with macros
            raise ValueError(suffix)
        for name in old.namelist():
            new.writestr(name, types if name == "[Content_Types].xml" else old.read(name))
    return file.getvalue()


class Pictures:
    """A PNG of each of a report's drawings, `width` millimetres wide; or the problem that prevents them."""

    def __init__(self, report: Report, width: float = 160) -> None:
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
