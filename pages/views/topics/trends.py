"""Topics over time."""

from dataclasses import replace

from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls
from pages.views.topics import exhibit
from textviz.analysis.topics.trends import PERIODS
from textviz.exhibits.measures import MEASURES
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    trends = exhibit.made("trends")
    titles = dict(sorted(zip(trends.movers["topic"].tolist(), trends.movers["topic_title"], strict=True)))
    with bar:
        controls.select("topics.period", PERIODS, trends.period, field="tables.period", width=110)
        controls.number("topics.every", field="tables.every", width=130)
        measure = controls.segmented("topics.measure", MEASURES, label_visibility="collapsed")
        usual = say("topics.changing")
        lines = controls.several(
            "topics.lines", titles, names=titles.__getitem__, placeholder=usual, width="stretch"
        )
    exhibit.draw(replace(trends, lines=tuple(lines), measure=measure))
