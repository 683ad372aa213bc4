"""Topic coherence: NPMI and C_v (Röder, Both and Hinneburg 2015) and UMass (Mimno et al. 2011).

The figures are those of gensim's CoherenceModel with its default windows, down to how it counts them.
"""

from collections.abc import Iterator

import numpy as np

from textviz import progress
from textviz.errors import TextvizError
from textviz.models.topic_model import largest
from textviz.text.terms import Terms

WINDOWS = {"npmi": 10, "c_v": 110, "umass": 2**40}  # in tokens; UMass counts whole documents
_EPSILON = 1e-12


def top_columns(topic_term: np.ndarray, n: int = 10) -> np.ndarray:
    """(topics, n): the columns of each topic's likeliest words, in order."""
    return np.array([largest(row, n) for row in topic_term])


def coherence(terms: Terms, top: np.ndarray, measure: str = "npmi") -> np.ndarray:
    """(topics,): the coherence of each row of `top`, as `top_columns` gives it. Higher is better."""
    if measure not in WINDOWS:
        raise TextvizError("topics.unknown_measure", measure=measure, known=", ".join(WINDOWS))
    if top.shape[1] < 2:
        return np.zeros(len(top))
    return np.array([_score(joint, measure) for joint in _joint_chances(terms, top, WINDOWS[measure])])


def _score(joint: np.ndarray, measure: str) -> float:
    alone = np.maximum(np.diag(joint), _EPSILON)
    later, earlier = np.tril_indices(len(joint), -1)
    if measure == "umass":
        return np.log((joint[later, earlier] + _EPSILON) / alone[earlier]).mean()
    # Two words that are in every window have an NPMI of 0/0; its limit is 1.
    ratio = np.log((joint + _EPSILON) / np.outer(alone, alone)) / -np.log(joint + _EPSILON)
    npmi = np.where(joint < 1, ratio, 1)
    if measure == "npmi":
        return npmi[later, earlier].mean()
    whole = npmi.sum(0)
    return (npmi @ whole / np.maximum(np.linalg.norm(npmi, axis=1) * np.linalg.norm(whole), _EPSILON)).mean()


def _joint_chances(terms: Terms, top: np.ndarray, width: int) -> Iterator[np.ndarray]:
    """For each topic, (words, words): the share of the sliding windows that hold both words."""
    tokens = terms.token_ids[terms.token_ids < terms.n_words]
    lengths = np.asarray(terms.counts.sum(1), np.int64).ravel()
    starts = np.append(0, np.cumsum(lengths))
    first_window = np.append(0, np.cumsum(np.maximum(lengths - width + 1, 1)))
    wanted = np.zeros(terms.n_words, bool)
    wanted[top] = True
    places = np.flatnonzero(wanted[tokens])
    places = places[np.argsort(tokens[places], kind="stable")]
    bounds = np.searchsorted(tokens[places], [top, top + 1])

    def stretches(uses: np.ndarray) -> np.ndarray:
        """(2, n): the runs of windows that hold a word, from the places of its uses."""
        row = np.searchsorted(starts, uses, "right") - 1
        enters = np.maximum(uses - width + 1, starts[row])
        # gensim takes a word out of the window as soon as any one use of it leaves.
        leaves = uses[np.searchsorted(uses, enters)] + 1
        shift = first_window[row] - starts[row]
        return np.array([enters + shift, np.minimum(leaves + shift, first_window[row + 1])])

    for topic in range(len(top)):
        progress.report(topic / len(top))
        runs = [stretches(places[start:end]) for start, end in bounds[:, topic].T]
        edges = np.unique(np.concatenate(runs, axis=1))
        held = np.zeros((len(runs), len(edges)), bool)
        for word, (enters, leaves) in enumerate(runs):
            held[word] = np.searchsorted(enters, edges, "right") > np.searchsorted(leaves, edges, "right")
        yield (held[:, :-1] * np.diff(edges).astype(float)) @ held[:, :-1].T / first_window[-1]
