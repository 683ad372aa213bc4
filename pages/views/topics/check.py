"""Shows a random sample of a topic's documents one by one, to be marked right or wrong."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import jobs, reader, show, state
from pages.views.topics import correct, listing
from textviz.analysis.passages import citation, excerpt
from textviz.analysis.topics.checks import SAMPLE, TopicCheck, check_sample, members_key
from textviz.export.tables import csv_bytes, worded
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import say


def _keep(check: TopicCheck) -> None:
    """`check` takes the place of the earlier ones of its topic."""

    def with_check(project: Project) -> dict[str, Any]:
        others = [x for x in project.topic_checks if x.members != check.members]
        return {"topic_checks": [*others, check] if check.marks else others}

    state.workspace().change(with_check)


def draw(model: TopicModel, _: DeltaGenerator) -> None:
    with listing.beside(model) as topic:
        listing.heading(model, topic)
        correct.outcome(model)
        if topic != listing.UNCLEAR:
            _check(model, topic)


def _check(model: TopicModel, topic: int) -> None:
    rows, members = check_sample(model, topic, None), members_key(model, topic)
    if not len(rows):
        show.text(say("topics.nothing_to_check"), "note")
        return
    checks = state.project().topic_checks
    marks = next((x.marks for x in reversed(checks) if x.members == members), ())
    if not marks and (earlier := _found(topic)):
        show.text(say("topics.check_before_batch", **earlier), "note")
    elif not marks and any(x.name == model.names[topic] for x in checks):
        show.text(say("topics.check_outdated"), "note")

    def mark(given: tuple[bool, ...]) -> None:
        _keep(TopicCheck(members, model.names[topic], given))

    wanted = max(st.session_state.get(f"check-{members}", SAMPLE), -(-len(marks) // SAMPLE) * SAMPLE)
    wanted = min(wanted, len(rows))
    if len(marks) < wanted:
        _ask(model, int(rows[len(marks)]), len(marks), wanted)
    else:
        _result(topic, "heading")
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(marks) < wanted:
            # A key for each document: a press that comes late must not mark the next one unread.
            for name, verdict, shortcut in (("right", True, "Y"), ("wrong", False, "N")):
                st.button(
                    say(f"topics.mark_{name}"),
                    f"mark-{name}-{members}-{len(marks)}",
                    on_click=mark,
                    args=((*marks, verdict),),
                    type="primary" if verdict else "secondary",
                    shortcut=shortcut,
                )
        elif len(marks) < len(rows):
            more = {f"check-{members}": wanted + SAMPLE}
            st.button(say("topics.read_more"), on_click=st.session_state.update, args=(more,))
        if marks:
            st.button(
                say("topics.mark_back"), on_click=mark, args=(marks[:-1],), type="tertiary", shortcut="B"
            )
            table = jobs.result("checks")
            show.download("CSV", "checks.csv", lambda: csv_bytes(worded(table)))
    if len(marks) == wanted:
        read, right = rows[: len(marks)], np.array(marks)
        correct.mistakes(model, topic, read[~right], read[right])
    elif marks:
        _result(topic, "caption")


def _ask(model: TopicModel, row: int, done: int, wanted: int) -> None:
    """The topic's words are not highlighted: they would make any document look right."""
    corpus = model.terms.corpus
    st.progress(done / wanted, say("topics.check_question", n=done + 1, total=wanted))
    with st.container(key="check-card", gap="xxsmall"):
        show.text(citation(corpus, row), "caption")
        reader.passage(excerpt(corpus.texts[row], (), 0, reader.PAGE_CHARACTERS), whole=True)


def _result(topic: int, style: Any) -> None:
    if found := _found(topic):
        show.text(say("topics.precision", **found), style)


def _found(topic: int) -> dict[str, Any]:
    """The topic's row in the table of checks, or nothing. A hidden topic has none."""
    return next((x for x in jobs.result("checks").to_dict("records") if x["topic"] == topic), {})
