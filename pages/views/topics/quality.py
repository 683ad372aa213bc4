"""Each topic's quality, and the fit's convergence."""

import streamlit as st

from pages.parts import show
from pages.views.topics import evidence, exhibit
from textviz.export.tables import as_shown
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import convergence
from textviz.wording import say

VERDICTS = {"solid": "✓", "mixed": "≈", "unstable": "✕", "chance": "✕", "untested": "?"}
BARS = ("stability", "exclusivity")
DIGITS = {"npmi": 2, "c_v": 2, "umass": 2, "divergence": 2, "topic_cohesion": 3, "chance_cohesion": 3}


def draw(model: TopicModel, bar: show.Container) -> None:
    table = exhibit.made("quality").table
    with bar:
        counts = table["verdict"].value_counts()
        found = [
            say("topics.verdicts", n=counts[x], verdict=say(f"topics.is_{x}"))
            for x in VERDICTS
            if x in counts
        ]
        show.text(" · ".join(found), "heading")
    if set(counts.index) == {"chance"}:
        show.text(say("topics.all_chance"), "note")
    config = {x: show.bars(help=say(f"topics.about_{x}")) for x in BARS}
    for name, digits in DIGITS.items():
        config[name] = st.column_config.NumberColumn(help=say(f"topics.about_{name}"), format=f"%.{digits}f")
    shown = as_shown(table)
    marked = shown.assign(verdict=table["verdict"].map(VERDICTS) + " " + shown["verdict"])
    title = say("tabs.answer_quality")
    place = show.table(marked, title, select=True, whole=lambda: shown, column_config=config)
    topic = evidence.chosen_topic(model) if place is None else model.shown[place]
    with st.expander(say("topics.side_by_side"), key="side-by-side", on_change="rerun") as fold:
        if fold.open:
            words = exhibit.made("words").table
            formats = dict.fromkeys(words.select_dtypes("floating"), "%.4f")
            show.table(words, say("topics.side_by_side"), formats=formats)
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
