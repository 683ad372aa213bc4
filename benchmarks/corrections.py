"""Measures how far counts can be trusted, and what corrections gain.

python -m benchmarks.corrections accuracy CORPUS.jsonl.gz [METHOD]   against the labels, with a topic for each
python -m benchmarks.corrections names CORPUS.jsonl.gz N_TOPICS      each topic's count, name and sentence
python -m benchmarks.corrections speed CORPUS.jsonl.gz [METHOD]      on 20,000 documents
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

import textviz as tv
from textviz.models.typical import typical_sentences

DRAWS, POOL = 5, 1000  # corrections are drawn from so many documents, and accuracy is measured on the others


def fitted(frame: pd.DataFrame, method: str, n_topics: int) -> tv.TopicModel:
    """The model sees only the texts."""
    corpus = tv.Corpus.from_texts(frame["text"])
    return tv.Project(corpus, topics={"method": method, "n_topics": n_topics}).model


def true_topics(model: tv.TopicModel, labels: np.ndarray) -> np.ndarray:
    """Each document's label as a topic, under the one-to-one pairing that agrees most."""
    together = np.zeros((labels.max() + 1, model.n_topics + 1))
    np.add.at(together, (labels, model.leading), 1)
    return linear_sum_assignment(-together[:, :-1])[1][labels]


def accuracy(path: str, method: str = "semantic") -> None:
    frame = pd.read_json(path, lines=True)
    labels = pd.factorize(frame["label"])[0]
    model = fitted(frame, method, labels.max() + 1)
    truth = true_topics(model, labels)
    is_right = model.leading == truth
    found = {"clear share": model.clear.mean(), "clear": is_right[model.clear].mean()}
    found["unclear"] = is_right[model.unclear].mean()
    draws = []
    for seed in range(DRAWS):
        pool, rest = np.split(np.random.default_rng(seed).permutation(len(frame)), [POOL])
        placed = {"none": pool[:0], "100": pool[:100], "300": pool[:300]}
        placed["100 mistakes"] = pool[~is_right[pool]][:100]
        models = {name: tv.correct(model, rows, truth[rows]) for name, rows in placed.items()}
        draws.append({name: np.mean(x.leading[rest] == truth[rest]) for name, x in models.items()})
    found |= pd.DataFrame(draws).mean().to_dict()
    print(" | ".join(f"{name} {value:.2f}" for name, value in found.items()))


def names(path: str, n_topics: str) -> None:
    model = fitted(pd.read_json(path, lines=True), "auto", int(n_topics))
    print(tv.topic_table(model)[["documents", "name", "sentence"]].to_csv(sep="\t", index=False))


def speed(path: str, method: str = "semantic") -> None:
    frame = pd.read_json(path, lines=True)
    model = fitted(frame.sample(min(len(frame), 20_000), random_state=0), method, 20)
    one_by_one = [tv.TopicEdit.of(model, "move", row % 20, rows=[row]) for row in range(300)]
    steps: dict[str, Callable[[], Any]] = {
        "names": lambda: model.names,
        "sentences": lambda: typical_sentences(model),
        "first correction": lambda: tv.correct(model, [0], 5).sizes,
        "another": lambda: tv.correct(model, [1], 5).sizes,
        "the 300th": lambda: tv.steer(model, one_by_one).sizes,
        "split": lambda: tv.steer(model, tv.TopicEdit.of(model, "split", 0)).names,
        "counting by sentences": lambda: tv.count_by_sentences(model).sizes,
    }
    for name, step in steps.items():
        start = time.perf_counter()
        step()
        print(f"{name}: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    measures: dict[str, Callable[..., None]] = {"accuracy": accuracy, "names": names, "speed": speed}
    measures[sys.argv[1]](*sys.argv[2:])
