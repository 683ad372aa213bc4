"""The evolution of topics as a Sankey diagram.

It is made of bars and filled curves, since plotly's own Sankey tells the page of no click.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.lettering import wrapped
from textviz.plots.theme import DOCUMENTS, MUTED, UNDIMMED, colour, figure, plain
from textviz.wording import say

# Colours stand for what happened: these topics are not the project's, whose colours they must not borrow.
_HUES = {
    "continuing": DOCUMENTS,
    "related": MUTED,
    "new": colour(2),
    "split": colour(1),
    "merged": colour(6),
    "ended": colour(5),
}
_OPACITY = {"related": 0.16, "continuing": 0.3, "split": 0.5, "merged": 0.5}  # it parts them in grey too
_BAR, _GAP, _LEAST = 0.06, 0.05, 0.012  # a bar's width, in periods; and heights, as shares of a period
_RELATED = 0.25  # how much of its due width a "related" flow gets
_TYPE, _LINE = 13, 16  # pixels


def _nodes(topics: pd.DataFrame, flows: pd.DataFrame) -> pd.DataFrame:
    """The topics by period and number, with their place, top and height. Each follows those it comes from."""
    places, periods = pd.factorize(topics["period"])
    nodes = topics.assign(place=places, point=topics.index).set_index(["period", "topic"])
    nodes["height"], nodes["top"] = np.maximum(nodes["share"], _LEAST), 0.0
    total = (nodes["height"] + _GAP).groupby("period").sum().max()
    for period in periods:
        own, coming = nodes.loc[[period]], flows[flows["next_period"] == period]
        sources = nodes.loc[list(zip(coming["period"], coming["topic"], strict=True))]
        pull = coming["similarity"] ** 3 + 1e-9
        middles = (sources["top"] + sources["height"] / 2).to_numpy()
        wanted = (pull * middles).groupby(coming["next_topic"]).sum() / pull.groupby(
            coming["next_topic"]
        ).sum()
        own = own.iloc[np.argsort(wanted.reindex(range(len(own))).fillna(np.inf).to_numpy(), kind="stable")]
        gap = (total - own["height"].sum()) / len(own)
        nodes.loc[own.index, "top"] = (own["height"] + gap).cumsum() - own["height"] - gap / 2
    return nodes


def _ribbons(flows: pd.DataFrame, nodes: pd.DataFrame) -> list[go.Scatter]:
    """At either end, the flows share the height of a topic's bar by their similarity."""
    ends = [nodes.loc[list(zip(flows[f"{x}period"], flows[f"{x}topic"], strict=True))] for x in ("", "next_")]
    weights = (flows["similarity"].to_numpy() + 0.01) * np.where(flows["kind"] == "related", _RELATED, 1)
    edges = []
    for own, other in (ends, ends[::-1]):
        table = own[["top", "height"]].reset_index().assign(weight=weights, toward=other["top"].to_numpy())
        table = table.sort_values("toward", kind="stable")
        together = table.groupby(["period", "topic"])["weight"]
        scale = table["height"] / together.transform("sum")
        bottom = table["top"] + together.cumsum() * scale
        edges.append(np.column_stack([(bottom - table["weight"] * scale).sort_index(), bottom.sort_index()]))
    along = np.linspace(0, 1, 21)
    eased = along**2 * (3 - 2 * along)
    ribbons = []
    for kind, place, start, stop in zip(flows["kind"], ends[0]["place"], *edges, strict=True):
        across = place + _BAR + along * (1 - _BAR)
        upper, lower = start[:, None] + (stop - start)[:, None] * eased
        ribbons.append(
            go.Scatter(
                x=[*across.round(4), *across[::-1].round(4)],
                y=[*upper.round(4), *lower[::-1].round(4)],
                mode="none",
                fill="toself",
                fillcolor=_HUES[kind],
                opacity=_OPACITY[kind],
                hoverinfo="skip",
                name=say("evolution.is_related"),
                showlegend=False,
                zorder=-1,
            )
        )
    for ribbon in [x for x, kind in zip(ribbons, flows["kind"], strict=True) if kind == "related"][:1]:
        ribbon.showlegend = True
    return ribbons


