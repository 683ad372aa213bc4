"""Figures as PNG and SVG files. kaleido draws them in a Chrome, Chromium or Edge that is installed."""

import asyncio
import io
import re
import sys
from base64 import b64decode
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import plotly.graph_objects as go
from PIL import Image

from textviz import progress
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.plots.printing import Style, printed
from textviz.plots.theme import SVG_SOURCE, TYPE, source_of

# On import, kaleido's logger reads the program's arguments, and would end one that was given "--log".
with patch.object(sys, "argv", sys.argv[:1]):
    import kaleido
    from choreographer.browsers import Chromium
    from choreographer.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError
    from kaleido.errors import JavascriptError, KaleidoError

FORMS = ("png", "svg")
DPI = 300
# A pinned figure may come from a stranger's project file, and could name a picture on disk or on the web.
_POLICY = "default-src 'none'; script-src file: 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
# A class of visitors must not start a browser each, and a notebook's thread has an event loop of its own.
_DRAWING = ThreadPoolExecutor(2)


class _Offline(Chromium):
    """A browser that finds no host, so that not even its own services reach one."""

    def get_cli(self) -> list[str]:
        offline = ["--disable-background-networking", "--no-proxy-server"]
        return [*super().get_cli(), *offline, "--host-resolver-rules=MAP * ~NOTFOUND"]


async def _drawn(orders: Sequence[tuple[go.Figure, dict[str, Any]]]) -> list[bytes]:
    page = kaleido.PageGenerator(mathjax=False)  # plotly.js is the one that plotly ships
    page.header += f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    files: list[bytes] = []
    async with kaleido.Kaleido(page_generator=page, browser_cls=_Offline, enable_extensions=False) as browser:
        for figure, options in orders:
            progress.report(len(files) / len(orders))
            files.append(await browser.calc_fig(figure, opts=options))
    return files


def has_browser() -> bool:
    """Whether there is a browser to draw with."""
    return Path(Chromium.find_browser(skip_local=False) or "").is_file()


def _from_browser(orders: Sequence[tuple[go.Figure, dict[str, Any]]]) -> list[bytes]:
    if not orders:
        return []
    try:
        return _DRAWING.submit(copy_context().run, asyncio.run, _drawn(orders)).result()
    except ChromeNotFoundError as error:
        raise TextvizError("figures.no_browser") from error
    except (BrowserClosedError, BrowserFailedError, JavascriptError, KaleidoError, TimeoutError) as error:
        raise TextvizError("figures.browser_failed") from error


def _own_svg(figure: go.Figure) -> bytes | None:
    """A network is an SVG picture already. Ask only of figures drawn here: a pin could hold any SVG."""
    source = "" if figure.data or not figure.layout.images else figure.layout.images[0].source
    return b64decode(source.removeprefix(SVG_SOURCE)) if source.startswith(SVG_SOURCE) else None


def _with_dpi(png: bytes) -> bytes:
    file = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(file, "PNG", dpi=(DPI, DPI), compress_level=3)
    return file.getvalue()


def _with_lines_placed(text: re.Match[str]) -> str:
    """Plotly moves a label's further lines down by ems, which office programs ignore."""
    size = re.search(r"font-size: ([\d.]+)px", text[0])

    def placed(line: re.Match[str]) -> str:
        return f'{line[2]} y="{float(line[3]) + float(line[1]) * float(size[1] if size else TYPE):.2f}"'

    return re.sub(r'(?<=<tspan class="line" )dy="([\d.]+)em" (x="[^"]*") y="([-\d.e]+)"', placed, text[0])


def _finished_svg(svg: str, width: float) -> bytes:
    """`width` millimetres wide. The first size in the file is that of the whole picture."""

    def sized(found: re.Match[str]) -> str:
        return f'width="{width:g}mm" height="{width * float(found[2]) / float(found[1]):.1f}mm"'

    svg = re.sub(r"<text\b.*?</text>", _with_lines_placed, svg)
    return re.sub(r'width="([\d.]+)" height="([\d.]+)"', sized, svg, count=1).encode()


def images(
    figures: Sequence[go.Figure], *, form: str | Sequence[str] = "png", style: Style | None = None
) -> list[bytes]:
    """Each figure's file. The browser starts once for all, which takes most of the time.

    figures  plotly Figures
    form     "png", at 300 dpi, or "svg"; or one of these for each figure
    style    by default 180 mm wide, in colour
    """
    forms, style = [form] * len(figures) if isinstance(form, str) else form, style or Style()
    dots = round(style.millimetres / 25.4 * DPI) + 0.01  # the browser rounds down
    files, orders = {}, {}
    for place, (figure, kind) in enumerate(zip(figures, forms, strict=True)):
        require_among("form", kind, FORMS)
        ready = printed(figure, style)
        if kind == "svg" and source_of(figure).redraw and (svg := _own_svg(ready)):
            files[place] = svg
        else:
            orders[place] = (
                ready,
                {"format": kind, "scale": dots / ready.layout.width if kind == "png" else 1},
            )
    files |= dict(zip(orders, _from_browser(list(orders.values())), strict=True))
    return [
        _with_dpi(files[place]) if kind == "png" else _finished_svg(files[place].decode(), style.millimetres)
        for place, kind in enumerate(forms)
    ]
