"""Bows an edge that would run under a third word, and so seem to end there."""

import numpy as np

_BENDS = np.array([0, 0.07, -0.07, 0.14, -0.14, 0.22, -0.22, 0.32, -0.32])
_STEPS = np.linspace(0, 1, 41)[1:-1]
_DENSEST = 3  # edges to a node; beyond it curves only add to the tangle


def control_point(a: complex | np.ndarray, b: complex | np.ndarray, bend: float | np.ndarray) -> np.ndarray:
    """Of the quadratic curve from a to b, as x + iy. It is vis-network's, with `bend` as its roundness."""
    return a + (b - a) * (0.5 + 0.5 * np.abs(bend)) * np.exp(-0.5j * np.pi * bend)


def bends(centres: np.ndarray, sizes: np.ndarray, ends: np.ndarray, frame: tuple[float, float]) -> np.ndarray:
    """(edges,): the slightest bend that passes under the fewest boxes and stays in the frame."""
    found = np.zeros(len(ends))
    if len(ends) > _DENSEST * len(centres):
        return found
    points, reach = centres[:, 0] + 1j * centres[:, 1], sizes / 2 + 1.5

    def obstacles(i: int, j: int, tried: np.ndarray) -> np.ndarray:
        via = control_point(points[i], points[j], tried)[:, None]
        curve = (1 - _STEPS) ** 2 * points[i] + 2 * _STEPS * (1 - _STEPS) * via + _STEPS**2 * points[j]
        across = np.abs(curve.real[..., None] - centres[:, 0]) < reach[:, 0]
        under = (across & (np.abs(curve.imag[..., None] - centres[:, 1]) < reach[:, 1])).any(1)
        under[:, [i, j]] = False
        outside = (curve.real < 0) | (curve.real > frame[0]) | (curve.imag < 0) | (curve.imag > frame[1])
        return under.sum(1) + 9 * outside.any(1)

    for edge, (i, j) in enumerate(ends):
        if obstacles(i, j, _BENDS[:1])[0]:
            found[edge] = _BENDS[obstacles(i, j, _BENDS).argmin()]
    return found
