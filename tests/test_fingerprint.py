import numpy as np
import pytest

import textviz as tv
from textviz.fingerprint import fingerprint


def test_different_values_have_different_names():
    values = [
        ["ab", "c"], ["a", "bc"], ["abc"], "abc", b"abc", [["a"], ["b"]], [["a", "b"], []], [], None,
        "None", 1, "1", 1.0, True, np.zeros((2, 3)), np.zeros((3, 2)), np.zeros((2, 3), int),
        {"a": 1}, {"a": 2}, tv.TopicSettings(), tv.TopicSettings(seed=1), tv.lda, tv.plsa,
    ]  # fmt: skip
    assert len({fingerprint(value) for value in values}) == len(values)


def test_equal_corpora_have_one_name():
    one, same, other = (tv.Corpus.from_texts(["cats", "dogs"], [label, "b"]) for label in "aab")
    assert fingerprint(one) == fingerprint(same) != fingerprint(other)


def test_a_closure_is_refused_as_its_name_says_nothing_of_its_values():
    with pytest.raises(TypeError):
        fingerprint(lambda: 1)
