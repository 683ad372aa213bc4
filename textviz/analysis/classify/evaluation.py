"""Trains on one part of a split and scores the predictions for the other, for one method or several."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz import progress
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.analysis.classify.features import (
    N_DIMS,
    QUICK,
    Features,
    FeatureSettings,
    make_features,
    sizes_of,
    usual_kind,
)
from textviz.analysis.classify.labeller import NONE, Labeller, learn, prediction_table, require_labels
from textviz.analysis.classify.splits import SHARE, Split, is_drawn, make_split
from textviz.cache import cached
from textviz.checks import require_among, require_type
from textviz.errors import TextvizError
from textviz.models.encoder import SentenceVectors
from textviz.models.settings import ignored_notes
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import Note, note, say


def _ratio(above: Any, below: Any) -> np.ndarray:
    return above / np.maximum(below, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Summarised):
    """A classifier's test, from `classify`. See `micro_f1`, `macro_f1`, `by_label` and `confusion`.

    labeller   the Labeller, trained without the test documents
    split      which documents were tested
    predicted  the labels given to each test document, in the corpus's order
    margins    how far each was from another decision
    seconds    for the features, training and prediction
    ignored    the options that were set, but had no effect
    """

    labeller: Labeller
    split: Split
    predicted: list[list[str]]
    margins: np.ndarray
    seconds: float = field(compare=False)
    ignored: tuple[Note, ...] = ()

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows of the test documents."""
        return np.flatnonzero(self.split.test)

    @cached_property
    def _scored(self) -> list[tuple[int, list[str], list[str]]]:
        """Row, given and predicted labels. Unlabelled documents count only if "no label" was learned."""
        labels, all_count = self.labeller.features.terms.corpus.labels, NONE in self.labeller.names
        pairs = zip(self.rows.tolist(), self.predicted, strict=True)
        return [(row, labels[row], predicted) for row, predicted in pairs if labels[row] or all_count]

    @cached_property
    def by_label(self) -> pd.DataFrame:
        """Precision, recall and F1 for each label, the largest first; blank where nothing was tested."""
        given = Counter(name for _, labels, _ in self._scored for name in labels)
        said = Counter(name for _, _, labels in self._scored for name in labels)
        right = Counter(name for _, labels, predicted in self._scored for name in labels if name in predicted)
        learned = dict(zip(self.labeller.names, self.labeller.sizes.tolist(), strict=True))
        names = sorted({*learned, *given} - {NONE})
        hits, tested, chosen = (np.array([x[name] for name in names]) for x in (right, given, said))
        table = pd.DataFrame(
            {
                "label": names,
                "f1": np.where(tested + chosen, _ratio(2 * hits, tested + chosen), np.nan),
                "precision": np.where(chosen, _ratio(hits, chosen), np.nan),
                "recall": np.where(tested, _ratio(hits, tested), np.nan),
                "learned": [learned.get(name, 0) for name in names],
                "tested": tested,
                "chosen": chosen,
                "hits": hits,
            }
        )
        return table.iloc[np.argsort(-(table["learned"] + tested), kind="stable")].reset_index(drop=True)

    @property
    def micro_f1(self) -> float:
        """With one label a document, this is the accuracy. NaN if no test document has a label."""
        hits, tested, chosen = (int(self.by_label[name].sum()) for name in ("hits", "tested", "chosen"))
        return 2 * hits / (tested + chosen) if tested + chosen else np.nan

    @property
    def macro_f1(self) -> float:
        """The mean of the labels' F1."""
        return float(self.by_label["f1"].mean())

    @property
    def baseline(self) -> float:
        """The micro-F1 of giving every document the label that was commonest in training."""
        table = self.by_label
        hits = table["tested"][table["learned"].idxmax()]
        return 2 * hits / (table["tested"].sum() + len(self._scored)) if self._scored else np.nan

    @cached_property
    def cells(self) -> dict[tuple[str, str], list[int]]:
        """The rows in each cell (given, predicted) of the confusion matrix; "" stands for no label.

        With several labels, a document is on the diagonal for each that was found, and each that was missed
        is paired with each that was wrongly added, or with no label.
        """
        cells: dict[tuple[str, str], list[int]] = {}
        for row, given, predicted in self._scored:
            missed, added = [x for x in given if x not in predicted], [x for x in predicted if x not in given]
            pairs = [(x, x) for x in predicted if x in given]
            if missed or added or not pairs:
                pairs += [(a, b) for a in missed or [NONE] for b in added or [NONE]]
            for pair in pairs:
                cells.setdefault(pair, []).append(row)
        return cells

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """given, predicted and documents, for each cell that has any; the fullest first."""
        sizes = Counter({pair: len(rows) for pair, rows in self.cells.items()}).most_common()
        return pd.DataFrame([(*pair, n) for pair, n in sizes], columns=["given", "predicted", "documents"])

    def predictions(self) -> pd.DataFrame:
        """The `prediction_table` of the test documents."""
        return prediction_table(self.labeller.features.terms.corpus, self.rows, self.predicted, self.margins)

    @property
    def statement(self) -> str:
        """The split, in words. A score means little without it."""
        counts = say("classify.split_sizes", learned=len(self.labeller.rows), tested=len(self._scored))
        return f"{self.split.how}{counts}"

    @property
    def notes(self) -> tuple[Note, ...]:
        """What the reader should know before trusting the scores."""
        table, found = self.by_label, [*self.ignored, *self.split.notes]
        for key, absent in (("untested", table["tested"] == 0), ("unlearned", table["learned"] == 0)):
            if names := table["label"][absent].tolist():
                shown = "; ".join(names[:5]) + ("…" if len(names) > 5 else "")
                found.append(note(f"classify.{key}", n=len(names), names=shown))
        if len(self._scored) < 50:
            found.append(note("classify.few_tested", n=len(self._scored)))
        return tuple(found)

    def summary(self) -> tuple[str, pd.DataFrame]:
        scores = say("classify.scores", micro=self.micro_f1, macro=self.macro_f1)
        return f"{scores} {self.statement}", self.by_label.head(20)


