"""Decides which words the models see. The others stay in the lexicon, where search finds them."""

from typing import NamedTuple

import numpy as np

from textviz.errors import TextvizError
from textviz.text import chinese
from textviz.text.rules import Applier
from textviz.text.settings import TextSettings
from textviz.wording import Note, note

REASONS = ("kept", "number", "short", "word_class", "boilerplate", "common", "rare")
KEPT, NUMBER, SHORT, WORD_CLASS, BOILERPLATE, COMMON, RARE = range(len(REASONS))
USUAL_MIN_DOCS, USUAL_MAX_SHARE = 2, 0.8
_OFTEN, _OFTEN_SHARE = 10, 1 / 5000  # a word that one document uses so often is its subject, and not rare


class Trimmed(NamedTuple):
    reasons: np.ndarray  # by word, a place in REASONS
    min_docs: int
    max_share: float
    notes: tuple[Note, ...]


def _by_spelling(applier: Applier, settings: TextSettings, used: np.ndarray) -> np.ndarray:
    reasons, short = np.zeros(len(applier.names), np.uint8), applier.is_short()
    reasons[short & ~applier.is_han() if settings.unit in ("characters", "bigrams") else short] = SHORT
    if not settings.numbers:
        reasons[applier.padded(applier.words.is_number, False)] = NUMBER
    if settings.word_classes:
        asked = np.flatnonzero(used & (reasons == KEPT))
        tags = chinese.tags([applier.names[i] for i in asked], settings.user_words)
        unwanted = [bool(tag) and chinese.word_class(tag) not in settings.word_classes for tag in tags]
        reasons[asked[np.array(unwanted, bool)]] = WORD_CLASS
    return reasons


def trim(
    applier: Applier,
    settings: TextSettings,
    counts: np.ndarray,
    doc_frequency: np.ndarray,
    n_docs: int,
) -> Trimmed:
    """`counts` and `doc_frequency` are each word's tokens and documents, outside boilerplate.

    A threshold that the user left open gives way where it would take much of the corpus, as it would
    from a few documents or from copies of one.
    """
    reasons, notes = _by_spelling(applier, settings, doc_frequency > 0), []
    named = applier.mask(applier.rules.named)
    reasons[named] = KEPT
    reasons[doc_frequency == 0] = BOILERPLATE
    total = counts[reasons == KEPT].sum()

    def loss(dropped: np.ndarray) -> float:
        return counts[dropped & (reasons == KEPT)].sum() / max(total, 1)

    max_share = settings.max_share
    if max_share is None:
        gentle = n_docs >= 20 and loss(doc_frequency > USUAL_MAX_SHARE * n_docs) <= 0.25
        max_share = USUAL_MAX_SHARE if gentle else 1.0
    min_docs, spared = settings.min_docs, np.zeros(len(counts), bool)
    if min_docs is None:
        spared = counts >= max(_OFTEN, total * _OFTEN_SHARE)
        min_docs = USUAL_MIN_DOCS if n_docs > 5 and loss(doc_frequency < USUAL_MIN_DOCS) <= 0.6 else 1
    elif min_docs > n_docs > 0:
        notes.append(note("text.min_docs_capped", asked=min_docs, documents=n_docs))
        min_docs = n_docs
    reasons[(reasons == KEPT) & (doc_frequency > max_share * n_docs) & ~named] = COMMON
    reasons[(reasons == KEPT) & (doc_frequency < min_docs) & ~spared] = RARE
    reasons[applier.mask(applier.rules.kept) & (doc_frequency > 0)] = KEPT
    if not (reasons == KEPT).any():
        lost = np.bincount(reasons, counts, len(REASONS))
        cause = REASONS[lost.argmax()] if lost.any() else "stopped"
        raise TextvizError(
            f"text.empty_{cause}", length=settings.min_length, documents=min_docs, share=max_share
        )
    return Trimmed(reasons, min_docs, max_share, tuple(notes))
