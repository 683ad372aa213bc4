"""Zhang and Huo's study of PL-LDA's window: what changes as it widens by one token."""

import numpy as np
import pandas as pd

from textviz import progress
from textviz.checks import require_whole
from textviz.models.pairs import LONGEST_WINDOW, pl_lda
from textviz.models.settings import N_PAIRS, N_WORDS
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms

_COLUMNS = ["window", "label", "label_title", "pair_overlap", "word_coverage", "pair_kinds"]


def window_study(
    terms: Terms,
    *,
    widest: int = 10,
    n_words: int = N_WORDS,
    n_pairs: int = N_PAIRS,
    model: TopicModel | None = None,
    min_label_size: int = 1,
) -> pd.DataFrame:
    """Fits PL-LDA with each window from 1 to `widest`.

    `terms`, `model` and `min_label_size` are those of `pl_lda`; `n_words` and `n_pairs`, of `topic_network`.
    There is a row for each window and label (its place in a PairModel's names), with its label_title and:

    pair_overlap: the share of its top pairs that were top pairs in a window one narrower;
    word_coverage: the share of its top words that occur in its top pairs;
    pair_kinds: the size of the pair vocabulary, which all labels share.
    """
    require_whole("widest", widest, 1, LONGEST_WINDOW)
    rows, before = [], dict[int, set[tuple[str, str]]]()
    for window in range(1, widest + 1):
        # A fit's time grows with its window.
        with progress.part(((window - 1) / widest) ** 2, (window / widest) ** 2):
            pairs = pl_lda(terms, window, model=model, min_label_size=min_label_size)
        for label, title in enumerate(model.titles if model else pairs.names):
            table = pairs.top_pairs(label, n_pairs)
            top = set(zip(table["word_a"], table["word_b"], strict=True))
            overlap = len(top & before[label]) / len(top) if top and label in before else np.nan
            covered = pairs.top_words(label, n_words)["word"].isin({word for pair in top for word in pair})
            rows.append((window, label, title, overlap, covered.mean(), pairs.n_pair_kinds))
            before[label] = top
        study = pd.DataFrame(rows, columns=_COLUMNS)
        progress.report((window / widest) ** 2, study)
    return study


def by_window(study: pd.DataFrame) -> pd.DataFrame:
    """The study's means over its labels."""
    means = {"pair_overlap": "mean", "word_coverage": "mean", "pair_kinds": "first"}
    return study.groupby("window", as_index=False).agg(means)
