"""Choosing a sentence model, and the wait for its vectors. Topics, Search, Map and Classify share it.

What is typed or asked for here stays out of the project, even out of its view. Or a project file that
somebody sent could start a download, or propose its own mirror.
"""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.parts.workspace import Workspace, new_id
from textviz.cache import call_key
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Refinement
from textviz.launch import launch
from textviz.models.encoder import SentenceVectors, hub
from textviz.models.encoder.own import FILE_ENDINGS
from textviz.models.settings import AUTO, METHODS
from textviz.project.encoding import encode, keeping, notes_on
from textviz.project.project import Project
from textviz.wording import say

KEY = "encoder-choices"
WITH_VECTORS = ("semantic", "mentions", "codebook")
_METHOD_BEFORE = "encoder.method_before"  # the topic method that the sentence model has replaced


@dataclass(frozen=True)
class Request:
    encoder: str | bytes
    mirror: str | None
    sample: bool
    for_topics: bool  # whether the topics are to become semantic ones
    id: str = field(default_factory=new_id)  # the same name may since have come to mean other files


_requests: WeakKeyDictionary[Workspace, Request] = WeakKeyDictionary()  # so that they outlast a refresh


def encode_documents(
    loaded: Corpus, refinement: Refinement, known: SentenceVectors | None, request: Request
) -> SentenceVectors:
    return encode(loaded, refinement, known, request.encoder, request.mirror, request.sample)


def draw(*, for_topics: bool = True) -> None:
    """The button, and the choices behind it. The page must call `wait` too."""
    in_use = state.project().encoded
    icon, look = "neurology" if in_use is None else "check", "secondary" if for_topics else "tertiary"
    box = controls.menu("encoder.button", icon=icon, type=look, key=KEY, on_change="rerun")
    if box.open:
        with box, st.container(width=440):
            _choices(in_use, for_topics)


def _choices(in_use: SentenceVectors | None, for_topics: bool) -> None:
    def ask(encoder: str | bytes, *, sample: bool = True) -> None:
        mirror = st.session_state.get("encoder-mirror", "").strip() or None
        _requests[state.workspace()] = Request(encoder, mirror, sample, for_topics)
        st.session_state[KEY] = False

    show.text(say("encoder.about") if in_use is None else say("encoder.in_use", name=in_use.title))
    chosen = "" if in_use is None else in_use.name
    name = chosen if chosen in hub.MEGABYTES else hub.suitable(state.project().loaded.texts)
    is_here, title = hub.downloaded(name) is not None, name.rpartition("/")[2]
    if in_use is None or chosen != name or not in_use.can_encode:
        if is_here or not launch.for_class:
            label = say(
                "encoder.use" if is_here else "encoder.download", name=title, size=hub.MEGABYTES[name]
            )
            st.button(label, on_click=ask, args=(name,), type="primary" if in_use is None else "secondary")
            show.text(say("encoder.stays_here"), "caption")
        else:
            show.text(say("encoder.not_for_class"), "note")
    if in_use is not None:
        with st.container(horizontal=True):
            if in_use.predicted.any() and chosen == name and is_here and not launch.for_class:
                controls.button("encoder.read_all", lambda: ask(name, sample=False))
            controls.button("encoder.stop", _stop)
    with st.expander(say("encoder.other_sources")):
        if not launch.for_class:
            label, hint = say("encoder.mirror"), say("encoder.mirror_help")
            st.text_input(label, key="encoder-mirror", help=hint, persist_state="session")
            with (
                st.form("encoder-other", border=False),
                show.bar(),
            ):
                st.text_input(say("encoder.other"), key="encoder-name", help=say("encoder.other_help"))
                st.form_submit_button(
                    say("encoder.use_other"),
                    on_click=lambda: ask(st.session_state["encoder-name"].strip(' "')),
                )

        def use_file() -> None:
            if file := st.session_state["encoder-file"]:
                ask(file.getvalue())

        label, hint = say("encoder.file"), say("encoder.file_help")
        st.file_uploader(label, list(FILE_ENDINGS), key="encoder-file", help=hint, on_change=use_file)


def _stop() -> None:
    def without(project: Project) -> dict[str, Any]:
        earlier = project.view.get(_METHOD_BEFORE)
        was_switched = earlier in (AUTO, *METHODS) and project.topics.method == "semantic"
        return {"encoded": None, "topics": {"method": earlier} if was_switched else {}}

    state.edit(without)
    st.session_state[KEY] = False


def wait(*, for_topics: bool = True) -> None:
    """Shows the progress of what was asked for, with Cancel, and then what the user should know."""
    with st.container(key="encoder-notes"):
        if request := _requests.get(state.workspace()):
            _fulfil(request)
        project = state.project()
        if project.encoded is None:
            return
        # The topics score added documents by their words, and need not wait for their vectors.
        if jobs.corpus().batches.max() <= project.fitted_batches or not for_topics:
            state.workspace().complete(project, keeping(project, jobs.result("vectors")))
        show.notes(notes_on(state.project()))


def _fulfil(request: Request) -> None:
    """After Cancel or a failure the project is as it was, and the page goes on."""
    workspace, project = state.workspace(), state.project()
    given = project.loaded, project.refinement, project.encoded, request
    if call_key(encode_documents, *given) in st.session_state.get("cancelled", ()):
        _requests.pop(workspace, None)
        return show.text(say("encoder.cancelled"), "note")
    try:
        encoded = jobs.run(encode_documents, *given)
    except TextvizError as error:
        _requests.pop(workspace, None)
        return show.text(error, "problem")
    must_switch = request.for_topics and jobs.result("topics_in_use").method not in WITH_VECTORS
    if _requests.pop(workspace, None):  # or another tab was first
        if must_switch or project.encoded is None:
            state.set_option(_METHOD_BEFORE, project.topics.method if must_switch else None)
        state.change(encoded=encoded, topics={"method": "semantic"} if must_switch else {})
    st.rerun()
