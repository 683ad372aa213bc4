"""Measures a codebook's counts against people's coding, and times it.

python -m benchmarks.codebook kappa CORPUS.jsonl.gz CODEBOOK.csv   a row has `text`, and `themes` or a `label`
python -m benchmarks.codebook speed FILE                           on 20,000 texts recombined from FILE
"""

import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score

import textviz as tv
from benchmarks.corpora import recombined

WAYS = {"rules": {"learn": False}, "learning": {}, "sentence model": {"encoder": "auto"}}


def kappa(path: str, codebook: str) -> None:
    frame = pd.read_json(path, lines=True)
    terms = tv.preprocess(tv.Corpus.from_texts(frame["text"]))
    themes = frame["themes"] if "themes" in frame else frame["label"].map(lambda label: [label])
    for way, options in WAYS.items():
        model = tv.code(terms, codebook, **options)
        truth = np.array([[name in own for own in themes] for name in model.names])
        print(f"{way}: {np.mean(list(map(cohen_kappa_score, truth, model.members.T))):.3f}")


def speed(path: str) -> None:
    source = tv.read(path)
    tv.code(tv.preprocess(source), ["price"])  # loads the word vectors
    texts = [text for text, _, _ in recombined(source, 20_000, int(source.lengths.mean()))]
    terms = tv.preprocess(tv.Corpus.from_texts(texts))
    common = [terms.vocabulary[column] for column in np.argsort(-terms.doc_frequency)[20:2520]]
    codes = [tv.Code(common[first], tuple(common[first + 500 :: 500])) for first in range(500)]
    changed = [replace(codes[0], words=codes[0].words[1:]), *codes[1:30]]
    for step, codebook in (("30 codes", codes[:30]), ("a changed code", changed), ("500 codes", codes)):
        wall, cpu = time.perf_counter(), time.process_time()
        tv.code(terms, codebook)
        print(f"{step}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")


if __name__ == "__main__":
    {"kappa": kappa, "speed": speed}[sys.argv[1]](*sys.argv[2:])
