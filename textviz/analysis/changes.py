"""What the user has changed about a corpus, in words."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from textviz.ingest.refine import Filter, Refinement
from textviz.wording import say


def _listed(names: Any) -> str:
    return ", ".join(names[:8]) + "…" * (len(names) > 8)


def _described(rule: Filter) -> str:
    tests = [f"= {_listed(rule.values)}"] if rule.values else []
    tests += [say("corpus.holds", words=rule.contains)] if rule.contains else []
    tests += [f"{sign} {x:g}" for sign, x in (("≥", rule.low), ("≤", rule.high)) if x is not None]
    key = "corpus.change_without" if rule.exclude else "corpus.change_only"
    return say(key, what=f"{rule.column or say('columns.text')} {', '.join(tests)}")


def changes(now: Refinement) -> Iterator[tuple[str, str, Any]]:
    """Each change in words, its field, and that field without it."""
    simple = {
        "split": say("corpus.was_split", unit=say(f"corpus.split_{now.split}")),
        "with_labels": say("corpus.change_only", what=_listed(now.with_labels)),
        "dropped_labels": say("corpus.change_dropped", labels=_listed(now.dropped_labels)),
        "since": say("corpus.change_since", date=now.since),
        "until": say("corpus.change_until", date=now.until),
        "language": say("corpus.change_only", what=say(f"corpus.language_{now.language}")),
        "only_ids": say("corpus.change_selection", count=len(now.only_ids)),
        "drop_duplicates": say("corpus.change_duplicates"),
    }
    for field in fields(now):
        if field.name in simple and getattr(now, field.name) != field.default:
            yield simple[field.name], field.name, field.default
    for added in now.added_labels:
        others = tuple(x for x in now.added_labels if x is not added)
        yield say("corpus.change_added", label=added[0], count=len(added[1])), "added_labels", others
    for into in dict.fromkeys(new for _, new in now.merged_labels):
        merged = [old for old, new in now.merged_labels if new == into]
        apart = tuple(x for x in now.merged_labels if x[1] != into)
        yield f"{_listed(merged)} → {into}", "merged_labels", apart
    for rule in now.filters:
        yield _described(rule), "filters", tuple(x for x in now.filters if x is not rule)
