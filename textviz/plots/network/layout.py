"""Places labelled boxes in a frame so that none overlaps another, the same way every time.

NetworkX's spring layout finds the shape, annealing untangles it, and a last pass moves any box that still
touches another to the nearest free place. An edge that would run under a third word, and so seem to end
there, is bent around it. NetworkX alone knows no box's size, and leaves three times as many such edges.
"""

from dataclasses import dataclass

import numpy as np

from textviz.jit import compiled
from textviz.plots.placing import separated

GAP = 6.0  # the least room between boxes
_FULLEST = 0.36  # the frame grows rather than have more than this share of it covered
_SHELF_GAP = 14.0
_BENDS = np.array([0, 0.07, -0.07, 0.14, -0.14, 0.22, -0.22, 0.32, -0.32])
_STEPS = np.linspace(0, 1, 41)[1:-1]
_DENSEST = 3  # edges to a node; beyond it curves only add to the tangle
# What the annealing charges for each fault, and the least length at which an edge can be seen.
_CROSSING, _UNDER, _LENGTH, _CROWDING, _CLASH, _SHORTEST = 0.7, 0.7, 1.2, 1.8, 30.0, 18.0
_HEAT = 5.0
_WORK = 9e7  # tests of one line or box against another; it bounds the time for large networks


@dataclass(frozen=True, eq=False)
class Placement:
    centres: np.ndarray  # (nodes, 2)
    bends: np.ndarray  # (edges,): 0 for a straight line
    frame: tuple[float, float]


def lay_out(
    sizes: np.ndarray,
    ends: np.ndarray,
    strengths: np.ndarray,
    groups: np.ndarray,
    frame: tuple[float, float],
    *,
    in_order: bool = False,
) -> Placement:
    """Places boxes of `sizes` (nodes, 2) in the `frame`, which is enlarged if it is too small.

    `ends` (edges, 2) are joined, with `strengths` from 0 to 1. The `groups` are each drawn together,
    from left to right if `in_order`. Nodes without an edge stand in rows at the foot.
    """
    growth = np.sqrt((sizes + GAP).prod(1).sum() / (_FULLEST * frame[0] * frame[1]))
    growth = max(1.0, growth, (sizes[:, 0].max(initial=0) + 2 * _SHELF_GAP) / frame[0])
    width, height = frame[0] * growth, frame[1] * growth
    joined, inverse = np.unique(ends, return_inverse=True)
    alone = np.setdiff1d(np.arange(len(sizes)), joined)
    centres = np.zeros((len(sizes), 2))
    centres[alone], shelf = _shelve(sizes[alone], width)
    if not len(joined):
        centres[:, 1] += max(0, height - shelf) / 2
        return Placement(centres, np.zeros(0), (width, max(height, shelf)))

    ends, sizes, groups = inverse.reshape(-1, 2), sizes[joined], groups[joined]
    room = np.array([width, max(height - shelf, height / 2)])
    # A few words are not flung to the corners.
    used = room * min(1.0, np.sqrt((len(joined) + 2) * 14_000 / room.prod()))
    used[0] = max(used[0], sizes[:, 0].max() + GAP)
    shape = _shape(ends, strengths, groups)
    if in_order:
        shape[:, 0] += 3 * groups  # the shape lies between -1 and 1
    start = sizes / 2 + (shape.argsort(0).argsort(0) + 0.5) / len(shape) * (used - sizes)  # evenly spaced
    placed = anneal(start, sizes / 2 + GAP / 2, ends, strengths, groups, used, in_order=in_order)
    centres[joined] = separated(placed + (room - used) / 2, sizes + GAP / 2, room)
    foot = max(room[1], (centres[joined, 1] + sizes[:, 1] / 2).max())
    centres[alone, 1] += foot
    return Placement(centres, bends(centres[joined], sizes, ends, (width, foot)), (width, foot + shelf))


