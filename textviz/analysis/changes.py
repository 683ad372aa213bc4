"""What the user has changed about a corpus, in words."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any

from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Filter, Refinement
from textviz.wording import listed, say

TakeBack = Callable[[Refinement], Refinement]
_NAMED = 8


def _described(rule: Filter) -> str:
    tests = [f"= {listed(rule.values, _NAMED)}"] if rule.values else []
    tests += [say("corpus.holds", words=rule.contains)] if rule.contains else []
    tests += [f"{sign} {x:g}" for sign, x in (("≥", rule.low), ("≤", rule.high)) if x is not None]
    key = "corpus.change_without" if rule.exclude else "corpus.change_only"
    return say(key, what=f"{rule.column or say('columns.text')} {', '.join(tests)}")


def _without(name: str, value: Any, refinement: Refinement) -> Refinement:
    """A list loses the items of `value`, and keeps any others. Another field returns to its default."""
    rest: Any = getattr(Refinement(), name)
    if isinstance(value, tuple):
        gone = set(value)
        rest = tuple(item for item in getattr(refinement, name) if item not in gone)
    return replace(refinement, **{name: rest})


def changes(now: Refinement, loaded: Corpus | None = None) -> Iterator[tuple[str, str, TakeBack]]:
    """Each change that `now` makes: in words, its field, and a function that takes it out of a later one.

    Given the `loaded` corpus, changes to labels that it lacks are left out.
    """
    known = {*now.dropped_labels, *dict(now.merged_labels)} if loaded is None else now.known_labels(loaded)
    dropped = [label for label in now.dropped_labels if label in known]
    simple = {
        "split": say("corpus.was_split", unit=say(f"corpus.split_{now.split}")),
        "with_labels": say("corpus.change_only", what=listed(now.with_labels, _NAMED)),
        "dropped_labels": say("corpus.change_dropped", labels=listed(dropped, _NAMED)) if dropped else "",
        "since": say("corpus.change_since", date=now.since),
        "until": say("corpus.change_until", date=now.until),
        "language": say("corpus.change_only", what=say(f"corpus.language_{now.language}")),
        "only_ids": say("corpus.change_selection", count=len(now.only_ids)),
        "drop_duplicates": say("corpus.change_duplicates"),
    }
    for field in fields(now):
        if simple.get(field.name) and getattr(now, field.name) != field.default:
            yield simple[field.name], field.name, partial(_without, field.name, getattr(now, field.name))
    for added in now.added_labels:
        words = say("corpus.change_added", label=added[0], count=len(added[1]))
        yield words, "added_labels", partial(_without, "added_labels", (added,))
    for into in dict.fromkeys(new for old, new in now.merged_labels if old in known):
        merged = [old for old, new in now.merged_labels if new == into]
        take_back = partial(Refinement.unmerging, into=into, corpus=loaded)
        yield f"{listed(merged, _NAMED)} → {into}", "merged_labels", take_back
    for rule in now.filters:
        yield _described(rule), "filters", partial(_without, "filters", (rule,))
