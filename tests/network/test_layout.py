import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textviz.analysis.network.cooccurrence import pmi_network
from textviz.analysis.network.coword import coword_network
from textviz.analysis.network.topic import compare_networks, node_sides, topic_network
from textviz.plots.network.layout import bends, control_point, lay_out
from textviz.plots.network.picture import FRAME, draw


def geometry(picture):
    boxes = np.array([(box.x, box.y, box.width, box.height) for box in picture.boxes])
    return boxes[:, :2], boxes[:, 2:]


def assert_legible(centres, sizes, frame):
    touching = (np.abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2 + 2).all(2)
    assert touching.sum() == len(centres)  # each box touches itself alone
    assert (centres - sizes / 2 > -0.2).all() and (centres + sizes / 2 < np.array(frame) + 0.2).all()


def boxes_under(centres, sizes, a, b, bend):
    start, end = complex(*centres[a]), complex(*centres[b])
    t = np.linspace(0, 1, 300)[:, None]
    curve = (1 - t) ** 2 * start + 2 * t * (1 - t) * control_point(start, end, bend) + t**2 * end
    inside = (np.abs(np.stack([curve.real, curve.imag], 2) - centres) < sizes / 2).all(2)
    return set(np.flatnonzero(inside.any(0))) - {a, b}


@pytest.mark.parametrize("sample", ["hotline", "sotu"])
def test_no_label_overlaps_another_in_any_view(sample, request):
    pairs = request.getfixturevalue(sample)
    networks = [topic_network(pairs, label) for label in range(len(pairs.names))]
    networks += [topic_network(pairs, 0, n_words=50, n_pairs=300), topic_network(pairs, 0, n_pairs=0)]
    networks += [
        pmi_network(pairs.terms, pairs.top_words(0, 50)),
        compare_networks(pairs, 0, 1),
        coword_network(pairs.terms),
    ]
    for picture in map(draw, networks):
        assert_legible(*geometry(picture), (picture.width, picture.height))


@given(st.integers(1, 40), st.integers(0, 120), st.integers(0, 99), st.sampled_from([FRAME, (200.0, 150.0)]))
def test_no_box_overlaps_another_whatever_the_network(n, m, seed, frame):
    rng = np.random.default_rng(seed)
    sizes = np.stack([rng.choice([20, 60, 120, 600], n, p=[0.3, 0.4, 0.25, 0.05]), rng.uniform(18, 36, n)], 1)
    ends = np.unique(np.sort(rng.integers(0, n, (m, 2))), axis=0)
    ends = ends[ends[:, 0] != ends[:, 1]]
    layout = lay_out(sizes, ends, rng.random(len(ends)), rng.integers(0, 3, n), frame, in_order=seed % 2 == 0)
    assert_legible(layout.centres, sizes, layout.frame)


def test_the_usual_network_fits_its_frame_and_few_lines_run_under_a_word(hotline, sotu):
    for pairs in (hotline, sotu):
        picture = draw(topic_network(pairs, 0))
        assert (picture.width, picture.height) == pytest.approx(FRAME)
        hidden = [bool(boxes_under(*geometry(picture), x.a, x.b, x.bend)) for x in picture.lines]
        assert np.mean(hidden) < 0.1


def test_a_line_bows_around_a_word_in_its_way():
    centres, sizes = np.array([[50, 100], [200, 100], [350, 100.0]]), np.full((3, 2), [50, 20.0])
    blocked, free = bends(centres, sizes, np.array([[0, 2], [0, 1]]), (400, 200))
    assert free == 0
    assert boxes_under(centres, sizes, 0, 2, 0) == {1} and not boxes_under(centres, sizes, 0, 2, blocked)


def test_a_comparison_runs_from_left_to_right(sotu):
    network = compare_networks(sotu, 0, 1)
    xs, sides = geometry(draw(network))[0][:, 0], node_sides(network)
    assert xs[sides == 0].mean() < xs[sides == 1].mean() < xs[sides == 2].mean()


def test_the_picture_is_the_same_in_another_process(hotline):
    script = """import textviz as tv, sys
from textviz.analysis.network.topic import topic_network
from textviz.plots.network.picture import draw
network = topic_network(tv.pl_lda(tv.preprocess(tv.sample("hotline"))), 1)
sys.stdout.buffer.write(draw(network, by_facet=True).to_json().encode())"""
    env = os.environ | {"PYTHONHASHSEED": "7", "OPENBLAS_NUM_THREADS": "1"}
    there = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, env=env).stdout
    assert there.decode() == draw(topic_network(hotline, 1), by_facet=True).to_json()
