"""Trains a labeller, which labels documents and new text, and says which words decided."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.classify.classifiers import CLASSIFIERS, Scorer, score_all, trained
from textviz.analysis.classify.features import (
    N_DIMS,
    Features,
    FeatureSettings,
    Points,
    make_features,
    usual_kind,
)
from textviz.analysis.classify.splits import draw, duplicate_groups
from textviz.cache import cached
from textviz.checks import require_among, require_memory, require_type
from textviz.errors import TextvizError
from textviz.ingest.assemble import choose_columns
from textviz.ingest.columns import find
from textviz.ingest.corpus import Corpus
from textviz.models.encoder import SentenceVectors
from textviz.models.guidance import membership
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note, note, say

NONE = ""  # stands for "no label" where that is learned as a label of its own
MOST_LABELS = 2000
_EXPLAINED = 300  # a text's most telling words, which are tried


def prediction_table(
    corpus: Corpus, rows: np.ndarray, predicted: list[list[str]], margins: np.ndarray
) -> pd.DataFrame:
    """id, predicted, margin, any given labels, text and the other columns; the index holds `rows`."""
    table = corpus.listing(rows).set_axis(rows).assign(date=corpus.dates[rows])
    table.insert(1, "predicted", ["; ".join(names) for names in predicted])
    table.insert(2, "margin", margins)
    absent = {"labels": table["labels"].eq("").all(), "date": np.isnat(corpus.dates).all()}
    table = table.drop(columns=[name for name, unused in absent.items() if unused])
    rest = corpus.metadata.iloc[rows].set_axis(rows)
    return table.join(rest.rename(columns=lambda name: f"{name} (2)" if name in table else name))


def chosen_labels(scores: np.ndarray, threshold: float) -> np.ndarray:
    chosen = scores > threshold
    chosen[np.arange(len(scores)), scores.argmax(1)] = True
    return chosen


@dataclass(frozen=True, eq=False, repr=False)
class Labeller(Summarised):
    """A trained classifier, from `train_labeller`. Use `label`, `label_unlabelled` and `explain`.

    features    what it sees of a text
    classifier  the name of its method
    names       the labels that it has learned
    sizes       how many documents it learned each from
    rows        the documents that it learned from
    seed        of its training
    scorer      gives each label a score
    threshold   a text gets its best label, and all that score above this; infinite for one label a text
    notes       such as that an option had no effect
    """

    features: Features
    classifier: str
    names: list[str]
    sizes: np.ndarray
    rows: np.ndarray
    seed: int
    scorer: Scorer = field(compare=False)
    threshold: float
    notes: tuple[Note, ...] = ()

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("classify.learned", n=len(self.rows), labels=len(self.names))
        return line, pd.DataFrame({"label": self.names, "documents": self.sizes}).head(20)

    def decide(self, points: Points) -> tuple[list[list[str]], np.ndarray]:
        """The labels of each of `points`, best first, and how far its scores are from another decision."""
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
        """id, predicted, margin and text for new `texts`: one, a list or a Corpus.

        A text with no word that the features know gets no label.
        """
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
        counts = features.terms.all_counts if features.of_all_words else features.terms.counts
        points = features.points[rows]
        return self._table(features.terms.corpus, rows, points, features.knows(counts[rows], points))

    def _table(self, corpus: Corpus, rows: np.ndarray, points: Points, known: np.ndarray) -> pd.DataFrame:
        labels, margins = self.decide(points)
        labels = [names if has_words else [] for names, has_words in zip(labels, known, strict=True)]
        return prediction_table(corpus, rows, labels, np.where(known, margins, np.nan))

    def explain(self, text: str, label: str | None = None) -> pd.DataFrame:
        """word, count and effect: how much `label` (by default the best) loses when a word leaves `text`.

        What is lost is its lead: over the best other label or, with several a text, over the threshold.
        """
        require_type("text", text, str)
        features, terms = self.features, self.features.terms
        counts = features.count([text])[:, : features.n_words]
        doc_frequency = features.doc_frequency[counts.indices]
        telling = (1 + np.log(counts.data)) * np.log(1 + len(terms) / np.maximum(doc_frequency, 1))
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


@one_blas_thread()  # or its sums would round differently on other numbers of cores
def learn(
    features: Features, classifier: str, seed: int, learn_none: bool, allowed: np.ndarray | None = None
) -> Labeller:
    """Reads no label outside the mask `allowed`: not for the list of labels, nor for the threshold."""
    require_among("classifier", classifier, CLASSIFIERS)
    corpus = features.terms.corpus
    labelled = np.fromiter(map(bool, corpus.labels), bool, len(corpus))
    rows = np.flatnonzero((labelled | learn_none) & (True if allowed is None else allowed))
    groups = dict(sorted({**corpus.label_rows, NONE: np.flatnonzero(~labelled)}.items()))
    members = membership(groups.values(), len(corpus))[:, rows]
    present = members.getnnz(1) > 0
    names = list(compress(groups, present))
    if len(names) < 2:
        raise TextvizError("classify.one_label_left" if names else "classify.no_label_left")
    points, train = features.points[rows], partial(trained, classifier, features)
    tables = len(names) * (24 * points.shape[1] + 20 * len(corpus))
    require_memory(12 * points.size + tables, "classify.memory")
    member, threshold = members[present].T.astype(bool).toarray(order="C"), np.inf
    several = member.sum() > len(member)
    if several:
        held_out = draw(duplicate_groups(features.terms)[rows], np.zeros(len(rows), int), 0.2, seed)
        if not held_out.any():  # all are pieces of one source
            held_out = np.arange(len(rows)) % 5 == 0
        rest = ~held_out if len(rows) > 1 else held_out
        with progress.part(0, 0.45):
            trial = train(points[rest], member[rest], seed)
        with progress.part(0.45, 0.5):
            threshold = _best_threshold(score_all(trial, points[held_out]), member[held_out])
    with progress.part(0.5 if several else 0, 1):
        scorer = train(points, member, seed)
    return Labeller(features, classifier, names, member.sum(0), rows, seed, scorer, threshold)


def _best_threshold(scores: np.ndarray, member: np.ndarray) -> float:
    """The threshold with the highest micro-F1, given that each document's best label is always chosen."""
    best = chosen_labels(scores, np.inf)
    order = np.argsort(-scores[~best], kind="stable")
    ranked = scores[~best][order]
    hits = member[best].sum() + np.append(0, np.cumsum(member[~best][order]))
    f1 = hits / (member.sum() + len(member) + np.arange(len(hits)))
    steps = np.concatenate([[ranked[0] + 1e-3], ranked, [ranked[-1] - 1e-3]]).astype(float)
    n_added = np.where(steps[:-1] > steps[1:], f1, -1).argmax()  # equal scores cannot be told apart
    return float(steps[n_added : n_added + 2].mean())


