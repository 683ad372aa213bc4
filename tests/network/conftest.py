import pytest

import textviz as tv


@pytest.fixture(scope="session")
def hotline():
    return tv.pl_lda(tv.preprocess(tv.sample("hotline")))


@pytest.fixture(scope="session")
def sotu():
    return tv.pl_lda(tv.preprocess(tv.sample("sotu")))
