"""Each topic's quality, and the fit's convergence."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import jobs, show
from pages.views.topics import evidence
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import convergence
from textviz.wording import say

VERDICTS = {"solid": "✓", "mixed": "≈", "unstable": "✕", "untested": "?"}
MEASURES = ("stability", "exclusivity", "npmi", "c_v", "umass", "divergence")


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    table = jobs.result("quality")
    with bar:
        counts = {verdict: int((table["verdict"] == verdict).sum()) for verdict in VERDICTS}
        show.text(say("topics.verdicts", **counts), "heading")
    config = {
        x: st.column_config.NumberColumn(help=say(f"topics.about_{x}"), format="%.2f") for x in MEASURES
    }
    for name in MEASURES[:2]:
        config[name] = st.column_config.ProgressColumn(
            help=say(f"topics.about_{name}"), format="%.2f", min_value=0, max_value=1
        )
    worded = table.assign(verdict=[f"{VERDICTS[x]} {say(f'topics.is_{x}')}" for x in table["verdict"]])
    place = show.table(worded, say("topics.view_quality"), select=True, column_config=config)
    topic = evidence.chosen_topic(model) if place is None else model.shown[place]
    left, right = st.columns([55, 45], gap="medium")
    with left:
        show.text(model.titles[topic], "heading")
        show.text(say(f"topics.advice_{table.at[topic, 'verdict']}"), "caption")
        evidence.documents(model, topic, per_page=2)
    with right:
        show.text(say("topics.convergence"), "heading")
        show.text(
            say("topics.convergence_hint" if len(model.history) > 1 else "topics.no_history"), "caption"
        )
        if len(model.history) > 1:
            show.figure(convergence(model.history), say("topics.convergence"))
