"""How often a finished report finds something where there is nothing, and whether it finds what is there.

python -m benchmarks.false_findings rates CORPUS.jsonl.gz...     dates, ratings and groups are dealt at random
python -m benchmarks.false_findings subjects CORPUS.jsonl.gz...  a label's texts are only in the added file
"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

import textviz as tv

KINDS = ("trends", "news", "rating", "new_subjects", "groups", "drivers", "costs")
CASES = ("shuffled", "2 batches", "12 batches", "copies", "split", "few sources", "planted")
SIZE, SOURCES = 1200, 24


def _dealt(rng, texts, units, n_months):
    """A table in which each of `units` has a month, a rating and a group by chance."""
    n = units.max() + 1
    months = np.datetime64("2024-01") + rng.permutation(n) % n_months
    cells = {"date": months.astype("datetime64[D]"), "rating": rng.integers(1, 6, n)}
    cells["shop"] = rng.choice(["north", "south", "east"], n)
    return pd.DataFrame({"text": texts} | {name: values[units] for name, values in cells.items()})


def _project(frame, method, **reading):
    corpus = tv.read(frame, text="text", date="date", labels="shop", **reading)
    return tv.Project(corpus) if method == "auto" else tv.Project(corpus, topics={"method": method})


def made(case, texts, method, rng):
    """A project of `texts`. Only in the case "planted" does anything go with the text."""
    frame = _dealt(rng, texts, np.arange(len(texts)), 2 if case in ("2 batches", "planted") else 12)
    if case == "copies":
        return _project(pd.concat([frame[: len(frame) // 2]] * 2), method)
    if case == "split":
        return _project(frame[: len(frame) // 2], method, split="sentence")
    if case == "few sources":  # each speaker keeps to a few topics
        order = np.argsort(_project(frame, method).model.leading, kind="stable")
        speakers = np.argsort(order) * SOURCES // len(texts)
        return _project(_dealt(rng, texts, speakers, 12).assign(speaker=[f"P{x}" for x in speakers]), method)
    if case == "planted":  # the largest topic costs a point, and has three times the odds in the added month
        frame = frame.sort_values("date", kind="stable")
        is_added = (frame["date"] > frame["date"].min()).to_numpy()
        is_counted = _project(frame[~is_added], method).add(frame[is_added]).model.members[:, 0]
        frame["rating"] = (frame["rating"] - is_counted + is_added).clip(1, 5)
        frame = frame[~is_added | is_counted | (rng.random(len(frame)) < 1 / 3)].copy()
    if case == "shuffled":
        return _project(frame, method)
    frame["shop"] = frame["date"].dt.strftime("shop of %B")  # the groups follow the batches
    first, *others = (rows for _, rows in frame.groupby("date"))
    project = _project(first, method)
    for rows in others:
        project = project.add(rows)
    return project


def found_in(project):
    """The kinds of finding to which the Findings report gives a section; and "evolution", for any event."""
    page = tv.report(project, sections=["summary", *KINDS], quotes=False)
    found = [kind for kind in KINDS if f'id="{kind}"' in page]
    if not project.model.is_of_mentions and any(project.result("evolution").events.values()):
        found.append("evolution")
    return found


def rates(frame, args):
    texts = frame["text"].to_numpy()
    for case in args.cases:
        counts = Counter()
        for seed in range(args.runs):
            rng = np.random.default_rng(seed)
            project = made(case, rng.permutation(texts)[:SIZE], args.method, rng)
            counts.update(found_in(project))
        print(f"  {project.model.settings.method}, {case}, of {args.runs} runs:", dict(counts), flush=True)


def subjects(frame, args):
    """A subject is found if half of some group's texts, and at least ten, are the planted ones."""
    frame, found = frame.sample(frac=1, random_state=0), []
    sizes = frame["label"].value_counts().sort_index()
    for label in sizes.index[sizes >= args.planted][: args.runs]:
        own, rest = (frame["text"][(frame["label"] == label) == x].tolist() for x in (True, False))
        n_added = min(1000, len(rest) // 2)
        added, earlier = own[: args.planted] + rest[: n_added - args.planted], rest[n_added:][:2000]
        news = tv.whats_new(tv.Project(tv.Corpus.from_texts(earlier)).add(tv.Corpus.from_texts(added)))
        planted = [(rows < len(earlier) + args.planted).sum() for rows in news.theme_rows]
        found.append(any(n >= max(10, len(x) / 2) for n, x in zip(planted, news.theme_rows, strict=True)))
        print(f"  {label}: {found[-1]}", *news.themes["name"], sep="; ", flush=True)
    print(f"  Found {sum(found)} of {len(found)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=("rates", "subjects"))
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--method", default="auto")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--planted", type=int, default=50, help="texts of the subject, in 1,000 added ones")
    args = parser.parse_args()
    for path in args.corpora:
        print(path)
        distinct = pd.read_json(path, lines=True).drop_duplicates("text")
        {"rates": rates, "subjects": subjects}[args.figure](distinct, args)
