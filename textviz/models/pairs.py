"""PL-LDA, Pointwise Labeled LDA: Labeled LDA whose vocabulary is the pairs of words that stand close.

Zhang Zhiyuan and Huo Weigang 2017, doi:10.13306/j.1672-3813.2017.01.008.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

from textviz import progress
from textviz.arrays import largest, ones_at
from textviz.checks import require_memory, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.guidance import label_matrix
from textviz.models.settings import WINDOW, ignored_notes
from textviz.models.topic_model import TopicModel
from textviz.summary import Summarised
from textviz.text.clauses import clauses_of
from textviz.text.terms import Terms
from textviz.threads import in_turns
from textviz.wording import Note, note, say

RARE = 3  # a pair seen fewer times cannot lead a large label, and is dropped
SMALL_LABEL = 5_000  # tokens; in a smaller label any pair may lead, so all of its pairs are kept
LONGEST_WINDOW = 50
_NEIGHBOURS = 1_000_000  # looked at in one part


@dataclass(frozen=True, eq=False, repr=False)
class PairModel(Summarised):
    """Each label's words and word pairs, from `pl_lda`. A label is given by its place in `names`.

    terms          the Terms that were fitted
    window         how far on either side a word finds its partners
    names          the labels, largest first; or, from a topic model, its topics' numbers from "1"
    from_topics    whether label k is topic k of a topic model
    members        (labels, documents): 1 where the document has the label
    label_word     (labels, vocabulary): Labeled LDA's p(word | label)
    label_pair     (labels, pairs): p(pair | label); dropped pairs hold what a row lacks of 1
    pairs          (pairs, 2): places in the vocabulary, the smaller first
    n_pair_kinds   the size of the pair vocabulary, with the pairs too rare to be kept
    n_pair_tokens  how many pairs were counted
    notes          what the user should know about the fit
    """

    terms: Terms
    window: int
    names: list[str]
    from_topics: bool
    members: sp.csr_matrix
    label_word: sp.csr_matrix
    label_pair: sp.csr_matrix
    pairs: np.ndarray
    n_pair_kinds: int
    n_pair_tokens: int
    notes: tuple[Note, ...] = ()

    def documents(self, label: int) -> np.ndarray:
        """The rows of the documents of `label`."""
        return self.members[label].indices

    def top_words(self, label: int, n: int = 20) -> pd.DataFrame:
        """word and probability, for the `n` likeliest words of `label`."""
        self._require(label)
        words, chances = _leading(self.label_word[label], n)
        return pd.DataFrame({"word": self._words(words), "probability": chances})

    def top_pairs(self, label: int, n: int = 100) -> pd.DataFrame:
        """word_a, word_b and probability, for the `n` likeliest pairs of `label`."""
        self._require(label)
        pairs, chances = _leading(self.label_pair[label], n)
        a, b = map(self._words, self.pairs[pairs].T)
        return pd.DataFrame({"word_a": a, "word_b": b, "probability": chances})

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("models.pair_summary", labels=len(self.names), window=self.window, pairs=self.n_pair_kinds)
        tops = [self.top_pairs(label, 5) for label in range(min(len(self.names), 20))]
        pairs = [", ".join(top["word_a"] + "-" + top["word_b"]) for top in tops]
        return line, pd.DataFrame({"label": self.names[:20], "pairs": pairs})

    def _require(self, label: int) -> None:
        if not isinstance(label, Integral) or not -len(self.names) <= label < len(self.names):
            raise TextvizError("models.no_such_label", label=repr(label), last=len(self.names) - 1)

    def _words(self, ids: np.ndarray) -> pd.Series:
        return pd.Series([self.terms.lexicon[i] for i in ids], dtype=str)


def _leading(row: sp.csr_matrix, n: int) -> tuple[np.ndarray, np.ndarray]:
    best = largest(row.data, n)
    return row.indices[best], row.data[best].astype(float)


def pl_lda(
    terms: Terms, window: int = WINDOW, *, model: TopicModel | None = None, min_label_size: int = 1
) -> PairModel:
    """PL-LDA: each label's words and word pairs.

    terms           the Terms of the documents
    window          how far on either side a word finds its partners, from 1 to 50
    model           a TopicModel, whose topics then act as labels: of the documents that they count, or of
                    just the clauses that mention them. A corpus without labels takes the topics of LDA.
    min_label_size  labels of fewer documents are left out
    """
    from textviz.models.engine.labelled import doc_lengths, share_among_labels  # loads numba
    from textviz.models.fit import lda

    require_type("terms", terms, Terms)
    require_whole("window", window, 1, LONGEST_WINDOW)
    require_whole("min_label_size", min_label_size, 0)
    if not terms.counts.nnz:
        raise TextvizError("models.no_words")
    if model is None and not terms.corpus.label_rows:
        with progress.part(0, 0.1):
            model = lda(terms)
    names, members, notes = _labels(terms, model, min_label_size)
    whole, counted = terms, members
    if model is not None and model.is_of_mentions:
        clauses, own = clauses_of(terms), model.passages
        members = ones_at(own.topics, clauses.at(own.rows, own.starts), (model.n_topics, len(clauses))).sign()
        terms = clauses.terms
    groups, labels = _groups(members)
    n_labels = np.diff(labels.indptr)
    mixed = (groups >= 0) & (n_labels[groups] > 1)
    pair_bytes = window * (3 * len(terms.token_ids) + 26 * terms.lengths[mixed].sum())
    require_memory(8 * (len(names) + 16) * mixed.sum() + pair_bytes, "models.too_many_pairs")
    least = np.where(labels @ (members @ terms.lengths < SMALL_LABEL), 1, RARE)
    with progress.part(0.1, 0.4):
        found = pairs_by_group(terms, window, groups, least)

    def chances(counts: sp.csr_matrix, lengths: np.ndarray) -> sp.csr_matrix:
        """`counts` is (words or pairs, groups), and may lack some of the tokens in `lengths`."""
        counts.data = counts.data.astype(np.float32)
        word_label, doc_label, _ = share_among_labels(counts, labels)
        kept = doc_lengths(counts)
        totals = doc_label.T @ (lengths / np.maximum(kept, 1))
        totals += labels.T @ (lengths * (kept == 0) / n_labels)
        label_word = word_label.T.tocsr()
        label_word.data[label_word.data < 1e-3] = 0
        label_word.data /= np.repeat(np.maximum(totals, 1e-3), np.diff(label_word.indptr))
        label_word.eliminate_zeros()
        return label_word

    with progress.part(0.4, 0.5):
        rows = np.flatnonzero(groups >= 0)
        pooling = ones_at(groups[rows], rows, (len(least), len(terms))).astype(np.int32)
        label_word = chances((pooling @ terms.counts).T.tocsr(), pooling @ terms.lengths)
    with progress.part(0.5, 1):
        label_pair = chances(found.counts, found.lengths)
    tables = counted, label_word, label_pair, found.pairs
    sizes = found.n_kinds, int(found.lengths.sum())
    return PairModel(whole, window, names, model is not None, *tables, *sizes, tuple(notes))


def _groups(members: sp.csr_matrix) -> tuple[np.ndarray, sp.csr_matrix]:
    """Each document's group, or -1 if it has no label, and (groups, labels).

    The documents that have just one label need no sharing out, so each label's are one group.
    """
    labels, k = members.T.tocsr(), members.shape[0]
    sizes, groups = np.diff(labels.indptr), np.full(labels.shape[0], -1)
    groups[sizes == 1] = labels[sizes == 1].indices
    groups[sizes > 1] = k + np.arange(np.count_nonzero(sizes > 1))
    return groups, sp.vstack([sp.identity(k, np.float32, "csr"), labels[sizes > 1]], "csr")


def _labels(
    terms: Terms, model: TopicModel | None, least: int
) -> tuple[list[str], sp.csr_matrix, list[Note]]:
    if model is not None:
        require_type("model", model, TopicModel)
        if len(model.doc_topic) != len(terms):
            raise TextvizError("models.other_corpus", model=len(model.doc_topic), terms=len(terms))
        members = sp.csr_matrix(model.members.T, dtype=np.float32)
        notes = list(ignored_notes("pl_lda(model=...)", ["min_label_size"] if least > 1 else []))
        return [str(k + 1) for k in range(model.n_topics)], members, notes
    names, members, notes = label_matrix(terms.corpus, np.arange(len(terms)), least)
    if left_out := int((members.getnnz(0) == 0).sum()):
        notes.append(note("models.unlabelled", documents=left_out))
    return names, members, notes


def unnamed(model: TopicModel) -> TopicModel:
    """Names do not shape the pairs, so renaming a topic need not fit them again."""
    return replace(
        model.with_topics(range(model.n_topics), name="", found_name="", theme="", hidden=False), notes=()
    )


class PairCounts(NamedTuple):
    pairs: np.ndarray  # (pairs, 2): places in the vocabulary, the smaller first; sorted
    counts: sp.csr_matrix  # (pairs, groups)
    n_kinds: int  # with the pairs too rare to be kept
    lengths: np.ndarray  # (groups,): pair tokens, with those of such pairs


def count_pairs(terms: Terms, window: int, words: ArrayLike | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The pairs, (pairs, 2), and how often each occurs. `words` limits both sides to these columns."""
    found = pairs_by_group(terms, window, np.zeros(len(terms), int), np.ones(1, int), words)
    return found.pairs, found.counts.data


