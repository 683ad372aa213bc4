"""The settings of a project that differ from their defaults."""

from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from textviz.project.project import SETTINGS, Project
from textviz.wording import catalogue, in_words, say

_LONG = 100  # a longer list is given by its length


def changed(settings: Any, usual: Any = None) -> dict[str, Any]:
    """The settings that differ from the `usual` ones, which are by default those of their class."""
    defaults = {x.name: getattr(usual, x.name, x.default) for x in fields(settings)}
    return {name: value for name, x in defaults.items() if (value := getattr(settings, name)) != x}


def _written(value: Any, depth: int = 0) -> str:
    if is_dataclass(value):
        return ", ".join(f"{name}: {_written(x, 1)}" for name, x in changed(value).items())
    if not isinstance(value, tuple):
        return str(value)
    if len(value) > _LONG:
        return say("report.entries", n=len(value))
    return (", " if depth else "; ").join(_written(item, depth + 1) for item in value)


def changed_settings(project: Project) -> dict[str, Any]:
    """All of a project's settings that differ from their defaults, as in "lsi.n_dims"."""
    return {
        f"{group}.{name}": value
        for group, usual in SETTINGS.items()
        for name, value in changed(getattr(project, group), usual).items()
    }


def setting_name(setting: str) -> str:
    """What the pages call a setting such as "topics.n_topics"."""
    group, name = setting.split(".")
    keys = (f"{area}.{name}" for area in (group, "topics", "preprocess", "evolution", "corpus", "map"))
    return next(
        (say(key) for key in keys if key in catalogue() and "{" not in catalogue()[key]["en"]), in_words(name)
    )


def settings_table(project: Project) -> pd.DataFrame:
    """Those that shape its results."""
    found = changed_settings(project).items()
    rows = [(name, _written(value)) for name, value in found if not name.startswith("report.")]
    return pd.DataFrame(rows, columns=["setting", "set_to"])
