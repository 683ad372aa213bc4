"""Which documents have which labels, as a matrix for the models that learn from labels."""

from collections.abc import Iterable

import numpy as np
import scipy.sparse as sp

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.settings import MOST_TOPICS
from textviz.wording import Note, note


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
