"""Measures how long adding a file takes: 10,000 documents are added to 200,000.

python -m benchmarks.growth speed CORPUS.jsonl.gz [METHOD]
"""

import sys
import time

import numpy as np
import pandas as pd

import textviz as tv


def speed(path: str, method: str = "auto") -> None:
    """Each document is the first half of one text and the second half of another."""
    texts = pd.read_json(path, lines=True)["text"].tolist()
    pairs = np.random.default_rng(0).integers(len(texts), size=(210_000, 2))
    halves = [texts[a][: len(texts[a]) // 2] + texts[b][len(texts[b]) // 2 :] for a, b in pairs]
    frame = pd.DataFrame({"text": halves, "rating": pairs[:, 0] % 5 + 1})
    project = tv.Project(tv.read(frame[:200_000]), topics={"method": method})
    print(project.model)
    start = time.perf_counter()
    later = project.add(frame[200_000:])
    print(f"{later.model} Adding: {time.perf_counter() - start:.2f} s")
    start = time.perf_counter()
    print(f"{tv.whats_new(later)} What is new: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    {"speed": speed}[sys.argv[1]](*sys.argv[2:])
