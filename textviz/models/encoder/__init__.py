"""Sentence models: finding one (`hub`), running it (`bert`), and its vectors of documents (`vectors`)."""

from textviz.models.encoder.vectors import Encoder, SentenceVectors, sentence_vectors

__all__ = ["Encoder", "SentenceVectors", "sentence_vectors"]
