"""What becomes of a file that is dropped on an open project, and the batches that were added."""

from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.parts.visitors import visitors
from pages.views.corpus import columns
from textviz.errors import TextvizError
from textviz.fingerprint import fingerprint
from textviz.ingest.batches import fitted_size
from textviz.ingest.corpus import Corpus
from textviz.ingest.matching import matched, read_like, unmatched_columns
from textviz.ingest.origin import ReadOptions
from textviz.launch import family_of
from textviz.project import growth
from textviz.project.project import Project
from textviz.wording import say

_MOST_MATCHED = 4  # columns that the user is asked about


class Dropped(NamedTuple):
    """Files that wait for the user's answer."""

    project_id: str
    uploads: list[columns.Upload]
    corpus: Corpus  # as they read on their own
    encoding: str | None


def receive(uploads: list[columns.Upload], corpus: Corpus, encoding: str | None) -> None:
    """Asks about the files, unless the open project is an unedited sample or began with these very files."""
    workspace = state.workspace()
    project, dropped = workspace.project, Dropped(workspace.id, uploads, corpus, encoding)
    is_only_a_sample = project.loaded.origin.sample and not project.edits
    if is_only_a_sample or workspace.id.startswith(family_of(Project(corpus))):
        _start(dropped)
    else:
        st.session_state["dropped"] = dropped


def is_asking() -> bool:
    return "dropped" in st.session_state


def _forget() -> None:
    st.session_state.pop("dropped", None)


def _start(dropped: Dropped) -> None:
    state.start(dropped.corpus)
    state.workspace().uploads = dropped.uploads
    _forget()


def _start_alike(dropped: Dropped, project: Project, new: Corpus, names: dict[str, str]) -> None:
    """Where the columns do not match, the other settings still carry over."""
    try:
        new = matched(project.loaded, new, names)[0]
    except TextvizError:
        new = dropped.corpus
    fresh = jobs.run(growth.with_settings_of, project, new)
    opened = state.show_project(visitors.afresh(state.autosave(), fresh, family_of(Project(dropped.corpus))))
    opened.uploads = dropped.uploads
    opened.save_soon()
    _forget()


def _read(dropped: Dropped, **options: object) -> Corpus:
    chosen = ReadOptions.of(**options | ({"encoding": dropped.encoding} if dropped.encoding else {}))
    return jobs.run(columns.read_files, dropped.uploads, chosen)


def _matches(loaded: Corpus, new: Corpus) -> dict[str, str]:
    """Lets the user say which column of `new` is each one that it seems to lack."""
    missing, extra = unmatched_columns(loaded, new)
    names, key = {}, f"match-{fingerprint((missing, extra))}"
    with show.row(gap="xsmall"):
        for place, wanted in enumerate(missing[:_MOST_MATCHED] if extra else []):
            pair = show.row(width="content", gap="xsmall", wrap=False)
            with pair.container(width="content"):
                show.text(say("batches.which_is", column=wanted))
            chosen = pair.selectbox(
                say("batches.its_column"),
                extra,
                None,
                key=f"{key}-{place}",
                placeholder=say("corpus.none"),
                label_visibility="collapsed",
                width=190,
            )
            if chosen:
                names[chosen] = wanted
    return names


def _preview(project: Project, new: Corpus, names: dict[str, str]) -> Project | None:
    """The project with the `new` documents, and what the user should know before choosing that."""
    try:
        later = jobs.run(Project.add, project, new, columns=names)
    except TextvizError as error:
        show.text(error, "note")
        return None
    show.notes(growth.batch_notes(later))
    return later


def _answer(name: str, **kwargs: Any) -> bool:
    with st.container(gap="xxsmall"):
        pressed = controls.button(f"batches.{name}", width="stretch", **kwargs)
        show.text(say(f"batches.{name}_about"), "caption")
    return pressed


def question() -> None:
    dropped, project = st.session_state.get("dropped"), state.project()
    if not dropped or dropped.project_id != state.workspace().id:
        return _forget()
    with st.container(border=True, key="question", gap="xsmall"):
        with show.row():
            show.text(say("batches.question", name=dropped.corpus.name, count=len(dropped.corpus)), "heading")
            controls.button("app.cancel", _forget, icon="close", type="tertiary")
        new = dropped.corpus
        with show.problems():
            new = read_like(project.loaded, partial(_read, dropped))
        names = _matches(project.loaded, new)
        later = _preview(project, new, names)
        with st.container(horizontal=True):
            add = _answer("add", type="primary", disabled=later is None)
            alike, afresh = _answer("alike"), _answer("afresh")
    if add and later:
        state.workspace().advance(project, later)
        state.set_option("tabs.answer", "news")
        show.announce("batches.added")
        _forget()
    elif alike:
        _start_alike(dropped, project, new, names)
    elif afresh:
        _start(dropped)
    else:
        return None
    st.rerun()


def standing() -> bool:
    """Says which documents the topics come from, and offers to fit them on all. False if they are."""
    project = state.project()
    if not project.loaded.origin.batches:
        return False
    corpus = jobs.corpus()
    size = fitted_size(corpus, project.fitted_batches)
    if size == len(corpus):
        return False
    with show.row(gap="xsmall", wrap=False):
        show.text(say("batches.standing", fitted=size, scored=len(corpus) - size), "caption")
        refit = partial(state.edit, lambda now: {"fitted_batches": int(now.loaded.batches.max())})
        controls.button("batches.refit", refit, icon="refresh", type="tertiary")
    return True
