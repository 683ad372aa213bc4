"""The quality figures of docs/classification.md.

python -m benchmarks.classification features CORPUS      each kind of features, on every split at hand
python -m benchmarks.classification orientation CORPUS   against a column of positive and negative
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import textviz as tv
from textviz.analysis.classify.splits import split_columns


def features(terms, args):
    """Vectors and topics are trained once, and serve every split and classifier."""
    for n_topics in args.topics:
        print(f"\n{n_topics} topics")
        scores = {}
        for name in [*split_columns(terms.corpus), "random"]:
            table = tv.compare_classifiers(
                terms, args.features, args.classifiers, test=name, n_topics=n_topics
            )
            print(table["split"][0])
            scores[name] = table.set_index(["features", "classifier"]).drop(columns="split")
        print(pd.concat(scores, axis=1).round(3).to_string(), flush=True)


def orientation(terms, args):
    """A document is called positive if its score is above 0; an empty one is therefore called negative."""
    positive = (terms.corpus.metadata[args.column] == args.positive).to_numpy()
    print(
        f"{len(positive):,} documents; the majority class has {max(positive.mean(), 1 - positive.mean()):.3f}"
    )
    for seed in range(3):
        scores = np.nan_to_num(tv.orientation(terms, seed=seed).doc_scores)
        print(
            f"seed {seed}: accuracy {np.mean((scores > 0) == positive):.3f},",
            f"AUC {roc_auc_score(positive, scores):.3f}",
        )


if __name__ == "__main__":
    checks = {"features": features, "orientation": orientation}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("check", choices=checks)
    parser.add_argument("corpus")
    parser.add_argument(
        "--features", nargs="+", default=["tfidf", "lda", "doc2vec", "lda_word2vec", "lda_doc2vec"]
    )
    parser.add_argument("--classifiers", nargs="+", default=["svm", "rbf"])
    parser.add_argument("--topics", nargs="+", type=int, default=[100, 300])
    parser.add_argument("--column", default="sentiment")
    parser.add_argument("--positive", default="pos", help="the column's value for positive documents")
    parser.add_argument("--keep-boilerplate", action="store_true", help="such as headers and signatures")
    args = parser.parse_args()
    checks[args.check](tv.preprocess(tv.read(args.corpus), drop_boilerplate=not args.keep_boilerplate), args)
