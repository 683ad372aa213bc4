"""What every way of fitting returns."""

from typing import NamedTuple

import numpy as np


class State(NamedTuple):
    word_topic: np.ndarray  # (words, topics); each column in any scale
    doc_topic: np.ndarray  # (documents, topics); each row in any scale
    alpha: np.ndarray  # (topics,): the prior with which new text is folded in
    history: list[float]  # the log-likelihood per token as the fit went on
