"""What guides a fit beside the text: seed words and labels, as matrices."""

from collections.abc import Iterable

import numpy as np
import scipy.sparse as sp

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.settings import MOST_TOPICS, TopicSettings
from textviz.text.terms import Terms
from textviz.wording import Note, note

SEED_STRENGTH = 0.02  # a group's words share this part of an average topic's tokens, beside their own counts


def followed_seeds(terms: Terms, settings: TopicSettings) -> tuple[dict[int, tuple[str, ...]], list[Note]]:
    """The corpus's words for each group of seeds that has any, by its place; and a note on each other word.

    If no seed can be followed, the first note is raised.
    """
    usable = terms.n_words if settings.method == "lda" else len(terms.lexicon)  # the others need no counts
    groups, notes = dict[int, tuple[str, ...]](), []
    for place, group in enumerate(settings.seed_words):
        for seed in group:
            if not (words := [span.word for span in terms.analyse(seed)]):
                notes.append(note("models.seed_stopped", word=seed))
            for word in words:
                if (column := terms.word_ids.get(word)) is not None and column < usable:
                    groups[place] = (*groups.get(place, ()), word)
                else:
                    why = "models.seed_absent" if column is None else "models.seed_trimmed"
                    notes.append(note(why, word=word if words[1:] else seed))
    if notes and not groups:
        raise TextvizError(notes[0].key, **dict(notes[0].values))
    return groups, notes


def seed_prior(columns: list[list[int]], word_counts: np.ndarray, n_topics: int) -> sp.coo_matrix:
    """(words, topics): what is added to beta. Group i seeds topic i."""
    words = np.array([column for group in columns for column in group], int)
    topics = np.repeat(np.arange(len(columns)), [len(group) for group in columns])
    extra = word_counts[words] + SEED_STRENGTH * word_counts.sum() / n_topics / np.bincount(topics)[topics]
    return sp.coo_matrix((extra.astype(np.float32), (words, topics)), (len(word_counts), n_topics))


def membership(groups: Iterable[np.ndarray], n_docs: int) -> sp.csr_matrix:
    """(groups, documents): 1 where the group's rows hold the document."""
    rows = [np.unique(group) for group in groups]
    starts = np.cumsum([0, *map(len, rows)])
    return sp.csr_matrix((np.ones(starts[-1], np.float32), np.concatenate(rows), starts), (len(rows), n_docs))


def label_matrix(
    corpus: Corpus, rows: np.ndarray, least: int = 1
) -> tuple[list[str], sp.csr_matrix, list[Note]]:
    """The labels that at least `least` of `rows` have, largest first, and (labels, rows) for them."""
    if not corpus.label_rows:
        raise TextvizError("models.no_labels")
    names, members = list(corpus.label_rows), membership(corpus.label_rows.values(), len(corpus))[:, rows]
    sizes = np.diff(members.indptr)
    if not sizes.any():
        raise TextvizError("models.no_labels")
    if sizes.max() < least:
        raise TextvizError("models.small_labels", least=least, largest=int(sizes.max()))
    kept = np.argsort(-sizes, kind="stable")[: (sizes >= least).sum()]
    notes = (
        [note("models.many_labels", labels=len(kept), most=MOST_TOPICS)] if len(kept) > MOST_TOPICS else []
    )
    return [names[i] for i in kept[:MOST_TOPICS]], members[kept[:MOST_TOPICS]], notes
