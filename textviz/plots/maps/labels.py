"""Labels that never overlap: each, in order of importance, takes the first free place by its point, or none."""

from dataclasses import dataclass, field
from unicodedata import east_asian_width

import numpy as np


def text_width(text: str, size: float) -> float:
    """In pixels, on the generous side for any usual font."""
    return size * sum(
        1.05 if east_asian_width(x) in "WFA" or x in "mwMW@%" else 0.8 if x.isupper() else 0.66 for x in text
    )


@dataclass
class Sheet:
    """A plot area of the least size at which it is drawn. On a larger one the labels only move further apart."""

    low: np.ndarray  # x and y of one corner, in the units of the data
    high: np.ndarray
    pixels: tuple[int, int]
    taken: list[np.ndarray] = field(default_factory=list)  # each label's anchor, and its box

    def place(
        self, point: np.ndarray, width: float, height: float, *, centred: bool
    ) -> tuple[int, int] | None:
        """The shift in pixels from `point` to the label's centre, or None if there is no room."""
        anchor, half = (
            (point - self.low) / (self.high - self.low) * self.pixels,
            np.array([width, height]) / 2,
        )
        x, y = half + 4
        shifts = [(0, y), (0, -y), (x, 0), (-x, 0)]
        if centred:
            shifts = [(0, 0), *shifts, (0, 2 * y), (0, -2 * y)]
        taken = np.array(self.taken).reshape(-1, 3, 2)
        for shift in np.round(shifts):
            low, high = anchor + shift - half, anchor + shift + half
            # Zooming in moves the anchors apart, so two labels must be clear in the direction of their anchors.
            after = (low >= taken[:, 2]) & (anchor >= taken[:, 0])
            before = (high <= taken[:, 1]) & (anchor <= taken[:, 0])
            if (after | before).any(1).all() and (low >= 0).all() and (high <= self.pixels).all():
                self.taken.append(np.array([anchor, low, high]))
                return int(shift[0]), int(shift[1])
        return None
