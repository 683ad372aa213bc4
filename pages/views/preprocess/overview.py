"""The most frequent words, as a cloud and a table. A clicked word's passages take the table's place."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.preprocess.document import worded_tag
from pages.views.preprocess.settings import is_chinese
from textviz.analysis.words.frequency import frequency_table, with_tags
from textviz.plots.words import HEIGHT, WIDTH, word_cloud
from textviz.text.terms import Terms
from textviz.wording import say

WORD = "preprocess-word"


def _choose(table: pd.DataFrame, place: int) -> None:
    st.session_state[WORD] = table["word"].iloc[place]


def _table(terms: Terms, table: pd.DataFrame) -> None:
    if is_chinese():
        table = jobs.run(with_tags, terms, table)
        table = table.assign(pos_tag=table["pos_tag"].map({x: worded_tag(x) for x in set(table["pos_tag"])}))
    title, formats = say("preprocess.frequent"), {"share": "percent"}
    show.table(table, title, select=partial(_choose, table), formats=formats, height=HEIGHT - 90)


def draw() -> None:
    terms, label = jobs.terms(), ""
    with show.row():
        show.text(terms.summary()[0], "heading")
        show.text(say("preprocess.click_word"), "caption")
        if labels := terms.corpus.label_rows:
            everything = say("preprocess.all_labels")
            label = controls.select(
                "preprocess.label",
                ["", *labels],
                names=lambda x: x or everything,
                label_visibility="collapsed",
                width=220,
            )
    table = jobs.run(frequency_table, terms, label) if label else jobs.result("frequencies")
    with st.container(horizontal=True):
        with st.container(width=WIDTH, key="preprocess-cloud"):
            if len(table):
                cloud = jobs.run(word_cloud, table.head(200))
                show.figure(cloud, say("preprocess.frequent"), partial(_choose, table), width="content")
        with st.container(key="preprocess-frequencies"):
            if (word := st.session_state.get(WORD, "")) in terms.word_ids:
                controls.button(
                    "preprocess.back", st.session_state.pop, WORD, icon="arrow_back", type="tertiary"
                )
                reader.word(word, key=WORD)
            else:
                _table(terms, table)
    show.notes(terms.notes)
