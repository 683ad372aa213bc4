"""What made a pin, and its JSON turned back into what was pinned. That may come from a stranger's file."""

import io
import json
import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.passages import Passage
from textviz.errors import TextvizError
from textviz.exhibits import exhibit_class
from textviz.exhibits.exhibit import Exhibit
from textviz.project.manifest import refusing_damage
from textviz.project.project import Pin, Project
from textviz.project.schema import Reader
from textviz.wording import Note, catalogue, note, spoken

if TYPE_CHECKING:
    from textviz.plots.network.picture import Picture

PINNED_ROWS = 2000
_MOST_PARTS, _MOST_KEYS, _LONGEST_PIN = 5_000, 20, 2_000_000
_COLOURS, _SIGNED = ("colour", "hue", "fill", "ink", "stroke"), ("x", "y", "bend")


def _has_window(project: Project, view: Mapping[str, Any]) -> bool:
    """Keywords are joined by their documents, and the Network page opens on them where there are any."""
    return not project.result("network_in_use").keywords or view.get("network.view", "corpus") != "corpus"


def _settings_note(project: Project, page: str, view: Mapping[str, Any]) -> Note | None:
    if page == "topics":
        model = project.model
        method = model.settings.method
        key = f"project.made_{method}" if method in ("semantic", "mentions") else "project.made_topics"
        return note(
            key, method=method.replace("_", " ").upper(), topics=model.n_topics, seed=model.settings.seed
        )
    if page == "search" and view.get("search.source", "words") == "words" and view.get("search.query"):
        return note("project.made_search", query=view["search.query"])
    if page == "network" and _has_window(project, view):
        return note("project.made_network", window=project.network.window)
    if page == "classify":
        chosen = project.result("classify_in_use")
        return note("project.made_classify", features=chosen.features, classifier=chosen.classifier)
    return None


def made_by(project: Project, page: str, view: Mapping[str, Any]) -> tuple[Note, ...]:
    """What a pin that is made now, on `page` and with that tab's `view`, will say of itself."""
    name, used, loaded = project.loaded.name, len(project.corpus), len(project.loaded)
    notes = [
        note(f"project.pinned_{page}", day=str(date.today())),
        note(
            "project.made_all" if used == loaded else "project.made_some", name=name, used=used, loaded=loaded
        ),
        _settings_note(project, page, view),
    ]
    return tuple(filter(None, notes))


def figure_json(figure: go.Figure) -> str:
    """Without hover text, which quotes documents that the reader of a report is not told about."""
    data = json.loads(figure.to_json())
    for trace in data["data"]:
        drawn = "text" in trace.get("mode", "text")
        for name in ("hovertext", "hovertemplate", "customdata", *([] if drawn else ["text"])):
            trace.pop(name, None)
    return json.dumps(data, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        table = value.copy(deep=False)
        table.attrs = {}
        return {"table": table.to_json(orient="table", double_precision=15)}
    if isinstance(value, Note):
        return {"note": value.key, "values": _plain(value.values)}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _restored(value: Any) -> Any:
    if isinstance(value, dict) and "table" in value:
        return pd.read_json(io.StringIO(value["table"]), orient="table", precise_float=True)
    if isinstance(value, dict):
        return Note(value["note"], _restored(value["values"]))
    return tuple(map(_restored, value)) if isinstance(value, list) else value


def exhibit_json(exhibit: Exhibit) -> str:
    record = {x.name: _plain(getattr(exhibit, x.name)) for x in fields(exhibit)}
    return json.dumps({"exhibit": exhibit.name, "fields": record}, ensure_ascii=False)


def table_json(table: pd.DataFrame, title: str) -> str:
    """Its headings and codes are not worded until it is shown."""
    rows = json.loads(table.head(PINNED_ROWS).to_json(orient="split", index=False, date_format="iso"))
    return json.dumps(
        rows | {"title": title, "unworded": not table.attrs.get("own_headings")}, ensure_ascii=False
    )


def opened(pin: Pin) -> Exhibit | Passage | go.Figure | pd.DataFrame | str:
    """A network comes as SVG."""
    if pin.kind == "network":
        return pinned_svg(pin.content)
    with refusing_damage():
        data = json.loads(pin.content)
        if pin.kind == "exhibit":
            exhibit = exhibit_class(data["exhibit"])(**{x: _restored(y) for x, y in data["fields"].items()})
            # A record that cannot be shown is refused here, and not half way through a report.
            _ = exhibit.title, exhibit.base, exhibit.findings(), exhibit.printed(), exhibit.figure()
            return exhibit
        if pin.kind == "passage":
            return Reader().read(Passage, data)
        if pin.kind == "figure":
            # A newer plotly may have dropped an attribute; the rest of the figure still opens.
            return go.Figure(data, skip_invalid=True)
        table = pd.DataFrame(data["data"], columns=data["columns"])
        table.attrs["own_headings"] = not data.get("unworded")
        return table


def title_of(pin: Pin) -> str:
    """In the reader's language, unless the user has typed it."""
    if not pin.title and isinstance(content := opened(pin), Exhibit):
        return content.title
    with refusing_damage():
        if pin.kind != "table" or json.loads(pin.content).get("title") != pin.title:
            return pin.title
    return next((x[spoken()] for x in catalogue().values() if pin.title in x.values()), pin.title)


def _is_drawable(part: object) -> bool:
    """Each colour is only a colour, and each size and place is within reason."""
    for name, value in vars(part).items():
        if name in _COLOURS and not re.fullmatch("#[0-9a-fA-F]{6}", value):
            return False
        if isinstance(value, int | float) and not (-1e6 if name in _SIGNED else 0) <= value <= 1e6:
            return False
    return True


def pinned_picture(content: str) -> "Picture":
    from textviz.plots.network.picture import Picture

    try:
        picture = Reader().read(Picture, json.loads(content[:_LONGEST_PIN]))
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError, TextvizError) as error:
        raise TextvizError("network.bad_pin") from error
    boxes, lines = picture.boxes, picture.lines
    if (
        max(len(boxes), len(lines)) > _MOST_PARTS
        or len(picture.legend) > _MOST_KEYS
        or not all(map(_is_drawable, (picture, *boxes, *lines, *picture.legend)))
        or any(max(line.a, line.b) >= len(boxes) for line in lines)
    ):
        raise TextvizError("network.bad_pin")
    return picture


def pinned_svg(content: str) -> str:
    from textviz.plots.network.svg import to_svg

    return to_svg(pinned_picture(content))
