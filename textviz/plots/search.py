"""Figures for search: the heat map of similarities, and a word's use over time."""

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.topics.trends import steady_periods
from textviz.plots.chart import Chart, Series, column, drawn
from textviz.wording import say


def similarity_figure(cosines: pd.DataFrame) -> go.Figure:
    """A heat map of the `cosines` from `similarities`."""
    names = [f"#{name}" for name in cosines.index]
    columns = [
        Series(name, values)
        for name, values in zip(names, cosines.to_numpy().T.round(2).tolist(), strict=True)
    ]
    table = cosines.rename_axis("id").reset_index(allow_duplicates=True)
    return drawn(Chart("heat", names, columns, say("columns.similarity")), table, height=430)


def use_figure(uses: pd.DataFrame) -> go.Figure:
    """Columns for the `uses` from `Concordance.over_time`, without strays and thin periods at the ends."""
    steady = steady_periods(uses.period, uses.documents)
    left_out, uses = int(uses.documents[~steady].sum()), uses[steady]
    hints = [
        f"{say('columns.count')}: {x['count']}; {say('topics.n_documents', n=x['documents'])}"
        for _, x in uses.iterrows()
    ]
    days, note = (
        [str(day)[:10] for day in uses.period],
        say("topics.thin_ends", n=left_out) if left_out else "",
    )
    chart = Chart(
        "columns", days, [column(uses, "rate", hints=hints)], say("search.rate"), category_axis=note
    )
    return drawn(chart, uses, room=300, height=220)
