"""The visitor's open project, and the ways in which pages change it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts.gate import VISITOR_COOKIE
from pages.parts.visitors import VISITOR_BYTES, visitors
from pages.parts.workspace import Workspace, new_id
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.launch import family_of, launch
from textviz.models.topic_model import TopicModel
from textviz.project.autosave import Autosave
from textviz.project.file import MAX_UNPACKED, open_project
from textviz.project.project import Project
from textviz.wording import say


def autosave() -> Autosave:
    return visitors.autosave(st.context.cookies[VISITOR_COOKIE] if launch.for_class else None)


def tab() -> str:
    return st.session_state.setdefault("tab", new_id())


def show_project(opened: Workspace) -> Workspace:
    st.session_state["project"] = opened.id, visitors.deletions[opened.autosave, opened.id]
    opened.view(tab(), like=st.query_params.get("tab", ""))
    return opened


def _arrive() -> Workspace:
    """The address names the project and the tab, so that a refresh returns to both."""
    found, wanted = None, st.query_params.get("project", "")
    try:
        found = visitors.named(autosave(), wanted)
        if wanted and not found and not launch.for_class:  # a class shares its links, but not its projects
            raise TextvizError("app.not_found")
    except TextvizError as error:
        st.toast(str(error), duration="infinite")
    return show_project(found or visitors.arrive(autosave()))


def _leave() -> None:
    del st.session_state["project"]
    st.query_params.pop("project", None)


def _open_another() -> None:
    _leave()
    st.rerun()  # the whole page: a dialog that stayed open would now act on the other project


def workspace() -> Workspace:
    """The tab's project. If that is gone the run ends here, so that no click reaches another project."""
    if "project" not in st.session_state:
        return _arrive()
    (project_id, deletions), own = st.session_state["project"], autosave()
    try:
        if deletions == visitors.deletions[own, project_id] and (found := visitors.find(own, project_id)):
            return found
        st.warning(say("app.deleted"))
    except TextvizError as error:
        st.warning(str(error))
    st.button(say("app.open_another"), on_click=_open_another, type="primary", key="open-another")
    st.stop()


def _trial() -> dict[str, dict[str, Any]] | None:
    """The settings that this tab is trying out, by their group; None unless the page is on trial."""
    if not st.session_state.get("on_trial"):
        return None
    return st.session_state.setdefault(f"trial-{workspace().id}", {})


def begin_trial() -> None:
    """For the rest of this run, and the click that follows it, `adjust` leaves the real project as it is."""
    st.session_state["on_trial"] = True


def end_trial() -> None:
    st.session_state["on_trial"] = False


def project() -> Project:
    trial = _trial()
    return workspace().project.change(**trial) if trial else workspace().project


def _resume(begun: Project) -> None:
    show_project(visitors.resume(autosave(), begun, family_of(begun))).save_soon()


def start(corpus: Corpus) -> None:
    """Returns to the latest work on `corpus`, or begins it. The project before stays saved."""
    _resume(Project(corpus))


def start_afresh() -> None:
    """A new project on the files that led back to this one, which stays among the recent projects."""
    earlier = workspace()
    if begin := earlier.afresh:
        earlier.afresh, fresh = None, show_project(begin())
        fresh.uploads = earlier.uploads
        fresh.save_soon()


def launch_again() -> None:
    """A new project on what the launcher was given."""
    assert launch.project
    show_project(visitors.afresh(autosave(), launch.project, launch.family)).save_soon()


def open_sample(name: str) -> None:
    show_project(visitors.sample(autosave(), name))


def open_file(file_name: str, content: bytes) -> None:
    """Returns to the latest work on a .textviz file, or begins it. It keeps its name, or takes the file's."""
    opened = open_project(content, limit=VISITOR_BYTES if launch.for_class else MAX_UNPACKED)
    _resume(replace(opened, name=opened.name or file_name))


def reopen(project_id: str) -> None:
    if found := visitors.find(autosave(), project_id):
        show_project(found)


def delete(project_id: str) -> None:
    shown = workspace().id
    visitors.delete(autosave(), project_id)
    if project_id == shown:
        _leave()


def edit(operation: Callable[[Project], dict[str, Any]]) -> None:
    """Changes the fields that `operation` returns, as one step of Undo.

    It is given the project as it is now. Another tab may have changed that since this one was drawn.
    """
    workspace().change(operation)


@contextmanager
def refusable() -> Iterator[None]:
    """For a widget's callback, which cannot draw. `show.refusal` then says why it had no effect."""
    try:
        yield
    except TextvizError as error:
        st.session_state["refusal"] = error.note


def change(**fields: Any) -> None:
    """Sets fields of the project outright. A value that is made from the old one needs `edit`."""
    edit(lambda _: fields)


def adjust(settings: str, **fields: Any) -> None:
    """Replaces fields of one of the project's settings, such as "text" or "lsi"."""
    if (trial := _trial()) is None:
        edit(lambda _: {settings: fields})
    else:
        trial.setdefault(settings, {}).update(fields)


def option(key: str, default: Any = None) -> Any:
    return workspace().view(tab()).get(key, default)


def set_option(key: str, value: Any) -> None:
    """Keeps a JSON value with this tab's view. What shapes a result belongs in the project's settings."""
    workspace().look(tab(), key, value)


def unique(prefix: str) -> str:
    """A widget key that no other has in this run of the page."""
    counts = st.session_state.setdefault("key_counts", {})
    counts[prefix] = counts.get(prefix, 0) + 1
    return f"{prefix}-{counts[prefix]}"


def chosen_topics(key: str, model: TopicModel) -> list[int]:
    """The shown topics that the option `key` holds. It holds their ids, as an edit may change numbers."""
    ids = option(key)
    numbers = (model.number_of(x) for x in ids) if isinstance(ids, list) else ()
    return list(dict.fromkeys(k for k in numbers if k is not None and not model.topics[k].hidden))


def choose_topics(key: str, model: TopicModel, *topics: int) -> None:
    set_option(key, [model.topics[topic].id for topic in topics])
