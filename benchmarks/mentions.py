"""Measures found topics against people's coding, and times them.

python -m benchmarks.mentions kappa CORPUS.jsonl.gz...   a row has `text`, and the `themes` that it raises
python -m benchmarks.mentions speed FILE                 on texts recombined from FILE
"""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

import textviz as tv
from benchmarks.corpora import recombined
from benchmarks.measure import measuring


def themed(members: np.ndarray, truth: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """(documents, themes). A topic joins the theme that it best foretells in the `seen` rows."""
    precision = np.array([truth[seen & column].mean(0) for column in members.T])
    gain = (precision - truth[seen].mean(0)) / (1 - truth[seen].mean(0))
    counted, scores = np.zeros_like(truth), np.zeros(truth.shape[1])
    themes = gain.argmax(1)
    for topic in np.argsort(-precision[range(len(themes)), themes], kind="stable"):
        theme = themes[topic]
        joined = counted[:, theme] | members[:, topic]
        if (score := cohen_kappa_score(truth[seen, theme], joined[seen])) > scores[theme]:
            counted[:, theme], scores[theme] = joined, score
    return counted


def kappa(*paths: str) -> None:
    for path in paths:
        frame = pd.read_json(path, lines=True)
        terms, names = (
            tv.preprocess(tv.Corpus.from_texts(frame["text"])),
            sorted(set().union(*frame["themes"])),
        )
        truth = np.array([[name in own for name in names] for own in frame["themes"]])
        even = np.arange(len(truth)) % 2 == 0
        for encoder in (None, "auto"):
            members = tv.mentions(terms, encoder=encoder).members
            counted = np.where(even[:, None], themed(members, truth, ~even), themed(members, truth, even))
            print(f"{path}, {encoder=}: {np.mean(list(map(cohen_kappa_score, truth.T, counted.T))):.3f}")


def speed(path: str) -> None:
    source = tv.read(path)
    tv.mentions(tv.preprocess(source))  # compiles, and loads the word vectors
    for size in (5000, 10_000, 100_000):
        texts = [text for text, _, _ in recombined(source, size, int(source.lengths.mean()))]
        with measuring("from raw text") as first:
            model = tv.mentions(tv.preprocess(tv.Corpus.from_texts(texts)))
        with measuring("another number of topics") as second:
            tv.mentions(model.terms, 25)
        for timing in (first, second):
            print(f"{size:,} texts, {timing.feature}: {timing.seconds:.2f} s, {timing.peak_mb:.0f} MB")


if __name__ == "__main__":
    {"kappa": kappa, "speed": speed}[sys.argv[1]](*sys.argv[2:])
