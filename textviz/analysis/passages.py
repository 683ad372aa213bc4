"""Stretches of a document as written, with the places of the words that matter."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from textviz import han
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms

Mark = tuple[int, int, int]  # start, end, and the word's topic or -1
_SENTENCE_END = re.compile(r"[。！？；]|[.!?]\s|\n\s*\n")


@dataclass(frozen=True)
class Passage:
    text: str
    marks: tuple[Mark, ...] = ()


def citation(corpus: Corpus, row: int) -> str:
    """A document's id, date and labels."""
    date = "" if np.isnat(corpus.dates[row]) else str(corpus.dates[row])
    return " · ".join(filter(None, [f"#{corpus.ids[row]}", date, "; ".join(corpus.labels[row])]))


def excerpt(text: str, marks: Iterable[Mark], start: int, end: int) -> Passage:
    """text[start:end] with its marks, and an ellipsis where it was cut."""
    before, after = "…" * (start > 0), "…" * bool(text[end : end + 200].strip())
    shift = len(before) - start
    inside = tuple((a + shift, b + shift, topic) for a, b, topic in marks if start <= a and b <= end)
    return Passage(before + text[start:end] + after, inside)


def around(text: str, marks: Collection[Mark], start: int, end: int, width: int = 240) -> Passage:
    """About `width` characters that hold text[start:end], from the start of its sentence if that is near."""
    earliest = max(0, min(start, end - width * 3 // 4))
    breaks = [0] * (earliest == 0) + [found.end() for found in _SENTENCE_END.finditer(text, earliest, start)]
    # Near the end of the text, an earlier sentence fills the width.
    filling = [place for place in breaks if place + width <= len(text)][-1:] or breaks[:1]
    first = filling[0] if filling else max(earliest, text.find(" ", earliest, min(start, earliest + 20)) + 1)
    last = max(end, first + width)
    ends = [
        found.end() for found in _SENTENCE_END.finditer(text, max(end, last - width // 5), last + width // 10)
    ]
    last = ends[-1] if ends and last < len(text) else max(last, text.find(" ", last, last + 20))
    return excerpt(text, marks, first, last)


def word_marks(terms: Terms, row: int, words: Collection[str], topic: int = -1) -> list[Mark]:
    spans = terms.spans(row, words, boilerplate=topic < 0) if len(words) else []
    return [(span.start, span.end, topic) for span in spans]


def topic_marks(model: TopicModel, spans: Iterable[tuple[str, int, int]], mixture: np.ndarray) -> list[Mark]:
    """Each vocabulary word with its likeliest topic, under the text's own mixture."""
    ids, n_words = model.terms.word_ids, model.terms.n_words
    known = [(ids[word], start, end) for word, start, end in spans if ids.get(word, n_words) < n_words]
    topics = (model.topic_term[:, [column for column, _, _ in known]].T * mixture).argmax(1).tolist()
    return [(a, b, k) for (_, a, b), k in zip(known, topics, strict=True) if k not in model.hidden]


def best_passage(
    terms: Terms, row: int, words: Collection[str], topic: int = -1, width: int = 240
) -> Passage:
    """The stretch of a document that holds the most different `words`; its opening if it has none."""
    text = terms.corpus.texts[row]
    sample = text[:1000]
    width = round(width * (len(sample) + 1) / (han.width(sample) + 1))
    marks = word_marks(terms, row, words, topic)
    if not marks:
        return around(text, (), 0, 0, width)
    reach = np.searchsorted([end for _, end, _ in marks], [start + width * 3 // 4 for start, _, _ in marks])
    runs = [marks[i : max(j, i + 1)] for i, j in enumerate(reach)]
    best = max(runs, key=lambda run: len({text[a:b].lower() for a, b, _ in run}))
    return around(text, marks, best[0][0], best[-1][1], width)