def evolution_figure(
    topics: pd.DataFrame, flows: pd.DataFrame, sizes: Sequence[int], width: int = 880
) -> go.Figure:
    """A column of an Evolution's `topics` for each period, of so many documents. Points carry [their row].

    The names are wrapped for a `width` in pixels.
    """
    nodes, periods = _nodes(topics, flows), topics["period"].unique()
    ribbons = _ribbons(flows, nodes)
    nodes = nodes.reset_index()
    born = nodes["origin"].isin(list(_HUES)) & (nodes["origin"] != "continuing")
    nodes["event"] = np.select([born, nodes["fate"] == "ended"], [nodes["origin"], "ended"], "continuing")
    # A topic that both begins and ends has the colour of each on half of its bar.
    is_brief = born & (nodes["fate"] == "ended")
    upper = nodes.assign(height=nodes["height"] / (1 + is_brief))
    lower = upper[is_brief].assign(event="ended", top=lambda x: x["top"] + x["height"])
    parts = pd.concat([upper, lower])
    bars = [
        go.Bar(
            x=(own["place"] + _BAR / 2).tolist(),
            y=own["height"].tolist(),
            base=own["top"].tolist(),
            width=_BAR,
            marker_color=_HUES[event],
            name=say(f"evolution.is_{event}"),
            customdata=own[["point"]].to_numpy().tolist(),
            hovertext=[
                f"{plain(x.words)}<br>{say('evolution.size', n=x.documents, share=x.share)}"
                for x in own.itertuples()
            ],
            hoverinfo="text",
            unselected=UNDIMMED,
        )
        for event in _HUES
        if len(own := parts[parts["event"] == event])
    ]
    room = ((1 - _BAR) * (width - 16) / len(periods) - 12) / _TYPE  # in ems
    lines = [wrapped(title.partition(". ")[2], room) for title in nodes["topic_title"]]
    tallest = nodes["period"].value_counts().max() * _LINE * max(2, *map(len, lines))
    names = go.Scatter(
        x=(nodes["place"] + _BAR).tolist(),
        y=(nodes["top"] + nodes["height"] / 2).tolist(),
        mode="markers+text",
        marker={"size": 8, "color": "rgba(0,0,0,0)"},
        text=["<br>".join(map(plain, x)) for x in lines],
        textposition="middle right",
        textfont={"size": _TYPE},
        customdata=nodes[["point"]].to_numpy().tolist(),
        hoverinfo="none",
        showlegend=False,
    )
    ticks = [
        f"<b>{name.replace(' – ', ' –<br>') if len(name) > 1.6 * room else name}</b><br>n = {size:,}"
        for name, size in zip(periods, sizes, strict=True)
    ]
    n_periods, lowest = len(ticks), (nodes["top"] + nodes["height"]).max()
    across = {
        "tickvals": [x + 0.4 for x in range(n_periods)],
        "ticktext": ticks,
        "tickangle": 0,
        "side": "top",
    }
    still = {"fixedrange": True, "showgrid": False, "zeroline": False}
    return figure(
        *ribbons,
        *bars,
        names,
        height=max(440, 140 + tallest),
        data=flows,
        redraw=lambda pixels: evolution_figure(topics, flows, sizes, pixels),
        barmode="overlay",
        hovermode="closest",
        legend={"orientation": "h", "y": 0, "yanchor": "top", "itemclick": False, "itemdoubleclick": False},
        xaxis={**across, **still, "range": [-0.02, n_periods], "ticks": ""},
        yaxis={**still, "visible": False, "range": [lowest + _GAP, -_GAP / 2]},
    )
