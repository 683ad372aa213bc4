"""Figures as PNG and SVG files. kaleido draws them in a Chrome, Chromium or Edge that is installed."""

import io
import json
import os
import re
import subprocess
import sys
import threading
import time
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import plotly.graph_objects as go
import psutil
from PIL import Image

from textviz import progress
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.plots.printing import Style, printed
from textviz.plots.theme import SVG_SOURCE, TYPE, source_of

FORMS = ("png", "svg")
DPI = 300
DEADLINE = 30  # seconds for each picture, and for the browser's start with the first
_BROWSERS = threading.Semaphore(2)  # a class of visitors must not start one each


def has_browser() -> bool:
    """Whether there is a browser to draw with."""
    # On import, its logger reads the program's arguments, and would end one that was given "--log".
    with patch.object(sys, "argv", sys.argv[:1]):
        from choreographer.browsers import Chromium
    return Path(Chromium.find_browser(skip_local=False) or "").is_file()


def _wait(drawing: psutil.Popen, folder: Path, n_pictures: int) -> None:
    """Until all pictures are there, or the next is overdue. Whatever then still runs is ended."""
    started: set[psutil.Process] = {drawing}
    done, due = 0, time.monotonic() + DEADLINE
    try:
        while done < n_pictures and drawing.poll() is None and time.monotonic() < due:
            progress.report(done / n_pictures)
            time.sleep(0.1)
            with suppress(psutil.Error):
                started.update(drawing.children(recursive=True))
            while (folder / f"{done}.picture").exists():
                done, due = done + 1, time.monotonic() + DEADLINE
    finally:
        for process in started:
            with suppress(psutil.Error):
                process.kill()
        drawing.wait()


def _from_browser(orders: Sequence[tuple[go.Figure, str]], dots: float) -> list[bytes]:
    """Each order is a figure and a form. A PNG is `dots` wide."""
    if not orders:
        return []
    if not has_browser():
        raise TextvizError("figures.no_browser")
    with _BROWSERS, TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for place, (figure, form) in enumerate(orders):
            width, height = figure.layout.width, figure.layout.height
            order = {"format": form, "width": width, "height": height, "scale": dots / width}
            if not place or figure is not orders[place - 1][0]:
                order["figure"] = json.loads(figure.to_json())
            (folder / f"{place}.order").write_text(json.dumps(order), "utf-8")
        command = [sys.executable, "-P", Path(__file__).with_name("browser.py"), folder]
        own = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), name)  # so that a killed browser leaves no files
        drawing = psutil.Popen(command, env=own, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _wait(drawing, folder, len(orders))
        try:
            return [(folder / f"{place}.picture").read_bytes() for place in range(len(orders))]
        except FileNotFoundError as error:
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
        if not place or figure is not figures[place - 1]:
            ready = printed(figure, style)
        if kind == "svg" and source_of(figure).redraw and (svg := _own_svg(ready)):
            files[place] = svg
        else:
            orders[place] = ready, kind
    files |= dict(zip(orders, _from_browser(list(orders.values()), dots), strict=True))
    return [
        _with_dpi(files[place]) if kind == "png" else _finished_svg(files[place].decode(), style.millimetres)
        for place, kind in enumerate(forms)
    ]
