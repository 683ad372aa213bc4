"""The user's own codebook: a code is changed here, and its count and passages follow."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import edit, evidence, listing
from textviz.analysis.search.query import Query
from textviz.export.tables import csv_bytes
from textviz.fingerprint import fingerprint
from textviz.models.codebook.code import Code, numbered
from textviz.models.codebook.counting import codebook, codes_of, listed, rejections
from textviz.models.codebook.files import parse_codebook, read_codebook
from textviz.models.codebook.suggestions import suggested_words, uncovered_codes
from textviz.models.passages import LEARNED
from textviz.models.settings import AUTO, CODEBOOK
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import say

_ACTIONS = {"name": "rename", "theme": "theme"}  # the edits that set these fields of a topic


@state.refusable()
def _change(operation: Callable[[Project], Iterable[Code]]) -> None:
    """Counts by the codes that `operation` makes of the project as it is now."""

    def changed(project: Project) -> dict[str, Any]:
        codes = numbered(operation(project))
        return {"topics": {"method": CODEBOOK if codes else AUTO, "codes": codes}}

    state.edit(changed)


def add(new: Callable[[], Iterable[Code]]) -> None:
    """Adds codes to the codebook. One whose name is there already takes that one's place."""

    def joined(project: Project) -> Iterable[Code]:
        codes = {code.name: code for code in project.topics.codes}
        for code in new():
            codes[code.name] = replace(code, id=codes[code.name].id) if code.name in codes else code
        return codes.values()

    before = state.project().topics.codes
    _change(joined)
    if added := [code for code in state.project().topics.codes if code not in before]:
        evidence.choose(added[0].topic_id)
        state.set_option("codebook.show", "all")


def save_search(query: Query) -> None:
    """The button that makes a code of a typed search: of its condition, or else of any of its words."""
    if state.option("search.source", "words") != "words":
        return
    if controls.button("codebook.save_search", icon="sell", type="tertiary"):
        typed = state.option("search.query") or query.text
        rules = query.wanted if query.required is None else [typed]
        add(lambda: [Code(typed, tuple(rules), by_name=False)])
        st.toast(say("codebook.saved"))


def _update(code: Code, field: str, value: Any) -> None:
    """Sets a `field` of the code. Of a list, only what differs from `code` as it was drawn is changed."""

    def changed(now: Code) -> Code:
        drawn, new = getattr(code, field), value
        if isinstance(drawn, tuple):
            typed = getattr(replace(code, **{field: value}), field)
            new = controls.with_change(getattr(now, field), list(drawn), list(typed))
        return replace(now, row=0, **{field: new})

    _change(lambda project: (changed(x) if x.id == code.id else x for x in project.topics.codes))


def _intake() -> None:
    """Both controls are new, and so empty, once the codebook has changed."""
    key = f"codebook-{fingerprint((state.workspace().id, state.project().topics))[:8]}"

    def upload() -> None:
        if file := st.session_state[f"{key}-file"]:
            _change(lambda _: read_codebook((file.name, file.getvalue())))

    with st.form(f"{key}-form", border=False):
        hint = {"placeholder": say("codebook.example"), "help": say("codebook.words_help")}
        st.text_area(say("codebook.typed"), height=130, key=f"{key}-typed", **hint)  # type: ignore[call-overload]
        typed = (lambda: parse_codebook(st.session_state[f"{key}-typed"]),)
        st.form_submit_button(say("codebook.add"), type="primary", on_click=add, args=typed)
    st.file_uploader(say("codebook.upload"), key=f"{key}-file", on_change=upload, max_upload_size=20)


def _beginning(model: TopicModel) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.text(say("codebook.own"), "heading")
        _intake()
    with right:
        show.text(say("codebook.from_topics"), "heading")
        show.text("; ".join(model.names[topic] for topic in model.shown), "caption")
        if kept := state.project().topics.codes:
            again = (lambda project: project.topics.codes,)
            st.button(say("codebook.again", n=len(kept)), type="primary", on_click=_change, args=again)
        controls.button("codebook.start_again" if kept else "codebook.start", _start, model)


