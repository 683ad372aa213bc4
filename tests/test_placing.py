from itertools import combinations

import numpy as np

from textviz.plots.placing import Sheet

FONT, SIZE = {"size": 12, "color": "black"}, (600, 400)


def sheet_of(points):
    return Sheet(np.zeros(2), np.array(SIZE), SIZE, points)


def test_labels_stay_apart_at_any_zoom():
    random, sheet = np.random.default_rng(0), sheet_of(np.zeros((1, 2)))
    for point, letters in zip(
        random.normal((300, 200), 60, (150, 2)), random.integers(3, 20, 150), strict=True
    ):
        if letters > 17:
            sheet.name(point, "n" * letters, FONT, 30)
        else:
            sheet.tag(point, "n" * letters, FONT)
    assert len(sheet.taken) > 30
    for zoom in ((1, 1), (1.3, 1), (2, 3), (1, 1.2)):
        boxes = [(low + at * zoom - at, high + at * zoom - at) for at, low, high in sheet.taken]
        for (low, high), (other_low, other_high) in combinations(boxes, 2):
            assert ((low >= other_high - 1e-9) | (other_low >= high - 1e-9)).any()


def test_a_name_leaves_its_region_uncovered_and_points_to_it():
    centre = np.array([300.0, 200.0])
    points = centre + np.random.default_rng(0).uniform(-60, 60, (2000, 2))
    sheet = sheet_of(points)
    label = sheet.name(centre, "lost luggage", FONT, 30)
    ((_, low, high),) = sheet.taken
    assert not ((low < points) & (points < high)).all(1).any()
    assert label["showarrow"] and [label["x"], label["y"]] == [300, 200]


def test_a_long_name_takes_whole_lines():
    def text(name):
        return sheet_of(np.zeros((1, 2))).name(np.array([300.0, 200.0]), name, FONT, 10)["text"]

    assert text("3. lost luggage") == "3. lost luggage"
    assert text("3. lost luggage · late bags") == "3. lost luggage<br>late bags"
    assert text("12. 物流速度太慢而且包装破损") == "12. 物流速度太慢而且<br>包装破损"
