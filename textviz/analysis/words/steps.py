"""Preprocessing laid open for a class: one document's tokens and weights, and a small corpus's matrix."""

import numpy as np
import pandas as pd

from textviz.arrays import largest
from textviz.errors import TextvizError
from textviz.models.weighting import WEIGHTINGS, Weighting
from textviz.text import chinese
from textviz.text.characters import ADDRESS, DATA
from textviz.text.terms import Terms
from textviz.text.trimming import REASONS

MATRIX_DOCUMENTS, MATRIX_WORDS = 50, 200


def token_table(terms: Terms, row: int, most: int | None = None) -> pd.DataFrame:
    """A document's first `most` tokens: `written`, `start`, `end`, `word`, `pos_tag` and `reason`.

    The reason is "kept", "stopped", "symbol", "address", "no_answer" or another of `trimming.REASONS`.
    """
    if not terms.removed:
        raise TextvizError("text.no_steps")
    text = terms.corpus.texts[row]
    placed, found = terms.analyser.place(text), []
    for token, word, stopped, in_boilerplate, start, end in zip(
        *(x[:most].tolist() for x in placed[1:]), strict=True
    ):
        name = placed.names[word if word >= 0 else token]
        if word >= 0:
            reason = (
                REASONS[terms.removed.reasons[terms.word_ids[name]]] if name in terms.word_ids else "rare"
            )
            if in_boilerplate or terms.corpus.no_answer[row]:
                reason = "boilerplate" if in_boilerplate else "no_answer"
        else:
            reason = "stopped" if stopped else "address" if name in (chr(ADDRESS), chr(DATA)) else "symbol"
        found.append((text[start:end], start, end, "" if reason in ("symbol", "address") else name, reason))
    table = pd.DataFrame(found, columns=["written", "start", "end", "word", "reason"])
    return table.assign(pos_tag=chinese.tags(table["word"], terms.settings.user_words))


def weight_table(terms: Terms, row: int) -> pd.DataFrame:
    """One document's words under each weighting, the highest TF-IDF first."""
    counts = terms.counts[row]
    table = pd.DataFrame(
        {
            "word": [terms.lexicon[i] for i in counts.indices],
            "count": counts.data,
            "documents": terms.doc_frequency[counts.indices],
            **{name: Weighting.fit(terms.counts, name).apply(counts).data for name in WEIGHTINGS[:2]},
        }
    )
    return table.sort_values("tfidf", ascending=False, kind="stable", ignore_index=True)


def small_matrix(terms: Terms, weighting: str = "count") -> pd.DataFrame:
    """Words by documents, as textbooks print it: the first documents, and their most widespread words.

    The weights are those of the whole corpus.
    """
    corner = Weighting.fit(terms.counts, weighting).apply(terms.counts[:MATRIX_DOCUMENTS])
    spread = corner.getnnz(0)
    columns = largest(spread, MATRIX_WORDS)
    columns = columns[spread[columns] > 0]
    if len(columns) == terms.n_words:
        columns = np.sort(columns)
    cells = corner[:, columns].toarray().T.astype(int if weighting in ("count", "binary") else float)
    table = pd.DataFrame(cells, columns=[f"#{x}" for x in terms.corpus.ids[:MATRIX_DOCUMENTS]])
    table.insert(0, "word", [terms.lexicon[i] for i in columns])
    return table
