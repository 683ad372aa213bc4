"""Measures tone and checked counts against people's coding.

python -m benchmarks.tone CORPUS.jsonl.gz CODEBOOK.csv   a row has `text`, and `themes`: {name: tone}
"""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

import textviz as tv


def main(path: str, codebook: str) -> None:
    frame = pd.read_json(path, lines=True)
    model = tv.code(tv.preprocess(tv.Corpus.from_texts(frame["text"])), codebook)
    tones = tv.mention_table(model).groupby(["doc", "topic"])["tone"].mean()
    judged = np.array([frame["themes"][row].get(model.names[topic], "") for row, topic in tones.index])
    clear = np.isin(judged, ["positive", "negative"])
    accuracy = balanced_accuracy_score(judged[clear] == "positive", tones[clear] > 0)
    print(f"praise against complaint: {accuracy:.3f}")

    truth = np.array([[name in own for name in model.names] for own in frame["themes"]])
    samples = (np.random.default_rng(seed).choice(len(truth), 100, replace=False) for seed in range(200))
    table = pd.concat(tv.agreement(model, rows, truth[rows]) for rows in samples)
    true = truth.sum(0)[table["topic"]]
    alone = 2 * 1.96 * np.sqrt(true * (len(truth) - true) / 100)
    print(f"intervals cover {table['low'].le(true).mul(table['high'].ge(true)).mean():.1%}")
    print(f"and are {((table['high'] - table['low']) / alone).mean():.2f} as wide as the sample's own")
    for name in ("documents", "estimate"):
        print(f"{name} are off by {(table[name] / true - 1).abs().mean():.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
