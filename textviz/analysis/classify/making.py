"""Makes features from their costly parts, which kinds of features share."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from textviz import memory, progress
from textviz.analysis.classify.features import KINDS, Features, FeatureSettings, usual_topics
from textviz.checks import require_among
from textviz.fingerprint import fingerprint
from textviz.models.embeddings import embed
from textviz.models.fit import fit
from textviz.models.lsi import lsi
from textviz.models.settings import TopicSettings
from textviz.models.weighting import Weighting
from textviz.text.terms import Terms

Run = Callable[..., Any]  # run(work, *args) gives work(*args); the dashboard's keeps the result


def call(work: Callable[..., Any], *args: Any) -> Any:
    return work(*args)


@dataclass(frozen=True, eq=False, repr=False)
class Timed:
    made: Any
    seconds: float = field(compare=False)


def count_space(terms: Terms, name: str, size: int, seed: int) -> Timed:
    start = time.perf_counter()
    space: object
    if name == "tfidf":  # over the words that topic models leave out too: a rare name can settle a label
        memory.require(28 * len(terms.token_ids), "classify.memory")
        space = Weighting.fit(terms.all_counts)
    elif name == "lsi":
        space = lsi(terms, size)
    else:
        space = fit(terms, TopicSettings(name, size, seed))
    return Timed(space, time.perf_counter() - start)


def train_vectors(terms: Terms, method: str, n_dims: int, seed: int) -> Timed:
    start = time.perf_counter()
    return Timed(embed(terms, method, n_dims, seed), time.perf_counter() - start)


def assemble(terms: Terms, kind: str, space: Timed | None, vectors: Timed | None) -> Features:
    seconds = sum(part.seconds for part in (space, vectors) if part)
    return Features(terms, kind, space.made if space else None, vectors.made if vectors else None, seconds)


def make_vectors(terms: Terms, kind: str, settings: FeatureSettings, run: Run = call) -> Timed | None:
    method = KINDS[kind][1]
    return run(train_vectors, terms, method, settings.n_dims, settings.seed) if method else None


def make_features(
    terms: Terms, kind: str, settings: FeatureSettings, run: Run = call, vectors: Timed | None = None
) -> Features:
    """Each costly part is made through `run`, so that kinds can share it, unless `vectors` are at hand."""
    require_among("features", kind, KINDS)
    counted, trained = KINDS[kind]
    space, middle = None, 0.1 if trained else 1
    if counted:
        size = {"tfidf": 0, "lsi": settings.n_dims}.get(counted, settings.n_topics or usual_topics(terms))
        with progress.part(0, middle):
            space = run(count_space, terms, counted, size, settings.seed)
    with progress.part(middle, 1):
        vectors = vectors or make_vectors(terms, kind, settings, run)
    return run(assemble, terms, kind, space, vectors)


def remembering() -> Run:
    """A `run` that does equal work once."""
    kept: dict[str, Any] = {}

    def run(work: Callable[..., Any], *args: Any) -> Any:
        key = fingerprint((work, args))
        if key not in kept:
            kept[key] = work(*args)
        return kept[key]

    return run
