"""A typical sentence for each topic."""

from itertools import pairwise

import numpy as np

from textviz import han
from textviz.arrays import largest
from textviz.ingest.sentences import sentence_ends
from textviz.models.names import SEPARATOR
from textviz.models.topic_model import TopicModel

_CANDIDATES, _OPENING = 30, 1500  # the documents, and their characters, that may give the typical sentence
_NAMED = 1.3  # the worth of a sentence that has the name in it
_SHORTEST, _LONGEST = 24, 140  # the width of a sentence that reads well in a list


def typical_sentences(model: TopicModel) -> list[tuple[int, int, int] | None]:
    """`typical_sentence` of each topic, for the cache."""
    return [typical_sentence(model, topic) for topic in range(model.n_topics)]


def typical_sentence(model: TopicModel, topic: int) -> tuple[int, int, int] | None:
    """(row, start, end) of a sentence that says what many documents of `topic` say; None if it has none.

    It is the one nearest to the topic's mean document, among those of its surest documents.
    """
    terms = model.terms
    rows = np.flatnonzero(model.members[:, topic] & (model.leading == topic) & terms.filled)
    if not len(rows):
        return None
    counts = terms.counts[rows[:: len(rows) // 500 + 1]]
    rarity = np.log((len(terms) + 1) / np.maximum(terms.doc_frequency, 1))
    centre = np.bincount(counts.indices, minlength=terms.n_words) / counts.shape[0] * rarity
    centre = np.sqrt(centre) * (centre >= np.sort(centre)[-40:][0])
    rows = rows[:: len(rows) // 2000 + 1]
    present = terms.counts[rows].sign()
    nearness = present @ centre / np.sqrt(present.getnnz(1) + 2) * model.doc_topic[rows, topic]
    best, found, removed = -1.0, None, terms.removed
    for row in rows[largest(nearness, _CANDIDATES)].tolist():
        text, ids = terms.corpus.texts[row][:_OPENING], terms.ids(row)
        starts = terms.starts[terms.offsets[row] : terms.offsets[row + 1]]
        boilerplate = (
            removed.starts[removed.offsets[row] : removed.offsets[row + 1]] if removed else starts[:0]
        )
        ends = [0, *sentence_ends(text), len(text)]
        cuts = np.searchsorted(starts, ends).tolist()
        for (start, end), (a, b) in zip(pairwise(ends), pairwise(cuts), strict=True):
            words, sentence = set(ids[a:b].tolist()), text[start:end].strip()
            score = sum(centre[i] for i in words if i < terms.n_words) / np.sqrt(b - a + 2)
            width = max(han.width(sentence), 1)
            score *= min(1, width / _SHORTEST, _LONGEST / width)
            if model.automatic_names[topic].partition(SEPARATOR)[0].lower() in sentence.lower():
                score *= _NAMED
            score /= 1 + np.count_nonzero((start <= boilerplate) & (boilerplate < end))
            if sentence and score > best:
                start = text.index(sentence, start)
                best, found = score, (row, start, start + len(sentence))
    return found
