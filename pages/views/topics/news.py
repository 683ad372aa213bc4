"""What is new in the latest batch or period. A new subject or word can be made a topic."""

from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, show, state
from pages.views.topics import evidence, exhibit
from textviz.analysis.topics.trends import PERIODS, dated_rows, usual_period
from textviz.errors import TextvizError
from textviz.models.steering import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    corpus = model.terms.corpus
    if corpus.batches[-1] == corpus.batches[0]:
        with bar, suppress(TextvizError):  # with no dates, the message below says what to do
            usual = usual_period(corpus.dates[dated_rows(model)])
            controls.select("topics.period", PERIODS, usual, field="tables.period", width=110)
    subjects = exhibit.made("new_subjects")

    def make_topic(point: int) -> None:
        rows = subjects.behind(state.project(), point)[0].rows
        edit = TopicEdit.of(model, "new", name=subjects.table["name"][point], rows=rows)
        state.edit(lambda project: {"edits": (*project.edits, edit)})
        evidence.choose(edit.made_id)
        show.announce("news.made")

    def offer(point: int) -> None:
        about = say("news.make_topic_help")
        st.button(
            say("news.make_topic"), on_click=make_topic, args=(point,), help=about, icon=":material/add:"
        )

    if len(subjects.table):
        exhibit.draw(subjects, offer)
    exhibit.draw(exhibit.made("news"))
