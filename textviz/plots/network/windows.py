"""The window study as a chart."""

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.network.topic import by_window
from textviz.plots.chart import Chart, Series, drawn
from textviz.plots.theme import colour
from textviz.wording import say

_CURVES = {"pair_overlap": "overlap", "word_coverage": "coverage"}


def window_chart(study: pd.DataFrame, label: int, name: str, window: int) -> go.Figure:
    """Both curves, for the mean over all labels and for one `label`. The axis names the `window` in use."""
    means, lines = by_window(study), list[Series]()
    for column, curve in _CURVES.items():
        for whose, table in ((say("network.mean"), means), (name, study[study["label"] == label])):
            lines.append(
                Series(
                    f"{say(f'network.study_{curve}')}: {whose}", table[column].tolist(), [colour(len(lines))]
                )
            )
    axis = say("network.study_axis", window=window)
    return drawn(Chart("lines", list(map(str, means["window"])), lines, "", "share", axis), study)
