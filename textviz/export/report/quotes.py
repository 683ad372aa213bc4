"""The passages that a report quotes."""

import numpy as np

from textviz import han
from textviz.analysis.passages import Passage, best_passage, citation, excerpt
from textviz.analysis.topics.tables import leading_documents, marked_words
from textviz.arrays import sample
from textviz.exhibits.exhibit import Behind
from textviz.export.report.blocks import Text
from textviz.ingest.sentences import sentence_ends
from textviz.models.passages import LEARNED
from textviz.models.topic_model import TopicModel
from textviz.text.tone import tones

_SHORTEST, _LONGEST = 30, 170  # of a good quote, in Latin letters
_CANDIDATES = 400


def quotation(passage: Passage, source: str = "") -> list[Text]:
    marks = [(a + 1, b + 1, "bold") for a, b, _ in passage.marks if b - a < 0.7 * len(passage.text)]
    quote = Text(f"“{passage.text}”", "quote", tuple(marks))
    return [quote, Text(source, "source")] if source else [quote]


def _in_sentence(text: str, start: int, end: int) -> Passage:
    """A clause, marked within its sentence; or alone, where that is long."""
    first = max([0, *sentence_ends(text, max(0, start - _LONGEST), start)])
    last = next(iter(sentence_ends(text, end - 1, end + _LONGEST)), len(text))
    first = start - len(text[first:start].lstrip())
    if han.width(text[first:last]) > _LONGEST:
        return excerpt(text, [(start, end, -1)], start, min(end, start + _LONGEST))
    return Passage(text[first:last].rstrip(), ((start - first, end - first, -1),))


def _mentions(model: TopicModel, topic: int, rows: np.ndarray, lean: int) -> list[tuple[Passage, int]]:
    """The best first: whole sentences that use the topic's name and give an opinion, leaning as asked."""
    own, texts = model.passages, model.terms.corpus.texts
    own = own.take(
        np.sort(sample(np.flatnonzero((own.topics == topic) & np.isin(own.rows, rows)), _CANDIDATES))
    )
    opinions = np.nan_to_num(tones(model.terms, own.rows, own.starts, own.ends))
    named = model.names[topic].casefold().split(" · ")[0]
    ranked = []
    for place, (row, start, end) in enumerate(
        zip(*(x.tolist() for x in (own.rows, own.starts, own.ends)), strict=True)
    ):
        passage, clause = _in_sentence(texts[row], start, end), texts[row][start:end]
        is_whole = "…" not in passage.text and han.width(passage.text) >= _SHORTEST
        opinion = lean * opinions[place] if lean else abs(opinions[place])
        merits = own.found_by[place] != LEARNED, opinion > 0.4, named in clause.casefold(), is_whole
        # Of equals, the sentence that says least of other matters, and is not curt.
        ranked.append(((*merits, min(han.width(clause), 70) ** 2 / han.width(passage.text)), passage, row))
    return [(passage, row) for _, passage, row in sorted(ranked, key=lambda x: x[0], reverse=True)]


def quotes(behind: Behind, n: int = 2) -> list[Text]:
    """The `n` passages that show it best, each from another document and with its source."""
    model, topic = behind.model, behind.topic
    rows = np.arange(len(model.terms)) if behind.rows is None else behind.rows
    if topic >= 0 and model.is_of_mentions:
        found = _mentions(model, topic, rows, behind.lean)
    else:
        if topic >= 0:
            rows = leading_documents(model, topic, n, rows=rows[model.members[rows, topic]])["doc"].to_numpy()
        marked = behind.words or marked_words(model, topic)
        found = [(best_passage(model.terms, row, marked, topic, _LONGEST), row) for row in rows[:n].tolist()]
    chosen: dict[int, Passage] = {}
    for passage, row in found:
        if len(chosen) < n and row not in chosen and passage not in chosen.values():
            chosen[row] = passage
    return [
        x for row, passage in chosen.items() for x in quotation(passage, citation(model.terms.corpus, row))
    ]
