"""Least squares with errors clustered by source: the test behind trends, news, groups, drivers and effects.

The usual clustered errors are too small where a few sources decide an estimate. So the sandwich is given Bell
and McCaffrey's (2002) weights, known as CR2, and Student's t takes their degrees of freedom, which
statsmodels lacks. The tests compare it with statsmodels where the two must agree.
"""

import numpy as np
import pandas as pd
from scipy.special import gammaln, stdtr, stdtrit

from textviz import progress
from textviz.arrays import largest
from textviz.checks import require_memory
from textviz.models.independence import sums
from textviz.threads import one_blas_thread

LEVEL = 0.05
FEWEST_SOURCES = 5  # that a topic or a category needs for an interval of its own
# At a hundred thousand documents, a change from 20% to 21% is more than chance, and still no news.
_LEAST_RATIO = 1.1
# The exact correction is made for sources of such leverage, and for at most so many.
_HIGH_LEVERAGE, _MOST_HEAVY = 0.02, 100
_ROUNDING = 1e-6  # topic weights are kept in single precision


@one_blas_thread()
def regress(
    outcomes: np.ndarray,
    design: np.ndarray,
    sources: np.ndarray,
    contrasts: np.ndarray,
    doubt: np.ndarray | None = None,
) -> pd.DataFrame:
    """A row for each outcome and, within it, each contrast: estimate, low, high and p.

    outcomes   (documents, outcomes)
    design     (documents, regressors), which can make a constant
    sources    (documents,): the documents of one source are not independent evidence
    contrasts  (contrasts, regressors): the sums of coefficients to estimate
    doubt      (documents,): an error that all have in common, for an outcome whose standard deviation is 1

    The interval and p are NaN where one source alone decides the estimate.
    """
    require_memory(8 * (6 * design.size + 3 * outcomes.size), "topics.regression_memory")
    outcomes, design, clusters = outcomes.astype(float), design.astype(float), pd.factorize(sources)[0]
    inverse = np.linalg.pinv(design, _ROUNDING**2)
    residuals = outcomes - design @ (inverse @ outcomes)
    influence = contrasts @ inverse  # what each document's outcome adds to each estimate
    estimates = (influence @ outcomes).T
    weights, freedom = _small_sample(design, inverse, influence, clusters)
    errors = np.empty_like(estimates)
    for place, weight in enumerate(weights):
        progress.report(place / len(weights))
        errors[:, place] = np.linalg.norm(sums(clusters, weight[:, None] * residuals), axis=0)
    common = 0 if doubt is None else np.outer(outcomes.std(0), influence @ doubt)
    margins = np.hypot(errors, common) * stdtrit(freedom, 1 - LEVEL / 2)
    # A small group that happens to lack a topic has no spread, and would always seem to differ. So the
    # test never takes a smaller error than documents of the usual spread would give.
    least = _ROUNDING * max(np.abs(outcomes).max(), _ROUNDING) * np.linalg.norm(influence, axis=1)
    tested = np.hypot(np.maximum(errors, _usual_errors(residuals, influence, clusters).clip(least)), common)
    with np.errstate(invalid="ignore"):
        p = 2 * stdtr(freedom, -np.abs(estimates) / tested)
    columns = {"estimate": estimates, "low": estimates - margins, "high": estimates + margins, "p": p}
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def difference(
    outcomes: np.ndarray, is_first: np.ndarray, sources: np.ndarray, doubt: np.ndarray | None = None
) -> pd.DataFrame:
    """As `regress`, for the mean of the documents that `is_first` marks, less the mean of the others."""
    return regress(outcomes, np.column_stack([is_first, ~is_first]), sources, np.array([[1, -1]]), doubt)


def is_large(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether two shares differ enough to be worth a sentence."""
    return np.maximum(first, second) > _LEAST_RATIO * np.minimum(first, second)


def overlap_chance(shared: int, total: int, first: int, second: int) -> float:
    """The chance that random parts of so many of a `total` have at least so many `shared` (Fisher's test).

    It is scipy.stats.hypergeom's, whose module takes a second to import.
    """

    def log_ways(n: int, k: np.ndarray | int) -> np.ndarray:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    counts = np.arange(max(shared, first + second - total, 0), min(first, second) + 1)
    ways = log_ways(first, counts) + log_ways(total - first, second - counts)
    return float(np.exp(ways - log_ways(total, second)).sum())


def _usual_errors(residuals: np.ndarray, influence: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """(outcomes, contrasts): the errors if all documents vary alike, and all sources' are as much alike."""
    sizes, variances = np.bincount(clusters), np.einsum("do,do->o", residuals, residuals) / len(residuals)
    if not (pairs := sizes @ (sizes - 1)):
        return np.outer(np.sqrt(variances), np.linalg.norm(influence, axis=1))
    products = np.square(sums(clusters, residuals)).sum(0) - len(residuals) * variances
    shared = (products / pairs).clip(0, variances)
    alone, together = np.square(influence).sum(1), np.square(sums(clusters, influence.T)).sum(0)
    return np.sqrt(np.outer(variances - shared, alone) + np.outer(shared, together))


def _small_sample(
    design: np.ndarray, inverse: np.ndarray, influence: np.ndarray, clusters: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The `influence` with the CR2 correction, and each contrast's degrees of freedom (Satterthwaite)."""
    leverage = np.bincount(clusters, np.einsum("dr,rd->d", design, inverse))
    weights = influence / np.sqrt(np.maximum(1 - leverage, 0.1))[clusters]  # exact for copies
    heavy = largest(leverage, _MOST_HEAVY)
    heavy = heavy[leverage[heavy] > _HIGH_LEVERAGE]
    in_heavy = np.flatnonzero(np.isin(clusters, heavy))
    places = pd.Series(in_heavy).groupby(clusters[in_heavy]).indices
    values, vectors = np.linalg.eigh(inverse @ inverse.T)
    to_orthonormal = vectors * np.sqrt(values.clip(0))
    fitted_away = np.zeros((len(influence), len(heavy), design.shape[1]))
    unchecked = np.zeros(len(influence))  # the part of each variance that leaves no residual to judge it by
    for place, cluster in enumerate(heavy):
        rows = in_heavy[places[cluster]]
        basis = design[rows] @ to_orthonormal
        directions, lengths, _ = np.linalg.svd(basis, full_matrices=False)
        along, left = influence[:, rows] @ directions, 1 - lengths**2
        free = left > _ROUNDING
        weights[:, rows] = (along[:, free] / np.sqrt(left[free])) @ directions[:, free].T
        unchecked += np.square(along[:, ~free]).sum(1)
        fitted_away[:, place] = weights[:, rows] @ basis
    freedom = np.full(len(influence), np.nan)
    for place in np.flatnonzero(unchecked < 0.01 * np.square(influence).sum(1)).tolist():
        own, away = np.bincount(clusters, np.square(weights[place])), fitted_away[place]
        lost = np.square(away).sum(1)
        squares = own @ own - 2 * own[heavy] @ lost + np.square(away @ away.T).sum()
        freedom[place] = (own.sum() - lost.sum()) ** 2 / squares
    return weights, freedom


def corrected(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with p_adjusted and significant in place of p: for all its rows together (Holm-Šidák)."""
    p = table["p"].to_numpy(float, copy=True)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    with np.errstate(divide="ignore"):
        p[order] = np.maximum.accumulate(-np.expm1(np.arange(len(order), 0, -1) * np.log1p(-p[order])))
    return table.drop(columns="p").assign(p_adjusted=p, significant=p < LEVEL)
