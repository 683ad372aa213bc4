"""Migrates a project of format 1, which kept most settings among the pages' controls."""

from contextlib import suppress
from typing import Any, get_type_hints

from textviz.errors import TextvizError
from textviz.project.format1_places import with_places
from textviz.project.project import Project
from textviz.project.schema import Reader
from textviz.text.terms import Terms

# For each group of settings, the control that held each setting.
_CONTROLS = {
    "tables": {
        "relevance": "topics.relevance",
        "period": "topics.period",
        "every": "topics.every",
        "group_by": "topics.by",
    },
    "sweep": {"first": "topics.from", "last": "topics.to", "step": "topics.step"},
    "keywords": {"method": "preprocess.method", "n": "preprocess.n_keywords"},
    "lsi": {"n_dims": "map.n_dims", "weighting": "map.weighting"},
    "search": {x: f"search.{x}" for x in ("method", "expand", "overlap")},
    "map": {x: f"map.{x}" for x in ("n_clusters", "similarity")},
    "network": {
        x: f"network.{x}"
        for x in ("source", "window", "n_words", "n_pairs", "min_label_size", "facets", "measure")
    },
    "classify": {
        x: f"classify.{x}"
        for x in ("features", "classifier", "test", "share", "learn_none", "n_topics", "n_dims", "seed")
    },
    "orientation": {
        "positive": "classify.positive",
        "negative": "classify.negative",
        "n_topics": "classify.space",
    },
    "report": {"quotes": "project.quotes"},
}


def migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    """The manifest in format 2."""
    choices = dict(manifest["project"])
    controls = dict(choices.pop("options"))
    if isinstance(controls.get("classify.share"), int):
        controls["classify.share"] /= 100  # it was a percentage
    for group, settings in _CONTROLS.items():
        kind, choices[group] = get_type_hints(Project)[group], {}
        for name, control in settings.items():
            # Its pages ignored a value that did not suit the control.
            with suppress(KeyError, TypeError, TextvizError):
                setting = {name: controls.pop(control)}
                Reader().read(kind, setting)
                choices[group] |= setting
    state = {name: manifest[name] for name in ("results", "topic_names", "made_with")}
    return {
        "project": state | {"choices": choices},
        "history": [],
        "view": controls,
        "records": manifest["records"],
    }


def upgraded(record: Any) -> Any:
    """Format 1 did not store where the words stand in the text."""
    return with_places(record) if isinstance(record, Terms) else record
