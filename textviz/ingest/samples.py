"""The sample corpora. data/samples/README.md gives the origin of each."""

from dataclasses import replace

import pandas as pd

from textviz.ingest.corpus import Corpus
from textviz.ingest.read import read
from textviz.paths import DATA

SAMPLES = {"sotu": "sotu.csv.gz", "hotline": "hotline.csv", "nine_titles": "nine_titles.csv"}


def sample(name: str = "sotu") -> Corpus:
    corpus = read(DATA / "samples" / SAMPLES[name], labels="party" if name == "sotu" else None)
    if name == "sotu":
        corpus = replace(corpus, sources=pd.factorize(corpus.dates)[0])
    return corpus