def _shelve(sizes: np.ndarray, width: float) -> tuple[np.ndarray, float]:
    """Centres in centred rows, and the height that they take."""
    centres, first, top = np.zeros((len(sizes), 2)), 0, 0.0
    while first < len(sizes):
        rights = np.cumsum(sizes[first:, 0] + _SHELF_GAP)
        n = max(1, int((rights <= width).sum()))
        row = sizes[first : first + n]
        centres[first : first + n, 0] = (width - rights[n - 1] - _SHELF_GAP - row[:, 0]) / 2 + rights[:n]
        centres[first : first + n, 1] = top + _SHELF_GAP + row[:, 1].max() / 2
        first, top = first + n, top + _SHELF_GAP + row[:, 1].max()
    return centres, top


def _shape(ends: np.ndarray, strengths: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(nodes, 2): points that lie close where they are joined, most of all within one group."""
    import networkx as nx

    graph, (a, b) = nx.empty_graph(len(groups)), ends.T
    pulls = (0.5 + strengths) * np.where(groups[a] == groups[b], 1, 0.3)
    graph.add_weighted_edges_from(zip(a.tolist(), b.tolist(), pulls.tolist(), strict=True))
    return np.array(list(nx.spring_layout(graph, iterations=100, seed=0).values()))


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


def anneal(
    start: np.ndarray,
    halves: np.ndarray,
    ends: np.ndarray,
    strengths: np.ndarray,
    groups: np.ndarray,
    room: np.ndarray,
    *,
    in_order: bool,
) -> np.ndarray:
    """Better centres (nodes, 2) for boxes of half sizes `halves`. With `in_order` they move little in x.

    Simulated annealing (Davidson and Harel 1996) moves one box at a time. A box pays for long edges, edges
    too short to see, crossings, edges under a box, and close neighbours.
    """
    n, m = len(start), len(ends)
    n_moves = int(min(1400 * n, _WORK / ((2 * m / n + 2) * (m + n))))
    unit = np.sqrt(room.prod() / n)  # the distance between evenly spread boxes
    tension = (0.4 + 1.6 * strengths) * np.where(groups[ends[:, 0]] == groups[ends[:, 1]], 1, 0.4)
    tension *= _LENGTH * min(1, 1.9 * n / m) ** 2
    order = np.argsort(ends.ravel(), kind="stable")
    firsts = np.searchsorted(ends.ravel()[order], np.arange(n + 1))
    links = np.stack([order // 2, ends.ravel()[order ^ 1]])  # each node's edges, and their other ends
    boxes = np.ascontiguousarray(np.hstack([start, halves]).T, np.float32)
    middles, reaches = start[ends].mean(1), (start[ends[:, 1]] - start[ends[:, 0]]) / 2
    lines = np.ascontiguousarray(np.hstack([middles, reaches]).T, np.float32)
    penalties = np.rint(3 + 22 * strengths**1.5).astype(np.int32)  # a thick edge under a box misleads most
    draws = np.random.default_rng(0).random((n_moves, 4))
    # In a dense network most crossings cannot be helped, and would otherwise outweigh all else.
    scales = np.array([*room, unit, 3.0 if in_order else 0.0, min(1, (2 * n / m) ** 2)])
    _anneal(boxes, lines, penalties, firsts, links, tension, start[:, 0].copy(), scales, draws)
    return boxes[:2].T.astype(float)


@compiled
def _under(dx: float, dy: float, hx: float, hy: float, w: float, h: float) -> bool:
    """Whether a line of half extent (hx, hy) meets a box of half size (w, h) that is (dx, dy) away."""
    return (
        (abs(dx) < w + abs(hx))
        & (abs(dy) < h + abs(hy))
        & (abs(hx * dy - hy * dx) < w * abs(hy) + h * abs(hx))
    )


@compiled
def _move(i: int, x: float, y: float, boxes: np.ndarray, lines: np.ndarray, links: np.ndarray) -> None:
    boxes[0, i], boxes[1, i] = x, y
    for k in range(links.shape[1]):
        edge, j = links[0, k], links[1, k]
        lines[0, edge], lines[1, edge] = (x + boxes[0, j]) / 2, (y + boxes[1, j]) / 2
        lines[2, edge], lines[3, edge] = (x - boxes[0, j]) / 2, (y - boxes[1, j]) / 2


@compiled
def _cost(
    i: int,
    boxes: np.ndarray,
    lines: np.ndarray,
    penalties: np.ndarray,
    links: np.ndarray,
    tension: np.ndarray,
    scales: np.ndarray,
    clash: float,
) -> float:
    x, y, w, h, unit = boxes[0, i], boxes[1, i], boxes[2, i], boxes[3, i], scales[2]
    cost, under, crossings = 0.0, 0, 0
    for j in range(boxes.shape[1]):
        across, down = abs(boxes[0, j] - x) - w - boxes[2, j], abs(boxes[1, j] - y) - h - boxes[3, j]
        gap = max(across, down)
        if gap < unit and j != i:
            if gap < 0:
                cost += clash * (0.3 - gap / 12)
            cost += _CROWDING * (1 - min(unit, max(across, 0) + max(down, 0)) / unit) ** 3
    for e in range(lines.shape[1]):
        under += penalties[e] * _under(x - lines[0, e], y - lines[1, e], lines[2, e], lines[3, e], w, h)
    for k in range(links.shape[1]):
        edge, other = links[0, k], links[1, k]
        mx, my, hx, hy = lines[0, edge], lines[1, edge], lines[2, edge], lines[3, edge]
        length = 2 * np.sqrt(hx * hx + hy * hy)
        hidden = min(w / (abs(hx) + 1e-3), h / (abs(hy) + 1e-3))
        hidden += min(boxes[2, other] / (abs(hx) + 1e-3), boxes[3, other] / (abs(hy) + 1e-3))
        seen = max(0.0, length * (1 - hidden / 2))
        cost += tension[edge] * (seen / unit) ** 2 / (1 + 0.25 * seen / unit)
        cost += 8 * max(0.0, 1 - seen / _SHORTEST)
        met = 0
        for j in range(boxes.shape[1]):
            met += _under(boxes[0, j] - mx, boxes[1, j] - my, hx, hy, boxes[2, j], boxes[3, j])
        under += penalties[edge] * met
        for e in range(lines.shape[1]):
            dx, dy = lines[0, e] - mx, lines[1, e] - my
            # Just short of the ends, so that edges which share a node do not count as crossing.
            span = abs(hx * lines[3, e] - hy * lines[2, e]) * np.float32(0.99)
            crossings += (abs(dx * lines[3, e] - dy * lines[2, e]) < span) & (abs(dx * hy - dy * hx) < span)
    return cost + scales[4] * (_UNDER * under + _CROSSING * crossings)


@compiled
def _anneal(
    boxes: np.ndarray,
    lines: np.ndarray,
    penalties: np.ndarray,
    firsts: np.ndarray,
    links: np.ndarray,
    tension: np.ndarray,
    homes: np.ndarray,
    scales: np.ndarray,
    draws: np.ndarray,
) -> None:
    """`boxes` holds x, y, half width and half height; `lines`, the edges' middles and half extents."""
    unit, tries = scales[2], 8
    for turn in range(len(draws) // tries):
        i, done = turn % boxes.shape[1], turn * tries / len(draws)
        own = links[:, firsts[i] : firsts[i + 1]]
        heat, clash = _HEAT * (0.08 / _HEAT) ** done, _CLASH * (0.1 + done)
        x, y, now = float(boxes[0, i]), float(boxes[1, i]), np.inf
        for k in range(tries):
            draw = draws[turn * tries + k]
            new_x, new_y, step = x, y, unit * (2 - 1.5 * done) * draw[2] ** 2 * min(k, 1)
            if k == 1:  # a leap to somewhere around a neighbour
                j = own[1, int(draw[2] * own.shape[1])]
                new_x, new_y, step = boxes[0, j], boxes[1, j], 1.8 * unit
            new_x = min(max(new_x + step * (2 * draw[0] - 1), boxes[2, i]), scales[0] - boxes[2, i])
            new_y = min(max(new_y + step * (2 * draw[1] - 1), boxes[3, i]), scales[1] - boxes[3, i])
            _move(i, new_x, new_y, boxes, lines, own)
            cost = _cost(i, boxes, lines, penalties, own, tension, scales, clash)
            cost += scales[3] * ((new_x - homes[i]) / unit) ** 2
            if cost - now < -heat * np.log(1 - draw[3]):
                x, y, now = new_x, new_y, cost
        _move(i, x, y, boxes, lines, own)
