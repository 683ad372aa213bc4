import numpy as np

import textviz as tv
from benchmarks.false_findings import CASES, found_in, made


def test_reports_seldom_find_what_is_not_there_and_find_what_is():
    texts, found = np.array(tv.sample("sotu").texts, object), {}
    for seed, case in enumerate(CASES):
        rng = np.random.default_rng(seed)
        found[case] = found_in(made(case, rng.permutation(texts)[:1000], "lda", rng))
    assert {"trends", "news", "rating", "groups", "drivers"} <= set(found.pop("planted"))
    assert sum(map(len, found.values())) <= 2, found  # of 48 chances
