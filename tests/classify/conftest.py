import numpy as np
import pytest

import textviz as tv

THEMES = {
    "sea": ["wave", "ship", "sail", "harbour", "whale", "tide", "anchor", "salt"],
    "farm": ["barn", "cow", "plough", "wheat", "hen", "field", "tractor", "hay"],
    "sky": ["cloud", "star", "moon", "comet", "rocket", "orbit", "planet", "wing"],
}
FILLER = [f"filler{n}" for n in range(30)]


def planted(labels, seed=0):
    """Token lists that draw half their words from their labels' themes."""
    random = np.random.default_rng(seed)
    docs = []
    for names in labels:
        own = [word for name in names for word in random.choice(THEMES[name], 10)]
        docs.append(random.permutation([*own, *random.choice(FILLER, 10)]).tolist())
    return docs


@pytest.fixture(scope="session")
def terms():
    labels = [[name] for name in THEMES for _ in range(60)]
    return tv.Terms.from_tokens(planted(labels), labels)


@pytest.fixture(scope="session")
def several():
    """Terms with one or two labels a document."""
    labels = [["sea"], ["farm"], ["sky"], ["sea", "farm"], ["farm", "sky"]] * 50
    return tv.Terms.from_tokens(planted(labels), labels)
