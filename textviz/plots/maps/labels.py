"""Labels that never overlap: each in turn takes the first free place beside its point, or is left out."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from textviz.plots.lettering import ANY_FONT, ems
from textviz.plots.theme import plain


class Label(NamedTuple):
    point: np.ndarray
    text: str
    colour: str
    border: str | None = None  # a region's name has one, and stands on its point if there is no gap
    gap: int = 0


@dataclass
class Sheet:
    """A plot area at the least size at which it is drawn. On a larger one, labels only move further apart."""

    low: np.ndarray  # x and y of one corner, in the units of the data
    high: np.ndarray
    pixels: tuple[int, int]
    points: np.ndarray  # (points, 2) that labels should not hide
    roomy: bool = False  # few labels, each of which is needed
    taken: list[np.ndarray] = field(default_factory=list)  # each label's anchor, and its box

    def place(self, point: np.ndarray, width: float, height: float, *, gap: int) -> tuple[int, int] | None:
        """The shift in pixels from `point` to the label's centre, or None if there is no room."""
        anchor, half = (
            (point - self.low) / (self.high - self.low) * self.pixels,
            np.array([width, height]) / 2,
        )
        x, y = half + gap + 1
        shifts = [
            (0, y),
            (0, -y),
            (x, 0),
            (-x, 0),
            *((a * (x - 3), b * (y - 3)) for a in (1, -1) for b in (1, -1)),
        ]
        if (
            gap and self.roomy
        ):  # further off, at the end of a line, is better than missing or on another point
            turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
            shifts += [((x + far) * np.cos(a), (y + far) * np.sin(a)) for far in (14, 28, 42) for a in turns]
        if not gap:
            shifts = [(a * x, b * y) for b in (0, 1, -1, 2, -2, 3, -3) for a in (0, 0.6, -0.6, 1, -1)]
        elif len(self.points):  # the places that hide the fewest points come first
            near = (self.points - point) / (self.high - self.low) * self.pixels
            shifts.sort(key=lambda shift: (np.abs(near - shift) < half + 4).all(1).sum())
        taken = np.array(self.taken).reshape(-1, 3, 2)
        for shift in np.round(shifts):
            low, high = anchor + shift - half, anchor + shift + half
            # Zooming in moves the anchors apart, so two labels must be clear in that same direction.
            after = (low >= taken[:, 2]) & (anchor >= taken[:, 0])
            before = (high <= taken[:, 1]) & (anchor <= taken[:, 0])
            if (after | before).any(1).all() and (low >= 0).all() and (high <= self.pixels).all():
                self.taken.append(np.array([anchor, low, high]))
                return int(shift[0]), int(shift[1])
        return None

    def annotations(self, labels: list[Label], paper: str, size: int) -> list[dict[str, Any]]:
        """Plotly's annotations for those that find room, on the background colour "r,g,b"."""
        placed = []
        for point, text, colour, border, gap in labels:
            frame = 6 if border else 2
            width, height = size * ems(text, ANY_FONT) + frame, 1.42 * size + frame
            if shift := self.place(point, width, height, gap=gap if border else 4):
                at = {"x": float(point[0]), "y": float(point[1]), "xshift": shift[0], "yshift": shift[1]}
                box = {"bordercolor": border, "borderwidth": 1.5 if border else 0, "borderpad": 0.5}
                ink = {"font": {"color": colour, "size": size}, "bgcolor": f"rgba({paper},0.85)"}
                line: dict[str, Any] = {"showarrow": False}
                if not border and (np.abs(shift) > np.array([width, height]) / 2 + 7).any():
                    line = {"ax": at.pop("xshift"), "ay": -at.pop("yshift"), "standoff": 5}
                    line |= {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": colour}
                placed.append({**at, **box, **ink, **line, "text": plain(text)})
        return placed