def pairs_by_group(
    terms: Terms, window: int, groups: np.ndarray, least: np.ndarray, words: ArrayLike | None = None
) -> PairCounts:
    """`groups` has each document's group, or -1 to leave it out.

    A pair is kept if it occurs `least[g]` times in all, for some group g that holds it.

    Pairs are unordered and counted once, and a word is not paired with itself. Trimmed words keep their
    places but join no pair. The work goes by the pair's first word, a few words at a time, so the pairs of
    the whole corpus, most of which occur once, are never held at once.
    """
    require_whole("window", window, 1, LONGEST_WINDOW)
    n_places, n_words = len(terms.token_ids) + window * len(terms), terms.n_words
    require_memory((30 + 3 * window if words is None else 30) * n_places, "models.too_many_pairs")
    pairable = np.zeros(len(terms.lexicon), bool)
    pairable[slice(n_words) if words is None else np.asarray(words, int)] = True
    is_used = pairable[terms.token_ids] & np.repeat(groups >= 0, np.diff(terms.offsets))
    # All tokens in one line, with a gap round each document. A gap, or a token that is not used, is -1.
    line = np.insert(np.where(is_used, terms.token_ids, -1), np.repeat(terms.offsets, window), -1)
    doc_ends = terms.offsets[1:] + window * np.arange(1, len(terms) + 1)
    used = np.flatnonzero(line >= 0)
    uses = sp.csr_matrix((used, line[used], [0, len(used)]), (1, n_words + 1)).tocsc()  # sorts them by word

    def find(span: tuple[int, int]) -> PairCounts:
        """The pairs whose first word is in the `span` of columns."""
        places = uses.data[uses.indptr[span[0]] : uses.indptr[span[1]]]
        first, group = line[places, None], groups[np.searchsorted(doc_ends, places, "right"), None]
        near = line[places[:, None] + np.arange(-window, window + 1)]
        keys = (first.astype(np.int64) * n_words + near) * len(least) + group
        keys, times = np.unique(keys[near > first], return_counts=True)
        pair, group = np.divmod(keys, len(least))
        starts = np.flatnonzero(np.diff(pair, prepend=-1))
        kept = np.add.reduceat(times, starts) >= np.minimum.reduceat(least[group], starts)
        cells = times.astype(np.int32), group, np.append(starts, len(keys))
        return PairCounts(
            np.column_stack(np.divmod(pair[starts[kept]], n_words)).astype(np.int32),
            sp.csr_matrix(cells, (len(starts), len(least)))[kept],
            len(starts),
            np.bincount(group, times, len(least)),
        )

    marks = np.arange(0, uses.nnz, max(1, _NEIGHBOURS // (2 * window)))
    cuts = np.unique(np.searchsorted(uses.indptr, marks))[1:]
    pairs, counts, n_kinds, lengths = [], [], 0, np.zeros(len(least))
    for part in in_turns(find, list(pairwise([0, *cuts, n_words]))):
        pairs.append(part.pairs)
        counts.append(part.counts)
        n_kinds, lengths = n_kinds + part.n_kinds, lengths + part.lengths
    return PairCounts(np.concatenate(pairs), sp.vstack(counts, "csr"), n_kinds, lengths)
