"""The words of added documents. The vocabulary stays as it is, and new words join only the lexicon."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from textviz.ingest.batches import batch_ends, first_rows, fitted_size
from textviz.ingest.corpus import Corpus
from textviz.text.rules import ADDED, KEPT, by_spelling
from textviz.text.segment import NO_WORD
from textviz.text.terms import Removed, Terms

_TOKENS = ("token_ids", "starts", "widths")


def _read(terms: Terms, corpus: Corpus, start: int) -> tuple[list[str], Removed, dict[str, Any]]:
    """For the documents from row `start` on: the words that `terms` lack, what is removed, and the tokens."""
    reading = terms.analyser.read(corpus.texts[start:], corpus.no_answer[start:])
    places = reading.places_in(terms.word_ids)
    unknown = np.flatnonzero(reading.occurs & (places == NO_WORD))
    places[unknown] = len(terms.lexicon) + np.arange(len(unknown))
    reasons = by_spelling(reading.applier, terms.settings, reading.occurs)[unknown]
    reasons[reasons == KEPT] = ADDED
    body, repeats = reading.gather(places)
    assert terms.removed
    removed = replace(terms.removed, reasons=reasons, **reading.stop_words(), **repeats)
    return [reading.applier.names[i] for i in unknown], removed, body


def _read_tokens(terms: Terms, corpus: Corpus) -> tuple[list[str], dict[str, Any]]:
    """As `_read`, for terms whose tokens were given: spaces part the words."""
    new = Terms.from_tokens(text.split() for text in corpus.texts[len(terms) :])
    unknown = [word for word in new.lexicon if word not in terms.word_ids]
    ids = terms.word_ids | {word: len(terms.lexicon) + i for i, word in enumerate(unknown)}
    place = np.array([ids[word] for word in new.lexicon], np.int32)
    return unknown, vars(new) | {"token_ids": place[new.token_ids]}


def _appended(old: Terms | Removed, new: dict[str, Any]) -> dict[str, Any]:
    arrays = {name: np.append(getattr(old, name), new[name]) for name in _TOKENS}
    return arrays | {"offsets": np.append(old.offsets, old.offsets[-1] + new["offsets"][1:])}


def _stop_counts(removed: Removed) -> Counter[str]:
    return Counter(dict(zip(removed.stop_words, removed.stop_counts.tolist(), strict=True)))


def _with_stop_counts(removed: Removed, counts: Counter[str]) -> Removed:
    return replace(removed, stop_words=list(counts), stop_counts=np.array(list(counts.values()), np.int64))


def _extended(terms: Terms, corpus: Corpus) -> Terms:
    if old := terms.removed:
        unknown, new, body = _read(terms, corpus, len(terms))
        removed = replace(old, reasons=np.append(old.reasons, new.reasons), **_appended(old, vars(new)))
        terms = replace(terms, removed=_with_stop_counts(removed, _stop_counts(old) + _stop_counts(new)))
    else:
        unknown, body = _read_tokens(terms, corpus)
    return replace(terms, corpus=corpus, lexicon=terms.lexicon + unknown, **_appended(terms, body))


def extended_terms(terms: Terms, corpus: Corpus) -> Terms:
    """The Terms of `corpus`, given the `terms` of its first batches. Each other batch is read in turn."""
    if len(terms) == len(corpus):
        return terms if terms.corpus is corpus else replace(terms, corpus=corpus)
    for end in batch_ends(corpus, len(terms)):
        terms = _extended(terms, first_rows(corpus, end))
    return terms


def first_terms(terms: Terms, size: int) -> Terms:
    """The first `size` documents, without the words that later batches brought to the lexicon."""
    if size == len(terms):
        return terms
    part = terms.take(np.arange(size))
    last = max(int(tokens.token_ids.max(initial=0)) for tokens in (part, part.removed) if tokens is not None)
    n = max(last + 1, terms.n_words)
    removed = part.removed and replace(part.removed, reasons=part.removed.reasons[:n])
    return replace(part, lexicon=terms.lexicon[:n], removed=removed)


def fitted_terms(terms: Terms, last: int) -> Terms:
    """The terms of the batches up to `last`."""
    return first_terms(terms, fitted_size(terms.corpus, last))


def rewound(terms: Terms, last: int) -> Terms:
    """As `fitted_terms`, and with the stop words of the later batches no longer counted."""
    part = fitted_terms(terms, last)
    if part is terms or not part.removed:
        return part
    later = _read(terms, terms.corpus, len(part))[1]
    counts = _stop_counts(part.removed) - _stop_counts(later)
    return replace(part, removed=_with_stop_counts(part.removed, counts))
