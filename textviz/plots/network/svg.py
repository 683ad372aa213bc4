"""A network as a self-contained SVG picture, for print and for the report."""

from base64 import b64encode
from dataclasses import replace
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.lettering import BOLD, ems, wrapped
from textviz.plots.network.layout import control_point, lay_out
from textviz.plots.network.picture import Box, Key, Line, Picture, paint
from textviz.plots.theme import INK, PRINT_FONT, SVG_SOURCE, figure, xml_safe

_MARGIN = 16


def _tag(name: str, text: str = "", /, **attributes: object) -> str:
    shown = {key: round(x, 2) if isinstance(x, float) else x for key, x in attributes.items()}
    pairs = "".join(f' {key.replace("_", "-")}="{escape(str(x))}"' for key, x in shown.items())
    return f"<{name}{pairs}>{escape(xml_safe(text))}</{name}>"


def _line(line: Line, a: Box, b: Box) -> str:
    style = {"stroke": line.stroke, "stroke_width": line.width, "stroke_opacity": line.opacity}
    if line.dash:
        style["stroke_dasharray"] = f"{line.dash} {line.dash}"
    via = control_point(complex(a.x, a.y), complex(b.x, b.y), line.bend)
    return _tag("path", d=f"M{a.x} {a.y}Q{via.real:.1f} {via.imag:.1f} {b.x} {b.y}", fill="none", **style)


def _box(box: Box) -> str:
    left, top = box.x - box.width / 2, box.y - box.height / 2
    shape = _tag("rect", x=left, y=top, width=box.width, height=box.height, rx=box.height / 2, fill=box.fill)
    font = {"font_size": box.size, "font_weight": "bold" if box.bold else "normal", "fill": box.ink}
    fit = {"textLength": max(0.0, box.width - 0.9 * box.size), "lengthAdjust": "spacingAndGlyphs"}
    parts = [shape, _tag("text", box.label, x=box.x, y=box.y + 0.35 * box.size, **font, **fit)]
    if box.badge:
        x = left + box.width - 2
        parts.append(_tag("circle", cx=x, cy=top, r=7.5, fill="#ffffff", stroke=box.hue))
        parts.append(_tag("text", box.badge, x=x, y=top + 4.3, font_size=12, fill=INK))
    return f"<g>{''.join(parts)}</g>"


def _legend(keys: tuple[Key, ...], left: float, top: float, width: float) -> tuple[list[str], float]:
    """Its parts, and where it ends."""
    parts, x, y = [], left, top
    for key in keys:
        lines = wrapped(key.text, (width - 26) / 12)
        length = 24 + 12 * ems(key.text)
        if x > left and x + length > left + width:
            x, y = left, y + 20
        if key.shape in ("box", "pale"):
            fill = paint(key.fill, key.shape == "box")[2]
            parts.append(_tag("rect", x=x, y=y - 10, width=18, height=11, rx=5.5, fill=fill))
        else:
            dashes = "5 2" if key.shape == "dashes" else "none"
            path = f"M{x:.1f} {y - 4:.1f}h18"
            parts.append(_tag("path", d=path, stroke=key.fill, stroke_width=3, stroke_dasharray=dashes))
        for n, text in enumerate(lines):
            parts.append(_tag("text", text, x=x + 24, y=y + 16 * n, font_size=12, fill=INK))
        x, y = x + length + 20, y + 16 * (len(lines) - 1)
    return parts, y


def _drawn(picture: Picture) -> tuple[str, float, float]:
    """The SVG, its width and its height."""
    boxes = picture.boxes
    left = min([0.0, *(box.x - box.width / 2 for box in boxes)])
    right = max([picture.width, *(box.x + box.width / 2 for box in boxes)])
    title = wrapped(picture.title, (right - left - 20) / (17 * BOLD)) if picture.title else []
    top = min([0.0, *(box.y - box.height / 2 for box in boxes)]) - (14 + 22 * len(title) if title else 0)
    foot = max([picture.height, *(box.y + box.height / 2 for box in boxes)])
    legend, foot = _legend(picture.legend, left, foot + 28, right - left)
    x, y = left - _MARGIN, top - _MARGIN
    width, height = right - x + _MARGIN, foot - y + _MARGIN
    parts = [_tag("title", picture.title), _tag("rect", x=x, y=y, width=width, height=height, fill="#ffffff")]
    if title:
        parts.append(_tag("circle", cx=left + 6, cy=top + 10, r=6, fill=picture.colour))
    font = {"font_size": 17, "font_weight": "bold", "fill": INK}
    parts += [_tag("text", line, x=left + 20, y=top + 16 + 22 * n, **font) for n, line in enumerate(title)]
    parts += [_line(line, boxes[line.a], boxes[line.b]) for line in reversed(picture.lines)]
    parts += ['<g text-anchor="middle">', *map(_box, boxes), "</g>", *legend]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{x:.1f} {y:.1f} {width:.1f} {height:.1f}" font-family="{PRINT_FONT}">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )
    return svg, width, height


def to_svg(picture: Picture) -> str:
    """Dark on white, with its title and legend. It needs no script, style sheet or font file."""
    return _drawn(picture)[0]


def _narrowed(picture: Picture, width: int) -> Picture:
    """Laid out again in a taller frame, if its type would be too small at `width`."""
    boxes, lines = picture.boxes, picture.lines
    if width > 0.75 * picture.width or not boxes:
        return picture
    extents = np.array([(box.width, box.height) for box in boxes])
    ends = np.array([(line.a, line.b) for line in lines], int).reshape(-1, 2)
    weights = np.array([line.width - 1 for line in lines]) / 6
    groups = pd.factorize(np.array([box.hue for box in boxes]))[0]
    frame = (1.1 * width, min(picture.width * picture.height / (1.1 * width), 2.2 * width))
    layout = lay_out(extents, ends, weights, groups, frame)
    bent = tuple(replace(line, bend=float(x)) for line, x in zip(lines, layout.bends, strict=True))
    moved = picture.moved({box.word: x for box, x in zip(boxes, layout.centres.round(1), strict=True)})
    return replace(moved, lines=bent, width=float(layout.frame[0]), height=float(layout.frame[1]))


def network_figure(picture: Picture, edges: pd.DataFrame | None = None) -> go.Figure:
    """The SVG as a plotly Figure, to be printed and saved like any other. `edges` are its data."""
    svg, width, height = _drawn(picture)
    whole = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}
    return figure(
        height=round(height),
        width=round(width),
        data=edges,
        redraw=lambda pixels: network_figure(_narrowed(picture, pixels)),
        images=[{"source": SVG_SOURCE + b64encode(svg.encode()).decode(), **whole}],
        margin=dict.fromkeys("lrtb", 0),
        xaxis={"visible": False},
        yaxis={"visible": False},
    )
