"""The passages that a report quotes."""

import re
from collections.abc import Iterator

import numpy as np

from textviz import han
from textviz.analysis.passages import Passage, citation, excerpt, word_marks
from textviz.analysis.topics.tables import leading_documents
from textviz.arrays import sample
from textviz.exhibits.exhibit import Behind
from textviz.export.report.blocks import Text
from textviz.ingest.sentences import sentence_ends
from textviz.models.passages import LEARNED
from textviz.plots.lettering import cut, ems
from textviz.text.tone import tones

_SHORTEST, _LONGEST = 30, 190  # of a good quote, in Latin letters
_MENTIONS, _DOCUMENTS, _MARKS = 300, 12, 60  # how many of each are searched
_WORDS = 15  # of a topic, that are marked; later ones are words of any text
_PLAIN_OPINION = 0.4
_GARBLED = re.compile(r"&[a-z]{3}|\?\?|\ufffd|\.\.\.|…")  # a broken entity or emoji, or half a thought

Candidate = tuple[tuple[float, ...], int, Passage]  # its merits, the weightiest first; its row; itself


def quotation(passage: Passage, source: str = "") -> list[Text]:
    marks = [(a + 1, b + 1, "bold") for a, b, _ in passage.marks if b - a < 0.7 * len(passage.text)]
    quote = Text(f"“{passage.text}”", "quote", tuple(marks))
    return [quote, Text(source, "source")] if source else [quote]


def _source(cited: str) -> str:
    """Whichever parts are short, as half a label says nothing; and then the id."""
    name, *others = cited.split(" · ")
    return " · ".join([*(x for x in others if ems(x) <= 14), cut(name, 24)])


def _sentence(text: str, start: int, end: int, marks: list[tuple[int, int, int]]) -> tuple[Passage, bool]:
    """The sentence round text[start:end], and whether it makes a good quote. Of a long one, only a part."""
    first = max([0, *sentence_ends(text, max(0, start - _LONGEST), start)])
    first = start - len(text[first:start].lstrip())
    last = next(iter(sentence_ends(text, end - 1, end + _LONGEST)), len(text))
    if (width := han.width(text[first:last])) > _LONGEST:
        return excerpt(text, marks, start, min(last, start + _LONGEST // 2)), False
    inside = tuple((a - first, b - first, -1) for a, b, _ in marks if first <= a and b <= last)
    return Passage(text[first:last].rstrip(), inside), width >= _SHORTEST and not _GARBLED.search(
        text, first, last
    )


def _of_mentions(behind: Behind, rows: np.ndarray) -> Iterator[Candidate]:
    """The best use the topic's name and give an opinion, say little of other matters, and are recent."""
    model, own = behind.model, behind.model.passages
    own = own.take(sample(np.flatnonzero((own.topics == behind.topic) & np.isin(own.rows, rows)), _MENTIONS))
    opinions = np.nan_to_num(tones(model.terms, own.rows, own.starts, own.ends))
    strength = behind.lean * opinions if behind.lean else np.abs(opinions)
    is_plain = strength > _PLAIN_OPINION
    name = model.names[behind.topic].casefold().partition(" · ")[0]
    corpus, every = model.terms.corpus, model.passages
    others = every.take((every.topics != behind.topic) & np.isin(every.rows, own.rows))
    for place, clause in enumerate(own.texts(model.terms)):
        row, start, end = int(own.rows[place]), int(own.starts[place]), int(own.ends[place])
        passage, is_good = _sentence(corpus.texts[row], start, end, [(start, end, -1)])
        fullness = min(han.width(clause), 2 * _SHORTEST) ** 2 / han.width(passage.text)
        is_alone = start not in others.starts[others.rows == row] and 2 * len(clause) > len(passage.text)
        merits = (own.found_by[place] != LEARNED, is_plain[place], name in clause.casefold(), is_good)
        yield (*merits, is_alone, corpus.batches[row], fullness * strength[place]), row, passage


def _of_documents(behind: Behind, rows: np.ndarray) -> Iterator[Candidate]:
    """The sentences of the clearest documents. The best have most of the topic's name, and of its words."""
    model, topic = behind.model, behind.topic
    marked = list(behind.words or model.top_words(topic, _WORDS))
    if topic >= 0:
        rows = leading_documents(model, topic, _DOCUMENTS, rows=rows[model.members[rows, topic]])[
            "doc"
        ].to_numpy()
    named = model.names[topic].casefold().split(" · ") if topic >= 0 else marked[:3]
    for row in rows[:_DOCUMENTS].tolist():
        marks = word_marks(model.terms, row, marked)[:_MARKS]
        for start, end, _ in marks:
            passage, is_good = _sentence(model.terms.corpus.texts[row], start, end, marks)
            words = {passage.text[a:b].casefold() for a, b, _ in passage.marks}
            yield (is_good, sum(x in passage.text.casefold() for x in named), len(words)), row, passage


def quotes(behind: Behind, n: int, used: set[str]) -> list[Text]:
    """The `n` best passages that are not yet `used`, each from another document and with its source."""
    model = behind.model
    rows = np.arange(len(model.terms)) if behind.rows is None else behind.rows
    search = _of_mentions if behind.topic >= 0 and model.is_of_mentions else _of_documents
    chosen: dict[int, list[Text]] = {}
    for _, row, passage in sorted(search(behind, rows), key=lambda x: x[0], reverse=True):
        letters = "".join(filter(str.isalnum, passage.text))
        if len(chosen) < n and row not in chosen and letters not in used:
            used.add(letters)
            chosen[row] = quotation(passage, _source(citation(model.terms.corpus, row)))
    return [text for quote in chosen.values() for text in quote]