def train_labeller(
    terms: Terms,
    features: str | None = None,
    classifier: str = "svm",
    *,
    learn_none: bool = False,
    n_topics: int | None = None,
    n_dims: int = N_DIMS,
    seed: int = 0,
    vectors: SentenceVectors | None = None,
) -> Labeller:
    """Learns from every labelled document, to label other text.

    `terms`, `features`, `classifier`, `learn_none`, `n_topics`, `n_dims`, `seed` and `vectors` are those of
    `classify`.
    """
    require_type("terms", terms, Terms)
    require_labels(terms.corpus, learn_none)
    settings = FeatureSettings(n_topics, n_dims, seed, vectors)
    features = features or usual_kind(vectors)
    labeller = learn(cached(make_features, terms, features, settings), classifier, seed, learn_none)
    return replace(labeller, notes=settings.ignored_by(features))


def require_labels(corpus: Corpus, learn_none: bool = False) -> None:
    """Refuses before any costly feature is made."""
    n_labels = len(corpus.label_rows)
    if not n_labels:
        raise TextvizError("classify.no_labels")
    if n_labels == 1 and (all(corpus.labels) or not learn_none):
        key = "classify.one_label" if all(corpus.labels) else "classify.one_label_and_none"
        raise TextvizError(key, name=next(iter(corpus.label_rows)))
    if n_labels > MOST_LABELS:
        raise TextvizError("classify.many_labels", n=n_labels, most=MOST_LABELS)


def in_learned_column(corpus: Corpus, new: Corpus) -> Corpus:
    """`new`, with its text from the columns that `corpus` has its own from. A note says which they are."""
    guessed = list(dict.fromkeys(name for x in new.origin.layouts if not x.is_prose for name in x.text))
    own = list(dict.fromkeys(name for x in corpus.origin.layouts if not x.is_prose for name in x.text))
    if not guessed:
        return new
    if shared := [found for name in own if (found := find(name, new.columns))]:
        new = new if shared == guessed else choose_columns(new, text=shared)
    said = note(
        "classify.same_column" if shared else "classify.guessed_column", name=" + ".join(shared or guessed)
    )
    return replace(new, notes=(said, *new.notes))