def _start(model: TopicModel) -> None:
    """The codes take over from the edits of the topics. Found mentions keep their counts, as rules alone."""

    def started(project: Project) -> dict[str, Any]:
        topics = {"method": CODEBOOK, "codes": codes_of(model), "learn": not model.is_of_mentions}
        tones = [x for x in project.edits if x.action == "tone"]
        return {"topics": topics, "edits": (*rejections(model, project.edits), *tones)}

    state.edit(started)


def _editor(model: TopicModel, topic: int, code: Code) -> None:
    own = model.topics[topic]

    def field(name: str, shown: Any, widget: Callable[..., Any], **kwargs: Any) -> None:
        def store(new: Any) -> None:
            if name in _ACTIONS and shown != getattr(code, name):  # an edit has overruled the code
                edit.keep(model, _ACTIONS[name], topic, new)
            else:
                _update(code, name, new)

        controls.bound(widget, f"codebook.{name}", shown, store, code.id, **kwargs)

    def delete() -> None:
        _change(lambda project: (x for x in project.topics.codes if x.id != code.id))

    with show.bar():
        field("name", own.name, st.text_input)
        field("theme", own.theme, st.text_input)
        with controls.menu("codebook.more", key=f"codebook-more-{code.id}"):
            field("by_name", code.by_name, st.toggle)
            field("examples", "\n".join(code.examples), st.text_area)
            controls.button("codebook.delete", delete, key=f"delete-{code.id}")
    field("words", listed(code.words), st.text_area, height="content")


def _offer(key: str, name: str, about: str, example: str, label: str, take: Callable[[], None]) -> None:
    """One line of a suggestion, with the button that takes it."""
    with show.row(wrap=False):
        controls.button(label, take, icon="add", type="tertiary", key=f"codebook-{key}")
        st.html(f'<b>{escape(name)}</b> {escape(about)} <span class="tv-caption">{escape(example)}</span>')


def _suggestions(model: TopicModel, topic: int, code: Code) -> None:
    found = jobs.run(suggested_words, model, topic)
    if not len(found):
        show.text(say("codebook.no_suggestions"), "caption")
    for word, n, example in found.itertuples(index=False):
        take = partial(_update, code, "words", (*code.words, word))
        _offer(fingerprint((code.id, word)), word, say("codebook.adds", n=n), example, "codebook.add", take)


def _uncovered(model: TopicModel) -> None:
    show.text(say("codebook.uncovered_about"), "caption")
    found = jobs.run(uncovered_codes, model)
    if not found:
        show.text(say("codebook.all_covered"), "caption")
    for code, n, example in found:
        take = partial(add, partial(list, [code]))
        _offer(fingerprint(code), code.name, say("codebook.holds", n=n), example, "codebook.make", take)


def _code(model: TopicModel, topic: int) -> None:
    codes = [code for code in model.fit.codes if code.topic_id in model.topics[topic].parts]
    for code in codes:
        _editor(model, topic, code)
    own = model.passages.take(model.passages.topics == topic)
    learned = np.setdiff1d(own.rows, own.rows[own.found_by != LEARNED])
    views = ["all", *["learned"] * bool(len(learned)), "suggested", "uncovered"]
    view = controls.pills("codebook.show", views, label_visibility="collapsed")
    if view == "uncovered":
        _uncovered(model)
    elif view == "suggested" and codes:
        with st.container(gap=None):
            _suggestions(model, topic, codes[0])
    else:
        evidence.documents(model, topic, learned if view == "learned" else None)


def draw(model: TopicModel, bar: show.Container) -> None:
    edit.outcome(model)
    if model.settings.method != CODEBOOK:
        return _beginning(model)
    with bar:
        with controls.menu("codebook.add_codes", icon="add", key=f"codebook-add-{model.n_topics}"):
            _intake()
        controls.toggle("codebook.learn", field="topics.learn")
        show.download(say("codebook.download"), "codebook.csv", lambda: csv_bytes(codebook(model)))
    with listing.beside(model) as topic:
        listing.heading(model, topic)
        _uncovered(model) if topic < 0 else _code(model, topic)
