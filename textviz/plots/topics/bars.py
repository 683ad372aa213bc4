"""Bar charts of a topic's words and of topics' shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.models.topic_model import TopicModel
from textviz.plots.labels import row_axis
from textviz.plots.theme import UNDIMMED, colour, figure, plain
from textviz.wording import say

FAINT = "rgba(140,150,162,0.28)"


def word_bars(words: pd.DataFrame, topic: int, height: int = 440) -> go.Figure:
    """`words` is a `word_table`. Points carry [position]."""
    shared = {
        "y": list(range(len(words))),
        "orientation": "h",
        "customdata": [[place] for place in range(len(words))],
        "hovertext": [
            say("topics.word_uses", word=plain(word), in_topic=in_topic, count=count)
            for word, in_topic, count in zip(words["word"], words["in_topic"], words["count"], strict=True)
        ],
        "hoverinfo": "text",
        "unselected": UNDIMMED,
    }
    return figure(
        go.Bar(x=words["count"].tolist(), name=say("topics.in_corpus"), marker_color=FAINT, **shared),
        go.Bar(
            x=words["in_topic"].tolist(), name=say("topics.in_topic"), marker_color=colour(topic), **shared
        ),
        height=height,
        barmode="overlay",
        bargap=0.32,
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        legend={
            "orientation": "h",
            "yref": "container",
            "y": 0,
            "x": 0,
            "xref": "container",
            "itemclick": False,
        },
        xaxis={"fixedrange": True, "nticks": 4, "zeroline": False},
        yaxis=row_axis(words["word"].tolist(), 22) | {"tickfont": {"size": 14}},
    )


def share_bars(model: TopicModel, topics: Sequence[int], shares: Sequence[float] | np.ndarray) -> go.Figure:
    """Points carry [topic]."""
    bars = go.Bar(
        x=list(map(float, shares)),
        y=list(range(len(topics))),
        orientation="h",
        marker_color=[colour(topic) for topic in topics],
        customdata=[[int(topic)] for topic in topics],
        texttemplate="%{x:.0%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="none",
        unselected=UNDIMMED,
    )
    titles = model.titles
    return figure(
        bars,
        height=40 + 32 * len(topics),
        barcornerradius=3,
        margin={"t": 4, "r": 44},
        xaxis={"visible": False, "fixedrange": True},
        yaxis=row_axis([titles[topic] for topic in topics]),
    )
