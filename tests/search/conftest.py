from dataclasses import replace

import numpy as np
import pytest

import textviz as tv

NINE_TITLES = [
    "guide investing market stock",
    "dummies investing",
    "book investing market stock",
    "book investing value",
    "investing value",
    "dads guide investing rich rich",
    "estate investing real",
    "dummies investing stock",
    "dads estate investing real rich",
]
# Model-written.
MIXED = [
    ("The models of machine learning need clean data.", "science", "2020-01-15"),
    ("A model of the engine was tested; learning was slow.", "science", "2020-06-01"),
    ("The jury found him not guilty of the fraud.", "law", "2021-03-04"),
    ("The jury found him guilty, and the fraud ended.", "law", "2021-12-31"),
    ("机器学习需要干净的数据。", "science", "2022-02-02"),
    ("小猫在院子里喝水，院子很安静。", "home", "2022-05-05"),
    ("他們申請離婚，法院受理了。", "law", None),
    ("the of and", "home", "2023-01-01"),
    ("A quokka ate the data near the engine.", "home", "2023-07-07"),
]


@pytest.fixture(scope="session")
def nine():
    return tv.Terms.from_tokens([title.split() for title in NINE_TITLES])


@pytest.fixture(scope="session")
def mixed():
    texts, labels, dates = zip(*MIXED, strict=True)
    corpus = replace(tv.Corpus.from_texts(texts, labels), dates=np.array(dates, "datetime64[D]"))
    return tv.index(tv.preprocess(corpus, min_docs=1))


@pytest.fixture(scope="session")
def planted():
    """300 documents on three subjects, whose words begin with a, b and c; document i is on subject i % 3."""
    random = np.random.default_rng(0)
    docs = [[f"{'abc'[i % 3]}{k}" for k in random.integers(0, 30, 8)] + ["all"] for i in range(300)]
    terms = tv.Terms.from_tokens(docs, ["abc"[i % 3] for i in range(300)])
    return tv.index(terms, tv.lsi(terms, 4))
