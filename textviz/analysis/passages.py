"""Stretches of a document as written, with the places of the words that matter."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from textviz import han
from textviz.arrays import row_numbers as row_numbers
from textviz.ingest.corpus import Corpus
from textviz.ingest.places import places
from textviz.ingest.sentences import sentence_ends
from textviz.models.topic_model import TopicModel
from textviz.text.phrases import NormalisedTexts
from textviz.text.terms import Terms

_CITED_LABELS = 3  # a paper may have twenty keywords

Mark = tuple[int, int, int]  # start, end, and the word's topic or -1


@dataclass(frozen=True)
class Passage:
    """Text to show, and the marks within it."""

    text: str
    marks: tuple[Mark, ...] = ()


def citation(corpus: Corpus, row: int) -> str:
    """A document's id, date, labels and place."""
    date = "" if np.isnat(corpus.dates[row]) else str(corpus.stated_dates[row])
    labels = "; ".join(corpus.labels[row][:_CITED_LABELS]) + "…" * (len(corpus.labels[row]) > _CITED_LABELS)
    return " · ".join(filter(None, [f"#{corpus.ids[row]}", date, labels, places(corpus.take([row]))[0]]))


def excerpt(text: str, marks: Iterable[Mark], start: int, end: int) -> Passage:
    """text[start:end] with its marks, and an ellipsis where it was cut."""
    before = "…" if start > 0 else ""
    after = "…" if text[end : end + 200].strip() else ""
    shift = len(before) - start
    inside = tuple((a + shift, b + shift, topic) for a, b, topic in marks if start <= a and b <= end)
    return Passage(before + text[start:end] + after, inside)


def around(text: str, marks: Collection[Mark], start: int, end: int, width: int = 240) -> Passage:
    """About `width` characters that hold text[start:end], from the start of its sentence if that is near."""
    earliest = max(0, min(start, end - width * 3 // 4))
    breaks = list(sentence_ends(text, earliest, start))
    if earliest == 0:
        breaks.insert(0, 0)
    # Near the end of the text, an earlier sentence fills the width.
    filling = [place for place in breaks if place + width <= len(text)][-1:] or breaks[:1]
    first = filling[0] if filling else max(earliest, text.find(" ", earliest, min(start, earliest + 20)) + 1)
    if first:  # a sentence ends before the spaces that follow it
        first = start - len(text[first:start].lstrip())
    last = max(end, first + width)
    ends = list(sentence_ends(text, max(end, last - width // 5), last + width // 10))
    last = ends[-1] if ends and last < len(text) else max(last, text.find(" ", last, last + 20))
    return excerpt(text, marks, first, last)


def word_marks(terms: Terms, row: int, words: Collection[str], topic: int = -1) -> list[Mark]:
    """Where `words` stand in a document, marked for `topic`. One in "quotation marks" is found as written."""
    spans = terms.spans(row, words, boilerplate=topic < 0) if len(words) else []
    marks = [(span.start, span.end, topic) for span in spans]
    if phrases := [x[1:-1] for x in words if len(x) > 2 and x[0] == x[-1] == '"']:
        _, starts, ends = NormalisedTexts([terms.corpus.texts[row]]).find(*phrases)
        marks += [(a, b, topic) for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
    return sorted(marks)


def topic_marks(model: TopicModel, spans: Iterable[tuple[str, int, int]], mixture: np.ndarray) -> list[Mark]:
    """Each vocabulary word with its likeliest topic, under the text's own mixture."""
    ids, n_words = model.terms.word_ids, model.terms.n_words
    known = [(ids[word], start, end) for word, start, end in spans if ids.get(word, n_words) < n_words]
    topics = (model.topic_term[:, [column for column, _, _ in known]].T * mixture).argmax(1).tolist()
    return [(a, b, k) for (_, a, b), k in zip(known, topics, strict=True) if k not in model.hidden]


def best_passage(
    terms: Terms,
    row: int,
    words: Collection[str],
    topic: int = -1,
    width: int = 240,
    needed: Collection[str] = (),
) -> Passage:
    """The stretch of a document that holds the most different `words`; its opening if it has none.

    It is about `width` letters wide and marked for `topic`. It holds one of the `needed` words if it can.
    """
    text = terms.corpus.texts[row]
    sample = text[:1000]
    width = round(width * (len(sample) + 1) / (han.width(sample) + 1))
    marks = word_marks(terms, row, words, topic)
    if not marks:
        return around(text, (), 0, 0, width)
    ends = np.maximum.accumulate([end for _, end, _ in marks])
    reach = np.searchsorted(ends, [start + width * 3 // 4 for start, _, _ in marks])
    runs = [marks[i : max(j, i + 1)] for i, j in enumerate(reach)]
    vital = set(word_marks(terms, row, needed, topic))
    best = max(runs, key=lambda run: (not vital.isdisjoint(run), len({text[a:b].lower() for a, b, _ in run})))
    return around(text, marks, best[0][0], best[-1][1], width)
