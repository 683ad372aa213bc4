"""The sample corpora. data/samples/README.md gives the origin of each."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from textviz.checks import require_among
from textviz.ingest.corpus import Corpus
from textviz.ingest.origin import ReadOptions
from textviz.ingest.read import read
from textviz.paths import DATA


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    reading: dict[str, Any] = field(default_factory=dict)  # keywords of `read`
    text: dict[str, Any] = field(default_factory=dict)  # keywords of `preprocess`
    n_topics: int = 10


SAMPLES = {
    "sotu": Sample("sotu.csv.gz", "State of the Union, 1982–2020", {"labels": "party"}),
    "hotline": Sample("hotline.csv", "市民热线留言"),
    # With these settings the vocabulary is the eleven words of the textbook example.
    "nine_titles": Sample(
        "nine_titles.csv",
        "Nine book titles",
        text={"lemmas": False, "min_docs": 2, "stop_words": ("little", "edition")},
        n_topics=3,
    ),
}


def sample(name: str = "sotu", **options: Any) -> Corpus:
    """One of "sotu", "hotline" or "nine_titles". `options` are those of `read`."""
    require_among("sample", name, SAMPLES)
    chosen = SAMPLES[name]
    corpus = read(DATA / "samples" / chosen.file, **{**chosen.reading, **options})
    if name == "sotu":  # there is one address a year
        corpus = replace(corpus, sources=pd.factorize(corpus.metadata.get("year", corpus.dates))[0])
    origin = replace(corpus.origin, sample=name, options=ReadOptions.of(**options))
    return replace(corpus, name=chosen.title, origin=origin)