def train_and_test(
    features: Features, classifier: str, split: Split, seed: int, learn_none: bool
) -> Classification:
    start = time.perf_counter()
    with progress.part(0, 0.8):
        labeller = learn(features, classifier, seed, learn_none, ~split.test)
    with progress.part(0.8, 1):
        predicted, margins = labeller.decide(features.points[split.test])
    return Classification(labeller, split, predicted, margins, features.seconds + time.perf_counter() - start)


def classify(
    terms: Terms,
    features: str | None = None,
    classifier: str = "svm",
    *,
    test: str | ArrayLike = "random",
    share: float = SHARE,
    learn_none: bool = False,
    n_topics: int | None = None,
    n_dims: int = N_DIMS,
    seed: int = 0,
    vectors: SentenceVectors | None = None,
) -> Classification:
    """Learns the labels of the documents outside `test`, and predicts those inside.

    terms       the Terms of documents with labels
    features    tfidf, lsi, plsa, lda, doc2vec, lda_word2vec, lda_doc2vec, or sentences (TF-IDF and
                `vectors` together); by default tfidf, or sentences if `vectors` are a model's
    classifier  svm (linear), rbf (an SVM with a Gaussian kernel), bayes or knn
    test        "random" or "date" to draw `share` of the documents, a column that marks rows as "test",
                a mask, or row numbers
    share       of the documents, for a "random" or "date" test
    learn_none  unlabelled documents are examples of having no label, not documents yet to be labelled
    n_topics    of features from a topic model; by default one for every 16 documents, from 5 to 100
    n_dims      of features from LSI, Word2Vec or Doc2Vec
    seed        the same seed gives the same split and results
    vectors     the documents' `sentence_vectors`
    """
    require_among("classifier", classifier, CLASSIFIERS)
    require_type("terms", terms, Terms)
    require_labels(terms.corpus, learn_none)
    settings = FeatureSettings(n_topics, n_dims, seed, vectors)
    features = features or usual_kind(vectors)
    split = make_split(terms, test, share=share, seed=seed, learn_none=learn_none)
    middle = 0.05 if not sizes_of(features) else 0.9
    with progress.part(0, middle):
        made = cached(make_features, terms, features, settings)
    with progress.part(middle, 1):
        result = cached(train_and_test, made, classifier, split, seed, learn_none)
    ignored = settings.ignored_by(features)
    if share != SHARE and not is_drawn(test):
        ignored += ignored_notes(f"test={test if isinstance(test, str) else '[…]'}", ["share"])
    return replace(result, ignored=ignored) if ignored else result


def each_result(
    terms: Terms, kinds: Sequence[str], classifiers: Sequence[str], **options: Any
) -> list[Classification]:
    """`classify` with `options`, for each kind under each classifier. It reports the results so far."""
    trials, results = list(product(kinds, classifiers)), list[Classification]()
    for done, (kind, name) in enumerate(trials):
        with progress.part(done / len(trials), (done + 1) / len(trials)):
            results.append(replace(classify(terms, kind, name, **options), ignored=()))
        progress.report((done + 1) / len(trials), results.copy())
    return results


def comparison_table(results: Iterable[Classification]) -> pd.DataFrame:
    """The most accurate first. A row's seconds include its features', even where rows share them."""
    rows = [
        (x.labeller.features.kind, x.labeller.classifier, x.micro_f1, x.macro_f1, x.seconds, x.statement)
        for x in results
    ]
    table = pd.DataFrame(rows, columns=["features", "classifier", "micro_f1", "macro_f1", "seconds", "split"])
    return table.sort_values("micro_f1", ascending=False, kind="stable", ignore_index=True)


def compare_classifiers(
    terms: Terms,
    features: Sequence[str] = QUICK,
    classifiers: Sequence[str] = tuple(CLASSIFIERS),
    *,
    test: str | ArrayLike = "random",
    share: float = SHARE,
    learn_none: bool = False,
    n_topics: int | None = None,
    n_dims: int = N_DIMS,
    seed: int = 0,
    vectors: SentenceVectors | None = None,
) -> pd.DataFrame:
    """Each of `features` under each of `classifiers`, on one split; the most accurate first.

    `terms`, `test`, `share`, `learn_none`, `n_topics`, `n_dims`, `seed` and `vectors` are those of
    `classify`. The columns are features, classifier, micro_f1, macro_f1, seconds and split.
    """
    kinds, names = ([x] if isinstance(x, str) else list(x) for x in (features, classifiers))
    if not kinds or not names:
        raise TextvizError("classify.choose_some")
    testing = {"test": test, "share": share, "learn_none": learn_none, "seed": seed}
    return comparison_table(
        each_result(terms, kinds, names, n_topics=n_topics, n_dims=n_dims, vectors=vectors, **testing)
    )
