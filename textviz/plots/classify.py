"""Figures of classification and word orientation."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from textviz.plots.chart import Chart, Series, drawn
from textviz.plots.theme import ACCENT, colour
from textviz.wording import say

AGAINST = "#D55E00"
EACH_END = 10  # words of orientation


def label_name(name: str) -> str:
    return name or say("classify.none")


def signed_bars(
    table: pd.DataFrame, name: str, value: str, title: str, colours: Sequence[str] = ()
) -> go.Figure:
    """Bars to either side of zero for two columns of `table`. A bar's `customdata` is its place."""
    bars = Series(
        "",
        table[value].tolist(),
        colours or [ACCENT if x >= 0 else AGAINST for x in table[value]] or [ACCENT],
    )
    return drawn(Chart("bars", table[name].tolist(), [bars], title), table)


def effect_figure(effects: pd.DataFrame, n: int = 12) -> go.Figure:
    """The words that speak most for a label, and most against it."""
    shown = effects[effects.index.isin(effects["effect"].abs().nlargest(n).index)]
    return signed_bars(shown, "word", "effect", say("classify.effect_axis"))


def both_ends(words: pd.DataFrame) -> pd.DataFrame:
    """The first and the last rows of `Orientation.words`."""
    return words if len(words) <= 2 * EACH_END else pd.concat([words.head(EACH_END), words.tail(EACH_END)])


def word_scores_figure(words: pd.DataFrame) -> go.Figure:
    """Bars for some rows of `Orientation.words`."""
    return signed_bars(words, "word", "score", say("classify.orientation_axis"))


def topic_scores_figure(topics: pd.DataFrame) -> go.Figure:
    """Bars for `Orientation.topics`."""
    colours = [colour(topic) for topic in topics.index]
    return signed_bars(topics, "topic_title", "score", say("classify.orientation_axis"), colours)
