"""Learns the documents' labels from their words, and tests what was learned."""

from textviz.analysis.classify.evaluation import Classification, classify, compare_classifiers
from textviz.analysis.classify.labeller import Labeller, train_labeller

__all__ = ["Classification", "Labeller", "classify", "compare_classifiers", "train_labeller"]
