"""The passages that a report quotes."""

import numpy as np

from textviz import han
from textviz.analysis.passages import Passage, best_passage, citation, word_marks
from textviz.analysis.topics.tables import leading_documents, marked_words
from textviz.exhibits.exhibit import Behind
from textviz.export.report.blocks import Text
from textviz.ingest.sentences import sentence_ends
from textviz.text.terms import Terms

_QUOTE_WIDTH = 200  # in Latin letters
_SENTENCES, _MARKS = 300, 1000  # how much of a long text is searched


def quotation(passage: Passage, source: str = "") -> list[Text]:
    quote = Text(passage.text, "quote", tuple((start, end, "bold") for start, end, _ in passage.marks))
    return [quote, Text(source, "source")] if source else [quote]


def _sentences(terms: Terms, row: int, marked: list[str], topic: int) -> Passage:
    """The fewest whole sentences that hold the most `marked` words; or a cut from a very long one."""
    text = terms.corpus.texts[row]
    marks = word_marks(terms, row, marked, topic)[:_MARKS]
    ends = sorted({*sentence_ends(text, 0, len(text)), len(text)})[:_SENTENCES]
    runs = []
    for place, start in enumerate([0, *ends[:-1]]):
        start += len(text[start : ends[place]]) - len(text[start : ends[place]].lstrip())
        for end in (x for x in ends[place : place + 3] if han.width(text[start:x]) <= _QUOTE_WIDTH):
            inside = tuple((a - start, b - start, k) for a, b, k in marks if start <= a and b <= end)
            runs.append(Passage(text[start:end].rstrip(), inside))
    best = max(
        runs, key=lambda x: (len({x.text[a:b].lower() for a, b, _ in x.marks}), -len(x.text)), default=None
    )
    return best if best and best.marks else best_passage(terms, row, marked, topic, _QUOTE_WIDTH - 40)


def quotes(behind: Behind, n: int = 2) -> list[Text]:
    """The `n` passages that show it best, each with its source."""
    model, topic, rows = behind.model, behind.topic, behind.rows
    if topic >= 0:
        counted = np.flatnonzero(model.members[:, topic])
        counted = counted if rows is None else np.intersect1d(counted, rows)
        rows = leading_documents(model, topic, n, rows=counted)["doc"].to_numpy()
    marked = list(behind.words or marked_words(model, topic))
    found = [(_sentences(model.terms, row, marked, topic), row) for row in np.asarray(rows)[:n].tolist()]
    return [text for passage, row in found for text in quotation(passage, citation(model.terms.corpus, row))]
