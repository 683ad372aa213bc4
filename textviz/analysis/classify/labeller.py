"""A trained classifier: it labels documents and new text, and says which words decided."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.classify.classifiers import Scorer, score_all
from textviz.analysis.classify.features import Features, Points
from textviz.checks import require_among
from textviz.ingest.corpus import Corpus
from textviz.summary import Summarised
from textviz.wording import say

NONE = ""  # stands for "no label" where that is learned as a label of its own
_EXPLAINED = 300  # a text's most telling words, which are tried


def prediction_table(
    corpus: Corpus, rows: np.ndarray, predicted: list[list[str]], margins: np.ndarray
) -> pd.DataFrame:
    """id, predicted, margin, any given labels, text and the other columns; the index holds `rows`."""
    columns = {
        "id": [corpus.ids[row] for row in rows],
        "predicted": ["; ".join(names) for names in predicted],
        "margin": margins,
        "labels": ["; ".join(corpus.labels[row]) for row in rows],
        "date": corpus.dates[rows],
        "text": [corpus.texts[row] for row in rows],
    }
    table = pd.DataFrame(columns, index=rows)
    absent = {"labels": not any(columns["labels"]), "date": np.isnat(corpus.dates).all()}
    table = table.drop(columns=[name for name, unused in absent.items() if unused])
    rest = corpus.metadata.iloc[rows].set_axis(rows)
    return table.join(rest.rename(columns=lambda name: f"{name} (2)" if name in table else name))


def chosen_labels(scores: np.ndarray, threshold: float) -> np.ndarray:
    chosen = scores > threshold
    chosen[np.arange(len(scores)), scores.argmax(1)] = True
    return chosen


@dataclass(frozen=True, eq=False, repr=False)
class Labeller(Summarised):
    features: Features
    classifier: str
    names: list[str]  # the labels that it has learned
    sizes: np.ndarray  # how many documents it learned each from
    rows: np.ndarray  # the documents that it learned from
    seed: int
    scorer: Scorer = field(compare=False)
    threshold: float  # a text gets its best label, and all that score above this; infinite for one label

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("classify.learned", n=len(self.rows), labels=len(self.names))
        return line, pd.DataFrame({"label": self.names, "documents": self.sizes}).head(20)

    def decide(self, points: Points) -> tuple[list[list[str]], np.ndarray]:
        """Each point's labels, best first, and its margin: how far its scores are from another decision."""
        if not points.shape[0]:
            return [], np.zeros(0)
        scores = score_all(self.scorer, points)
        chosen, order = chosen_labels(scores, self.threshold), np.argsort(-scores, axis=1, kind="stable")
        ranked = np.take_along_axis(scores, order, axis=1)
        margins = np.abs(ranked[:, 1:] - self.threshold).min(1)
        margins = np.where(
            ranked[:, 1] > self.threshold, margins, np.minimum(margins, -np.diff(ranked)[:, 0])
        )
        sizes = chosen.sum(1)
        best = zip(order[:, : sizes.max()].tolist(), sizes.tolist(), strict=True)
        labels = [[self.names[i] for i in row[:n]] for row, n in best]
        return [[x for x in row if x != NONE] if row[0] != NONE else [] for row in labels], margins

    def label(self, texts: Corpus | Sequence[str] | str) -> pd.DataFrame:
        """The `prediction_table` of new texts. One with no word that the features know gets no label."""
        texts = [texts] if isinstance(texts, str) else texts
        corpus = texts if isinstance(texts, Corpus) else Corpus.from_texts(texts)
        with progress.part(0, 0.8):
            points, known = self.features.transform(corpus.texts)
        with progress.part(0.8, 1):
            return self._table(corpus, np.arange(len(corpus)), points, known)

    def label_unlabelled(self) -> pd.DataFrame:
        """As `label`, for the corpus's own documents that have no label; the index holds their rows."""
        features = self.features
        rows = np.flatnonzero([not labels for labels in features.terms.corpus.labels])
        counts = features.terms.all_counts if features.kind == "tfidf" else features.terms.counts
        known = features.knows(counts[rows])
        return self._table(features.terms.corpus, rows, features.points[rows], known)

    def _table(self, corpus: Corpus, rows: np.ndarray, points: Points, known: np.ndarray) -> pd.DataFrame:
        labels, margins = self.decide(points)
        labels = [names if has_words else [] for names, has_words in zip(labels, known, strict=True)]
        return prediction_table(corpus, rows, labels, np.where(known, margins, np.nan))

    def explain(self, text: str, label: str | None = None) -> pd.DataFrame:
        """word, count and effect: how much `label` (by default the best) loses when the word is left out.

        What is lost is its lead: over the best other label or, with several a text, over the threshold.
        """
        features, terms = self.features, self.features.terms
        counts = features.count([text])[:, : features.n_words]
        spread = features.spread[counts.indices]
        telling = (1 + np.log(counts.data)) * np.log(1 + len(terms) / np.maximum(spread, 1))
        tried = np.argsort(-telling, kind="stable")[:_EXPLAINED]
        scores = score_all(self.scorer, features.leaving_out(text, np.append(-1, counts.indices[tried])))
        if label is not None:
            require_among("label", label, self.names)
        own = int(scores[0].argmax()) if label is None else self.names.index(label)
        lead = scores[:, own]
        if self.threshold == np.inf:
            lead = lead - scores[:, next(x for x in np.argsort(-scores[0], kind="stable") if x != own)]
        words = [terms.lexicon[i] for i in counts.indices[tried]]
        table = pd.DataFrame({"word": words, "count": counts.data[tried], "effect": lead[0] - lead[1:]})
        return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)
