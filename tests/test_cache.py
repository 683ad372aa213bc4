import numpy as np
import pytest

from textviz.cache import MISSING, Cache, cached

calls = []


def power(base, exponent=2):
    calls.append(base)
    return base**exponent


def test_an_equal_call_is_made_once_however_it_is_spelled():
    calls.clear()
    assert [cached(power, 3), cached(power, 3, exponent=2), cached(power, 4)] == [9, 9, 16]
    assert calls == [3, 4]


@pytest.mark.parametrize("limits", [{"most_results": 15}, {"most_bytes": 15 * 800_000}])
def test_the_results_used_longest_ago_are_dropped(limits):
    cache = Cache(**limits)
    for n in range(20):
        cache.put(str(n), np.zeros(100_000))
        cache.get("0")
    assert [n for n in range(20) if cache.get(str(n)) is MISSING] == [1, 2, 3, 4, 5]
