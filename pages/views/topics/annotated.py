"""The button that gives back the user's own table, with topics or labels."""

from pathlib import PurePath

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.corpus.columns import uploads
from textviz.export.annotate import Found, annotated_bytes, what_is_lost
from textviz.export.passages import passages_bytes
from textviz.ingest.corpus import Corpus
from textviz.ingest.files import Source
from textviz.models.topic_model import TopicModel
from textviz.wording import say, speaking, spoken

QUICK_ROWS, QUICK_CHARACTERS = 4000, 1_500_000  # more can take a second, so it gets progress and Cancel
MOST_ROWS = 100_000  # a workbook of more would take most of a minute, so they come as CSV


def own_table(
    found: Found, loaded: Corpus, form: str, documents: Corpus | None, files: list[Source], language: str
) -> bytes:
    with speaking(language):
        return annotated_bytes(found, loaded, form, documents, files)


def all_passages(model: TopicModel, form: str, language: str) -> bytes:
    with speaking(language):
        return passages_bytes(model, form)


def offer(name: str, found: Found, documents: Corpus | None = None) -> None:
    """`name` is "topics" or "labels". The file is made on the click."""
    loaded = state.project().loaded
    source = loaded if documents is None else documents
    form = "xlsx" if len(source) <= MOST_ROWS else "csv"
    label, about = say(f"annotate.{name}"), say("annotate.help")
    file_name = f"{PurePath(source.name).stem or 'textviz'}-{name}.{form}"
    files = uploads() if documents is None else []
    about = about if files else f"{about} {what_is_lost(source)}"
    wanted = (found, loaded, form, documents, files, spoken())
    if len(source) <= QUICK_ROWS and source.lengths.sum() <= QUICK_CHARACTERS:
        show.download(label, file_name, lambda: own_table(*wanted), type="secondary", help=about)
        return
    key = state.unique("own-table")
    menu = st.popover(label, icon=":material/download:", help=about, key=key, on_change="rerun")
    if menu.open:
        with menu, show.problems():
            show.finished_file(file_name, jobs.run(own_table, *wanted), f"{key}-ready")


def button() -> None:
    model, key = jobs.model(), state.unique("passages")
    offer("topics", model)
    about = say("annotate.passages_help")
    menu = controls.menu("annotate.passages", icon="format_quote", help=about, key=key, on_change="rerun")
    if menu.open:
        with menu, show.problems():
            usual = "docx" if model.sizes.sum() <= QUICK_ROWS else "xlsx"
            form = controls.segmented("annotate.form", ("docx", "xlsx"), usual)
            name = f"{PurePath(model.terms.corpus.name).stem or 'textviz'}-passages.{form}"
            show.finished_file(name, jobs.run(all_passages, model, form, spoken()), f"{key}-ready")
