"""The figures of docs/changes.md, on planted data.

python -m benchmarks.intervals coverage   how often intervals hold the truth, and chance is named as a finding
python -m benchmarks.intervals speed      seconds for each table, the best of three
"""

import argparse
import timeit
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

import textviz as tv
from textviz.models.fitted import Fit

# The number of sources, and the most pieces of one.
CASES = {"2,000 whole": (2000, 1), "200 whole": (200, 1), "200 split": (200, 20), "30 split": (30, 40)}


@cache
def _terms(n_documents):
    return tv.Terms.from_tokens([["a", "b"]] * n_documents)


def model_of(weights, columns, **fields):
    """A model with these topic weights, whose corpus has these `columns` and other `fields`."""
    terms, n_topics = _terms(len(weights)), weights.shape[1]
    corpus = replace(terms.corpus, metadata=pd.DataFrame(columns).astype(str), **fields)
    names = tuple(f"topic {topic}" for topic in range(n_topics))
    words, prior = np.full((n_topics, 2), 0.5), np.ones(n_topics)
    fit = Fit(replace(terms, corpus=corpus), tv.TopicSettings(), words, weights, prior)
    return tv.TopicModel.of(fit, name=names)


def _mixtures(rng, concentrations):
    weights = rng.gamma(concentrations) + 1e-12
    return weights / weights.sum(1, keepdims=True)


def planted(rng, sources, n_topics=6, strength=1.0):
    """A model and the truth. The first topic's weight follows party and age, and the rating the topics.

    The pieces of a source share its party, its age, most of its mixture and the noise in its rating.
    """
    n = sources.max() + 1
    party, age = rng.permutation(np.resize(list("aaaaabbbcc"), n)), rng.integers(20, 70, n)
    terms = {"party: b": 0.06 * strength, "party: c": 0.0, "age": -0.001 * strength}
    means = np.full((n, n_topics), 1 / n_topics)
    shift = terms["party: b"] * (party == "b") + terms["age"] * (age - 45)
    means[:, 0] += shift
    means[:, 1:] -= shift[:, None] / (n_topics - 1)
    weights = _mixtures(rng, 2 * means)[sources]
    if len(sources) > n:
        weights = _mixtures(rng, 3 * weights)
    slopes = strength * np.linspace(-1.5, 1.5, n_topics)
    noise = rng.normal(size=n)[sources] * (0.5 + weights[:, 0])
    members = model_of(weights, {}).members
    columns = {"party": party[sources], "age": age[sources], "rating": 3 + members @ slopes + noise}
    each_topic = np.array([1, *[-1 / (n_topics - 1)] * (n_topics - 1)])
    truth = {name: size * each_topic for name, size in ({"party: a": 0.0} | terms).items()}
    truth["rating"] = slopes - members.mean(0) @ slopes
    return model_of(weights, columns, sources=sources), truth


def trial(rng, sources, strength=1.0):
    """The tables of one planted corpus, each with a column of the truth."""
    model, truth = planted(rng, sources, strength=strength)
    drivers, effects = tv.drivers(model, "rating"), tv.effects(model, ["party", "age"])
    contrast = tv.contrast(model, "a", "b", "party", counted=False)
    true_effects = [
        truth[x.term][x.topic] - (truth[f"party: {x.against}"][x.topic] if x.against else 0)
        for x in effects.itertuples()
    ]
    return {
        "drivers": drivers.assign(truth=truth["rating"][drivers["topic"]]),
        "effects": effects.assign(truth=true_effects),
        "contrast": contrast.assign(truth=-truth["party: b"][contrast["topic"]]),
    }


def rates(n_sources, most_pieces, n_trials, strength=1.0):
    """For each table: the share of its intervals that hold the truth, and of the trials with a finding."""
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(n_sources), rng.integers(1, most_pieces + 1, n_sources))
    trials = [trial(rng, sources, strength) for _ in range(n_trials)]
    found = {}
    for name in trials[0]:
        rows = pd.concat([tables[name] for tables in trials]).dropna(subset="low")
        covered = ((rows["low"] <= rows["truth"]) & (rows["truth"] <= rows["high"])).mean()
        found[name] = covered, np.mean([tables[name]["significant"].any() for tables in trials])
    return found


def coverage(args):
    for case, shape in CASES.items():
        real, null = rates(*shape, args.trials), rates(*shape, args.trials, strength=0)
        print(case, *(f"{x}: covers {real[x][0]:.1%}, false {null[x][1]:.1%};" for x in real), flush=True)


def speed(args):
    rng = np.random.default_rng(0)
    for n in (2000, 20_000, 200_000):
        model, _ = planted(rng, np.arange(n), args.topics, strength=0)
        columns = model.terms.corpus.metadata.assign(rating=rng.integers(1, 6, n))
        dates = np.datetime64("2020-01-01") + rng.integers(0, 1500, n)
        model = model_of(model.doc_topic.astype(np.float32), columns, dates=dates)
        calls = {
            "drivers": (),
            "effects": (["party", "age", "date"],),
            "contrast": ("a", "b", "party"),
            "group_shares": ("party",),
            "movers": (),
            "trends": (),
        }
        seconds = {}
        for name, arguments in calls.items():
            work = partial(getattr(tv, name), model, *arguments)
            seconds[name] = round(min(timeit.repeat(work, number=1, repeat=3)), 3)
        print(n, seconds, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=("coverage", "speed"))
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--topics", type=int, default=40, help="for speed")
    args = parser.parse_args()
    {"coverage": coverage, "speed": speed}[args.figure](args)
