import pytest

from textviz.han import width
from textviz.plots.lettering import shortened

LABELS = [
    "Inflight Event / Encounter Weather / Turbulence",
    "Inflight Event / Encounter Wake Vortex Encounter",
    "Inflight Event / Encounter Loss Of Aircraft Control",
    "Ground Event / Encounter Loss Of Aircraft Control",
    "Ground Event / Encounter Ground Strike - Aircraft",
    "中华人民共和国最高人民法院民事判决书（二审）",
    "中华人民共和国最高人民法院刑事判决书（二审）",
    "Smoke",
]


@pytest.mark.parametrize("room", [20, 24, 36])
def test_labels_fit_and_stay_apart(room):
    cut = shortened(LABELS, room)
    assert max(map(width, cut)) <= room + 2  # `width` counts an ellipsis twice
    assert len(set(cut)) == len(LABELS)
    assert cut[-1] == LABELS[-1]
    assert all(word in label for word, label in zip(["Weather", "Wake", "Loss"], cut, strict=False))


def test_a_shared_beginning_goes_first_and_else_the_end():
    assert shortened(LABELS, 30)[0] == "Inflight…Weather / Turbulence"
    assert shortened(["abcdefghijklmnop"], 9) == ["abcdefgh…"]
    assert shortened(["1. approach · visual", "2. approach · tower"], 14) == ["1. approach…", "2. approach…"]
