"""Shows random documents one by one, for the user to say which topics each raises."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.topics import exhibit
from textviz.analysis.passages import excerpt
from textviz.analysis.topics.agreement import first_rows
from textviz.analysis.topics.checks import SAMPLE, TopicCheck, answers, check_sample, n_read
from textviz.fingerprint import fingerprint
from textviz.models.topic_model import TopicModel
from textviz.wording import say

_ticks = st.components.v2.component(
    "textviz_ticks",
    html='<div class="ticks"></div>',
    js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def draw(_: TopicModel, bar: show.Container) -> None:
    model = jobs.result("at_level")
    samples = {model.topics[k].id: say("agreement.sample_of", title=model.titles[k]) for k in model.shown}
    samples = {"": say("agreement.sample_all"), **samples}
    with bar:
        topic = model.number_of(controls.select("agreement.sample", samples, names=samples.get, width=380))
        column = _coded_column(model) if topic is None else ""
    if not column:
        _read(model, topic)
    if topic is not None:
        _precision(topic)
    elif len(jobs.result("agreement")):
        exhibit.draw(exhibit.made("agreement"))
    else:
        show.text(say("agreement.too_few", n=SAMPLE), "caption")


def _coded_column(model: TopicModel) -> str:
    # The chosen one stays on offer though the file may lack it, so that it can be taken off.
    columns = dict.fromkeys(["", *model.terms.corpus.columns, state.project().tables.coded_column])
    none = say("agreement.column_none")
    return controls.select(
        "agreement.column", columns, names=lambda x: x or none, field="tables.coded_column", width=240
    )


def _read(model: TopicModel, topic: int | None) -> None:
    """The first document of the sample that lacks an answer, on `topic` or on any."""
    topics, checks = np.array(model.shown if topic is None else [topic]), state.project().topic_checks
    rows = check_sample(model, topic, None)
    read = answers(model, checks).read[:, topics][rows]
    if (done := n_read(read.all(1))) < len(rows):
        _ask(model, int(rows[done]), topics[~read[done]].tolist(), done + 1)
    else:
        show.text(say("agreement.all_read", n=done) if done else say("topics.nothing_to_check"), "note")
    if checks:
        controls.button("agreement.back", _take_back, checks[-1], type="tertiary", shortcut="Backspace")


def _take_back(check: TopicCheck) -> None:
    state.edit(lambda project: {"topic_checks": [x for x in project.topic_checks if x != check]})


def _ask(model: TopicModel, row: int, topics: list[int], number: int) -> None:
    """Nothing is marked or ticked beforehand: that would make whatever the model said look right."""
    corpus, asked = model.terms.corpus, fingerprint((row, [model.topics[k].id for k in topics]))[:8]

    def keep(marks: Sequence[bool]) -> None:
        check = TopicCheck.on(model, [row], topics, marks)
        state.edit(lambda project: {"topic_checks": (*project.topic_checks, check)})

    def ticked() -> None:
        # A press that comes late must not answer for the next document, unread.
        if (sent := st.session_state["check-ticks"].ticked) and sent["asked"] == asked:
            keep(sent["marks"])

    question = "agreement.which" if topics[1:] else "agreement.whether"
    show.text(say(question, n=number, name=model.names[topics[0]]), "heading")
    left, right = st.columns(2, gap="medium")
    with left, st.container(key="check-card", gap="xxsmall"):
        text = " ".join(corpus.texts[piece] for piece in np.flatnonzero(first_rows(model) == row))
        show.text(f"#{corpus.ids[row]}", "caption")
        reader.passage(excerpt(text, (), 0, reader.PAGE_CHARACTERS), whole=True)
    with right:
        if topics[1:]:
            titles = [(model.shown.index(k), model.names[k]) for k in topics]
            data = {"asked": asked, "topics": titles, "next": say("agreement.next")}
            _ticks(data=data, key="check-ticks", on_ticked_change=ticked)
            return
        with st.container(horizontal=True):
            for word, mark in (("yes", True), ("no", False)):
                controls.button(f"agreement.{word}", keep, [mark], key=f"{word}-{asked}", shortcut=word[0])


def _precision(topic: int) -> None:
    table = jobs.result("checks")
    for found in table[table["topic"] == topic].to_dict("records"):
        show.text(say("agreement.precision", **found), "heading")
        if found["added_since"]:
            show.text(say("report.checked_before", n=found["added_since"]), "caption")
    if len(table):
        show.table(table, say("report.checks_table"))
