"""Places boxes apart from each other, and a scatter plot's labels where they hide the fewest points."""

from typing import Any

import numpy as np

from textviz.plots.lettering import ANY_FONT, BOLD, ems, wrapped
from textviz.plots.theme import plain

_CELL = 5  # pixels; room is reckoned on a grid
_LINE = 1.3  # the height of a line, in ems
_DETOUR = 2.5  # the pixels that a name moves, to uncover one cell with points
_LEADER = 22  # a name that ends further from its region is joined to it by a line
_PLACES = 100  # that are tried for a box, along each side


def separated(centres: np.ndarray, sizes: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Each box that touches a taller one goes to the nearest free place in the `room`, or else below it."""
    centres, order = centres.copy(), np.argsort(-sizes[:, 1], kind="stable")
    for done, box in enumerate(order):
        others, half = centres[order[:done]], sizes[box] / 2
        reach = sizes[order[:done]] / 2 + half
        if (np.abs(others - centres[box]) < reach).all(1).any():
            lowest = max(room[1] - half[1], (others + reach)[:, 1].max())
            xs, ys = np.linspace(half, [room[0] - half[0], lowest + 1], _PLACES).T
            across = np.abs(xs[:, None] - others[:, 0]) < reach[:, 0]
            down = np.abs(ys[:, None] - others[:, 1]) < reach[:, 1]
            i, j = np.nonzero(across.astype(np.float32) @ down.T == 0)
            free = np.stack([xs[i], ys[j]], 1)
            outside = free[:, 1] > room[1] - half[1]
            centres[box] = free[(np.hypot(*(free - centres[box]).T) + outside * room[0]).argmin()]
    return centres


class Sheet:
    """A plot area on which each label in turn takes the best free place, or is left out.

    `low` and `high` are its corners in the units of the data, and `pixels` is the least size at which it is
    drawn. On a larger one, or zoomed in, labels only move further apart.
    """

    def __init__(self, low: np.ndarray, high: np.ndarray, pixels: tuple[int, int], points: np.ndarray):
        self.low, self.high, self.pixels = low, high, np.array(pixels)
        self.taken = np.zeros((0, 3, 2))  # each label's anchor, and the corners of its box
        self._cells = self.pixels // _CELL
        x, y = self._to_pixels(points).T
        filled = np.histogram2d(x, y, self._cells, [(0, size) for size in pixels])[0] > 0
        self._filled_before = np.pad(filled.cumsum(0).cumsum(1), (1, 0))

    def _to_pixels(self, points: np.ndarray) -> np.ndarray:
        return (points - self.low) / (self.high - self.low) * self.pixels

    def _hidden(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """For each box, the cells under it that have points."""
        (left, bottom), (right, top) = (
            np.clip(x, 0, self._cells).astype(int).T for x in (low // _CELL, high // _CELL + 1)
        )
        before = self._filled_before
        return before[right, top] - before[left, top] - before[right, bottom] + before[left, bottom]

    def _take(
        self, anchors: np.ndarray, centres: np.ndarray, half: np.ndarray, costs: np.ndarray
    ) -> np.ndarray | None:
        """The cheapest of `centres` at which a box is clear of the edges and of the other labels."""
        low, high = centres - half, centres + half
        free = (low >= 0).all(1) & (high <= self.pixels).all(1)
        for anchor, other_low, other_high in self.taken:
            # Zooming in moves the anchors apart, so two labels must be clear in that same direction.
            after = (low >= other_high) & (anchors >= anchor)
            before = (high <= other_low) & (anchors <= anchor)
            free &= (after | before).any(1)
        if not free.any():
            return None
        best = np.flatnonzero(free)[costs[free].argmin()]
        self.taken = np.concatenate([self.taken, [[anchors[best], low[best], high[best]]]])
        return centres[best]

    def name(self, point: np.ndarray, text: str, font: dict[str, Any], room: float) -> dict[str, Any] | None:
        """An annotation for the region around `point`: beside it, or further off at the end of a line."""
        lines = [line.rstrip(" ·") for line in wrapped(text, max(room, 0.6 * ems(text)))]  # mostly two
        at = self._to_pixels(point)
        width = BOLD * max(ems(line, ANY_FONT) for line in lines)
        half = font["size"] * np.array([width, _LINE * len(lines)]) / 2 + 3
        steps = np.arange(-260, 261, 2 * _CELL)
        centres = at + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
        offsets = np.abs(centres - at)
        gaps = np.linalg.norm(np.maximum(offsets - half, 0), axis=1)
        costs = gaps + 0.1 * offsets.sum(1) + _DETOUR * self._hidden(centres - half, centres + half)
        if (centre := self._take(centres, centres, half, costs)) is None:
            return None
        x, y = (self.low + centre / self.pixels * (self.high - self.low)).tolist()
        label = {"text": "<br>".join(map(plain, lines)), "font": font, "borderpad": 0}
        if np.linalg.norm(np.maximum(np.abs(centre - at) - half, 0)) < _LEADER:
            return {**label, "x": x, "y": y, "showarrow": False}
        return {**label, **_leader(point, font), "ax": x, "ay": y, "axref": "x", "ayref": "y"}

    def tag(
        self, point: np.ndarray, text: str, font: dict[str, Any], *, gap: int = 4, needed: bool = False
    ) -> dict[str, Any] | None:
        """An annotation for one point. One that is `needed` may stand further off, at the end of a line."""
        half = font["size"] * np.array([ems(text, ANY_FONT), _LINE]) / 2 + 2
        ways = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)])
        shifts = ways * (half + gap) - 3 * ways * np.abs(ways[:, ::-1])
        if needed:
            turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
            ring = np.column_stack([np.cos(turns), np.sin(turns)])
            shifts = np.vstack([shifts, *(ring * (half + far) for far in (19, 33, 47))])
        at, shifts = self._to_pixels(point), shifts.round()
        gaps = np.linalg.norm(np.maximum(np.abs(shifts) - half, 0), axis=1)
        costs = gaps + 4 * self._hidden(at + shifts - half, at + shifts + half)
        if (centre := self._take(np.broadcast_to(at, shifts.shape), at + shifts, half, costs)) is None:
            return None
        across, up = (centre - at).round().tolist()
        label = {"text": plain(text), "font": font, "borderpad": 0}
        if (np.abs(centre - at) > half + gap + 3).any():
            return {**label, **_leader(point, font), "ax": across, "ay": -up, "standoff": 5}
        x, y = point.tolist()
        return {**label, "x": x, "y": y, "xshift": across, "yshift": up, "showarrow": False}


def _leader(point: np.ndarray, font: dict[str, Any]) -> dict[str, Any]:
    x, y = point.tolist()
    return {"x": x, "y": y, "showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": font["color"]}
