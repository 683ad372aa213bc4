"""Preprocessing as tables: the words that were kept and removed, one document's tokens, and the matrix."""

import numpy as np
import pandas as pd

from textviz.arrays import largest
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.weighting import WEIGHTINGS, Weighting
from textviz.text import chinese
from textviz.text.boilerplate import KINDS, Reader
from textviz.text.characters import ADDRESS, DATA
from textviz.text.rules import KEPT, REASONS
from textviz.text.terms import Terms

MATRIX_DOCUMENTS, MATRIX_WORDS = 50, 200
_EXAMPLE_WIDTH = 200


def frequency_table(terms: Terms, label: str | None = None) -> pd.DataFrame:
    """Each vocabulary word's count, documents and share of them, in the corpus or under one label."""
    require_type("terms", terms, Terms)
    counts, doc_frequency, n_docs = terms.frequencies, terms.doc_frequency, len(terms)
    if label is not None:
        some = terms.counts[terms.corpus.label_rows[label]]
        counts, doc_frequency, n_docs = np.asarray(some.sum(0)).ravel(), some.getnnz(0), some.shape[0]
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    words = pd.array([terms.lexicon[i] for i in order.tolist()], "str")
    return pd.DataFrame(
        {
            "word": words,
            "count": counts[order],
            "documents": doc_frequency[order],
            "share": doc_frequency[order] / n_docs,
        }
    )


def with_tags(terms: Terms, table: pd.DataFrame) -> pd.DataFrame:
    """Adds each word's part of speech, if any word is Chinese."""
    tags = chinese.tags(table["word"], terms.settings.user_words)
    return table.assign(pos_tag=tags) if any(tags) else table


def removed_words(terms: Terms) -> pd.DataFrame:
    """Each word that the models see less of than the text has: how many tokens went, and the reason."""
    require_type("terms", terms, Terms)
    if not terms.removed:
        return pd.DataFrame({"word": [], "count": [], "reason": []})
    removed, n = terms.removed, len(terms.lexicon)
    in_body, in_boilerplate = np.zeros((2, n), np.int64)
    np.add.at(in_body, terms.token_ids, 1)
    np.add.at(in_boilerplate, removed.token_ids, 1)
    trimmed = np.where(removed.reasons == KEPT, 0, in_body)
    table = pd.DataFrame(
        {
            "word": [*removed.stop_words, *terms.lexicon, *terms.lexicon],
            "count": np.concatenate([removed.stop_counts, in_boilerplate, trimmed]),
            "reason": ["stopped"] * len(removed.stop_words)
            + ["boilerplate"] * n
            + [REASONS[reason] for reason in removed.reasons.tolist()],
        }
    )
    return table[table["count"] > 0].sort_values("count", ascending=False, kind="stable", ignore_index=True)


def removed_totals(terms: Terms, removed: pd.DataFrame) -> pd.DataFrame:
    """For the kept words and each reason in `removed_words`: the words, their tokens, and their share."""
    totals = removed.groupby("reason", sort=False)["count"].agg(word_kinds="size", count="sum").reset_index()
    kept = pd.DataFrame(
        {"reason": ["kept"], "word_kinds": [terms.n_words], "count": [terms.frequencies.sum()]}
    )
    table = pd.concat([kept, totals.sort_values("count", ascending=False)], ignore_index=True)
    return table.assign(share=table["count"] / table["count"].sum())


def boilerplate_table(terms: Terms, n: int = 200) -> pd.DataFrame:
    """The `n` most widespread stretches of boilerplate, each as written in the first document that has it."""
    require_type("terms", terms, Terms)
    found = []
    if terms.removed:
        known, settings = terms.removed.boilerplate, terms.settings
        chosen = np.argsort(-known.documents, kind="stable")[:n]
        for row in np.unique(known.rows[chosen]).tolist():
            text = terms.corpus.texts[row]
            stream = terms.analyser.tokeniser.segment([text])
            stretches = Reader(stream, settings.unit).stretches(stream.batches[0])
            for i in chosen[known.rows[chosen] == row]:
                for at in np.flatnonzero(stretches.keys == known.keys[i])[:1]:
                    start, last = stream.starts[0][stretches.starts[at]], stretches.ends[at] - 1
                    end = int(stream.starts[0][last]) + int(stream.widths[0][last])
                    example = " ".join(text[start:end].split())[:_EXAMPLE_WIDTH]
                    found.append((example, KINDS[known.kinds[i]], int(known.documents[i]), row))
    table = pd.DataFrame(found, columns=["first_example", "boilerplate_kind", "documents", "doc"])
    return table.sort_values("documents", ascending=False, kind="stable", ignore_index=True)


def token_table(terms: Terms, row: int, most: int | None = None) -> pd.DataFrame:
    """A document's first `most` tokens: `written`, `start`, `end`, `word`, `pos_tag` and `reason`.

    The reason is "kept", "stopped", "symbol", "address", "no_answer" or another of `rules.REASONS`.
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
