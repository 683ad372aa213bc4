"""Divides the documents into those to learn from and those to test on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text.terms import Terms
from textviz.wording import Note, note

TEST_VALUES = ("test", "testing", "测试", "测试集")
SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Split:
    test: np.ndarray  # (documents,) bool; all others may be learned from
    how: Note
    notes: tuple[Note, ...] = ()


def duplicate_groups(terms: Terms) -> np.ndarray:
    """(documents,): one number for all that share a source, a text, or the same words in any order."""
    salts = np.random.default_rng(0).integers(2**64, size=len(terms.lexicon), dtype=np.uint64)
    counts = terms.all_counts
    bags = counts.astype(np.uint64) @ salts
    wordless = np.flatnonzero(np.diff(counts.indptr) == 0)
    bags[wordless] = pd.factorize(np.array([terms.corpus.texts[row] for row in wordless], object))[0]
    n, corpus = len(terms), terms.corpus
    # To learn who wrote a text, each author must be on both sides.
    is_label = any(layout.source in layout.labels for layout in corpus.origin.layouts)
    sources = corpus.whole_rows if is_label else corpus.sources
    keys = np.concatenate([pd.factorize(bags)[0] + n, pd.factorize(sources)[0] + 2 * n])
    links = sp.coo_matrix((np.ones(2 * n, bool), (np.tile(np.arange(n), 2), keys)), (3 * n, 3 * n))
    return pd.factorize(connected_components(links, directed=False)[1][:n])[0]


def draw(groups: np.ndarray, strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """A mask of whole groups with about `share` of each stratum, which always keeps a group back.

    A group belongs to the highest-numbered stratum among its documents.
    """
    table = pd.Series(strata).groupby(groups).agg(stratum="max", n="size")
    table = table.sample(frac=1, random_state=np.random.default_rng(seed))
    by_stratum = table.groupby("stratum")["n"]
    filled, spare = by_stratum.cumsum() - table["n"] / 2, by_stratum.cumcount(ascending=False) > 0
    chosen = spare & (filled <= share * by_stratum.transform("sum"))
    if not chosen.any():
        chosen = spare & (by_stratum.cumcount() == 0)
    return np.isin(groups, table.index[chosen])


def _marked(values: pd.Series) -> np.ndarray:
    return values.isin([x for x in values.unique() if str(x).strip().lower() in TEST_VALUES]).to_numpy()


def split_columns(corpus: Corpus) -> list[str]:
    """The corpus's columns that mark some documents, but not all, as "test"."""
    return [str(name) for name, values in corpus.metadata.items() if 0 < _marked(values).sum() < len(corpus)]


def ways_to_test(corpus: Corpus) -> list[str]:
    """What `make_split` takes by name for this corpus."""
    ways = ["random"] if np.isnat(corpus.dates).all() else ["random", "date"]
    return ways + [name for name in split_columns(corpus) if name not in ("random", "date")]


def is_drawn(test: str | ArrayLike) -> bool:
    """Whether the test documents are drawn by their share, and not given by the user."""
    return isinstance(test, str) and test in ("random", "date")


def make_split(
    terms: Terms,
    test: str | ArrayLike = "random",
    *,
    share: float = SHARE,
    seed: int = 0,
    learn_none: bool = False,
) -> Split:
    """`test` is "random", "date" (the latest), a column that marks rows as "test", a mask, or row numbers."""
    corpus, groups = terms.corpus, duplicate_groups(terms)
    usable = np.array([learn_none or bool(labels) for labels in corpus.labels])
    if is_drawn(test):
        if not 0 < share < 1:
            raise TextvizError("classify.bad_share", share=share)
        mask = np.zeros(len(corpus), bool)
        if test == "date":
            mask[usable] = _latest(corpus.dates[usable], groups[usable], share)
        else:
            rarest = np.full(len(corpus), -1)
            for rank, rows in enumerate(corpus.label_rows.values()):
                rarest[rows] = rank
            mask[usable] = draw(groups[usable], rarest[usable], share, seed)
        if not mask.any():
            raise TextvizError("classify.nothing_to_test")
        return Split(mask, note(f"classify.how_{test!s}", seed=seed))
    if isinstance(test, str):
        if test not in split_columns(corpus):
            raise TextvizError("classify.bad_split", name=test)
        mask, how = _marked(corpus.metadata[test]), note("classify.how_column", name=test)
    else:
        mask, how = _as_mask(np.asarray(test), len(corpus)), note("classify.how_given")
    shared = int(np.isin(groups[mask], groups[usable & ~mask]).sum())
    return Split(mask, how, (note("classify.duplicates_across", n=shared),) if shared else ())


def _latest(dates: np.ndarray, groups: np.ndarray, share: float) -> np.ndarray:
    """A group is as old as its earliest document, so that all that is tested is later than the cut."""
    days = pd.Series(dates).groupby(groups).transform("min")
    if days.nunique() < 2:
        raise TextvizError("classify.needs_dates")
    cut = days.dropna().quantile(1 - share, interpolation="higher")
    return (days >= cut if cut > days.min() else days > cut).to_numpy()


def _as_mask(given: np.ndarray, n: int) -> np.ndarray:
    if given.dtype == bool and given.shape == (n,) and given.any():
        return given.copy()
    numbers = given.dtype.kind in "iu" and given.ndim == 1 and 0 < len(set(given.tolist())) == len(given)
    if numbers and given.min() >= 0 and given.max() < n:
        return np.isin(np.arange(n), given)
    raise TextvizError("classify.bad_mask", n=n)
