"""Semantic topics beside LDA, on labelled texts.

python -m benchmarks.short_texts CORPUS.jsonl.gz... [options]

Each model gets as many topics as there are labels, and the figures are means over three seeds. "right" is the
share of documents whose label is their topic's commonest. "new" is the same for a quarter of the documents
that a second fit has not seen. Seconds run from the raw text, with nothing cached.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import textviz as tv
from benchmarks.corpora import recombined
from benchmarks.measure import measuring
from textviz.cache import cache

SEEDS = (0, 1, 2)


def labelled(path: str) -> tv.Corpus:
    """Where a row has `themes` and no `label`, only the texts that raise one theme are taken."""
    frame = pd.read_json(path, lines=True)
    if "themes" in frame:
        frame = frame[frame["themes"].map(len) == 1].assign(label=lambda x: x["themes"].map(min))
    return tv.Corpus.from_texts(frame["text"].tolist(), labels=frame["label"].tolist())


def is_right(labels: np.ndarray, topics: np.ndarray) -> np.ndarray:
    commonest = pd.crosstab(topics, labels).idxmax(axis=1)
    return (commonest[topics].to_numpy() == labels) & (topics >= 0)


def fitted(texts: list[str], settings: tv.TopicSettings, vectors: np.ndarray | None) -> tv.TopicModel:
    cache.clear()
    return tv.fit(tv.preprocess(tv.Corpus.from_texts(texts)), settings, vectors=vectors)


def scores(corpus: tv.Corpus, method: str, seed: int, vectors: np.ndarray | None) -> dict[str, float]:
    labels = pd.factorize(np.array([";".join(names) for names in corpus.labels]))[0]
    settings = tv.TopicSettings(method, labels.max() + 1, seed)
    began = time.perf_counter()
    model = fitted(corpus.texts, settings, vectors)
    seconds, right = time.perf_counter() - began, is_right(labels, model.leading)

    unseen, seen = np.split(np.random.default_rng(seed).permutation(len(corpus)), [len(corpus) // 4])
    earlier = fitted(
        [corpus.texts[row] for row in seen], settings, None if vectors is None else vectors[seen]
    )
    weights = earlier.transform([corpus.texts[row] for row in unseen])
    topics = np.append(np.where(weights.any(1), weights.argmax(1), -1), earlier.leading)
    return {
        "NMI": normalized_mutual_info_score(labels, model.leading),
        "clear": model.clear.mean(),
        "right": right.mean(),
        "right if clear": right[model.clear].mean(),
        "right if unclear": right[model.unclear].mean(),
        "new": is_right(labels[np.append(unseen, seen)], topics)[: len(unseen)].mean(),
        "seconds": seconds,
    }


def compare(corpus: tv.Corpus, encoder: str | None) -> pd.DataFrame:
    ways = {"lda": ("lda", None), "semantic": ("semantic", None)}
    if encoder:
        ways["sentence model"] = "semantic", tv.sentence_vectors(corpus, encoder).values
    rows = {}
    for name, (method, vectors) in ways.items():
        scores(corpus, method, 0, vectors)  # compiles the kernels
        runs = pd.DataFrame([scores(corpus, method, seed, vectors) for seed in SEEDS])
        rows[name] = {**runs.mean(), "least NMI": runs["NMI"].min()}
    return pd.DataFrame(rows).T.round(3)


def at_scale(corpus: tv.Corpus, n_docs: int, encoder: str | None) -> None:
    texts = [text for text, _, _ in recombined(corpus, n_docs, int(corpus.lengths.mean()))]
    fitted(texts[:500], tv.TopicSettings("semantic", 20), None)
    with measuring("from raw text") as first:
        model = tv.semantic(tv.preprocess(tv.Corpus.from_texts(texts)), 20, encoder=encoder)
    with measuring("another number of topics") as second:
        tv.semantic(model.terms, 25, encoder=model.vectors)
    for timing in (first, second):
        print(f"{n_docs:,} texts, {timing.feature}: {timing.seconds:.2f} s, {timing.peak_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--encoder", help='a sentence model, such as "auto"; timed only with --scale')
    parser.add_argument("--scale", type=int, metavar="N", help="only time N texts made from each file's")
    args = parser.parse_args()
    for path in args.files:
        corpus = labelled(path)
        print(path)
        if args.scale:
            at_scale(corpus, args.scale, args.encoder)
        else:
            print(compare(corpus, args.encoder).to_string(), flush=True)


if __name__ == "__main__":
    main()
