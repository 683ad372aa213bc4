"""Turns a pin's JSON back into what was pinned. It may come from a stranger's project file."""

import json

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.passages import Passage
from textviz.store.manifest import refusing_damage
from textviz.store.project import Pin


def figure_json(figure: go.Figure) -> str:
    """Without hover text, which quotes documents that the reader of a report is not told about."""
    data = json.loads(figure.to_json())
    for trace in data["data"]:
        drawn = "text" in trace.get("mode", "text")
        for name in ("hovertext", "hovertemplate", "customdata", *([] if drawn else ["text"])):
            trace.pop(name, None)
    return json.dumps(data, ensure_ascii=False)


def opened(pin: Pin) -> Passage | go.Figure | pd.DataFrame | str:
    """A network comes as SVG."""
    if pin.kind == "network":
        from textviz.store.network_pins import pinned_svg

        return pinned_svg(pin.content)
    with refusing_damage():
        data = json.loads(pin.content)
        if pin.kind == "passage":
            return Passage(str(data["text"]), tuple((int(a), int(b), int(k)) for a, b, k in data["marks"]))
        if pin.kind == "figure":
            # A newer plotly may have dropped an attribute; the rest of the figure still opens.
            return go.Figure(data, skip_invalid=True)
        return pd.DataFrame(data["data"], columns=data["columns"])
