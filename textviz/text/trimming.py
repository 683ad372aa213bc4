"""Decides which words the models see. The others stay in the lexicon, where search finds them."""

import re
from typing import NamedTuple

import numpy as np

from textviz.errors import TextvizError
from textviz.text import chinese
from textviz.text.applier import Applier
from textviz.text.characters import DIGIT, HAN, characters, code_points
from textviz.text.rules import Rules
from textviz.text.settings import TextSettings
from textviz.text.wordlists import short_adjectives
from textviz.wording import Note, note

REASONS = ("kept", "number", "short", "word_class", "boilerplate", "common", "rare")
KEPT, NUMBER, SHORT, WORD_CLASS, BOILERPLATE, COMMON, RARE = range(len(REASONS))
USUAL_MIN_DOCS, USUAL_MAX_SHARE = 2, 0.8
_OFTEN, _OFTEN_SHARE = 10, 1 / 5000  # a word that one document uses so often is its subject, and not rare

_NUMERALS = "零〇一二两三四五六七八九十百千万亿几"
_MEASURES = "[个年月日号天次位名条款项章节种元块岁点家件人只本张份届期批倍成周]|分钟|小时|个月"
_NUMBER = re.compile(
    rf"\d[\d.,_]*(?:s|st|nd|rd|th)?|第?[{_NUMERALS}]+[多余]?(?:{_MEASURES})?|百分之[{_NUMERALS}]+"
    r"|[多余万亿][万亿]?[元个名人家]|([xyz])\1+\d*"  # the last hides a number or a name: Runway XX
)


class Shapes(NamedTuple):
    """What trimming needs to know of each word's spelling."""

    lengths: np.ndarray
    is_number: np.ndarray
    is_han: np.ndarray

    @classmethod
    def of(cls, words: list[str], initials: np.ndarray) -> "Shapes":
        """`initials` are the words' first code points."""
        kinds = characters().kind[initials]
        is_number = (kinds == DIGIT) | np.isin(initials, code_points(_NUMERALS + "第多余xyz"), kind="table")
        is_number[is_number] = [bool(_NUMBER.fullmatch(words[i])) for i in np.flatnonzero(is_number).tolist()]
        return cls(np.fromiter(map(len, words), np.int32, len(words)), is_number, kinds == HAN)


class Trimmed(NamedTuple):
    reasons: np.ndarray  # by word, a place in REASONS
    min_docs: int
    max_share: float
    notes: tuple[Note, ...]


def _by_spelling(applier: Applier, shapes: Shapes, settings: TextSettings, used: np.ndarray) -> np.ndarray:
    more = (0, len(applier.names) - len(shapes.lengths))
    lengths = np.pad(shapes.lengths, more, constant_values=settings.min_length)
    lengths[applier.mask(short_adjectives())] = 2
    is_number, is_han = np.pad(shapes.is_number, more), np.pad(shapes.is_han, more)
    reasons = np.zeros(len(lengths), np.uint8)
    short = lengths < settings.min_length
    reasons[short & ~is_han if settings.unit in ("characters", "bigrams") else short] = SHORT
    if not settings.numbers:
        reasons[is_number] = NUMBER
    if settings.word_classes:
        asked = np.flatnonzero(used & (reasons == KEPT))
        tags = chinese.tags([applier.names[i] for i in asked], settings.user_words)
        unwanted = [bool(tag) and chinese.word_class(tag) not in settings.word_classes for tag in tags]
        reasons[asked[np.array(unwanted, bool)]] = WORD_CLASS
    return reasons


def trim(
    applier: Applier, rules: Rules, shapes: Shapes, settings: TextSettings, counts: np.ndarray,
    spread: np.ndarray, n_docs: int,
) -> Trimmed:  # fmt: skip
    """`counts` and `spread` are each word's tokens and documents, outside boilerplate.

    A threshold that the user left open gives way where it would take much of the corpus, as it would
    from a few documents or from copies of one.
    """
    reasons, named, notes = _by_spelling(applier, shapes, settings, spread > 0), applier.mask(rules.named), []
    reasons[named] = KEPT
    reasons[spread == 0] = BOILERPLATE
    total = counts[reasons == KEPT].sum()

    def loss(dropped: np.ndarray) -> float:
        return counts[dropped & (reasons == KEPT)].sum() / max(total, 1)

    max_share = settings.max_share
    if max_share is None:
        gentle = n_docs >= 20 and loss(spread > USUAL_MAX_SHARE * n_docs) <= 0.25
        max_share = USUAL_MAX_SHARE if gentle else 1.0
    min_docs, spared = settings.min_docs, np.zeros(len(counts), bool)
    if min_docs is None:
        spared = counts >= max(_OFTEN, total * _OFTEN_SHARE)
        min_docs = USUAL_MIN_DOCS if n_docs > 5 and loss(spread < USUAL_MIN_DOCS) <= 0.6 else 1
    elif min_docs > n_docs > 0:
        notes.append(note("text.min_docs_capped", asked=min_docs, documents=n_docs))
        min_docs = n_docs
    reasons[(reasons == KEPT) & (spread > max_share * n_docs) & ~named] = COMMON
    reasons[(reasons == KEPT) & (spread < min_docs) & ~spared] = RARE
    reasons[applier.mask(rules.kept) & (spread > 0)] = KEPT
    if not (reasons == KEPT).any():
        lost = np.bincount(reasons, counts, len(REASONS))
        cause = REASONS[lost.argmax()] if lost.any() else "stopped"
        raise TextvizError(
            f"text.empty_{cause}", length=settings.min_length, documents=min_docs, share=max_share
        )
    return Trimmed(reasons, min_docs, max_share, tuple(notes))
