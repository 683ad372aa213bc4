"""Labels the unlabelled documents, a new file or pasted text."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.classify import choices, why
from pages.views.topics import annotated
from textviz.analysis.classify.labeller import Labeller, in_learned_column
from textviz.analysis.passages import excerpt
from textviz.ingest.corpus import Corpus
from textviz.ingest.read import read_uploads
from textviz.plots.classify import effect_figure, label_name
from textviz.text.terms import Terms
from textviz.wording import say

LONG_LIST = 1000


def draw(terms: Terms) -> None:
    corpus = terms.corpus
    unlabelled = not all(corpus.labels) and not choices.in_use().learn_none
    with show.bar():
        sources = ["unlabelled", "paste", "file"] if unlabelled else ["paste", "file"]
        source = controls.segmented("classify.source", sources)
        choices.draw(corpus, tests=False)
    left, right = st.columns([11, 9], gap="medium")
    with left:
        new = {"paste": _pasted, "file": _uploaded}.get(source, lambda: corpus)()
        if new is None:
            return
        labeller = jobs.result("labeller")
        if new is corpus:
            table = jobs.run(Labeller.label_unlabelled, labeller)
        else:
            table = jobs.run(Labeller.label, labeller, new)
        picked = _table(table, labeller)
        annotated.offer("labels", labeller, None if new is corpus else new)
    with right:
        _reasons(labeller, picked)


def _pasted() -> Corpus | None:
    text = controls.text("classify.pasted", area=True, height=130, placeholder=say("classify.pasted_hint"))
    with show.bar():
        asked = controls.button("classify.go", type="primary")  # a click leaves the box, which sends its text
        pieces = text.splitlines() if controls.toggle("classify.by_line") else [text]
    texts = [piece for piece in pieces if piece.strip()]
    if asked and not texts:
        show.text(say("topics.no_text"), "problem")
    return Corpus.from_texts(texts) if texts else None


def _uploaded() -> Corpus | None:
    files = st.file_uploader(say("classify.file"), accept_multiple_files=True)
    if not files:
        return None
    column = controls.text("classify.column", placeholder=say("classify.column_hint"), width=choices.WIDTH)
    uploads = [(file.name, file.getvalue()) for file in files]
    corpus = jobs.run(read_uploads, uploads, text=column.strip() or None)
    if not column.strip():
        corpus = jobs.run(in_learned_column, jobs.corpus(), corpus)
    show.notes(corpus.notes)
    return corpus


def _table(table: pd.DataFrame, labeller: Labeller) -> pd.Series:
    """Shows the predictions, and returns the one picked. A long list has the least certain first."""
    show.text(labeller.summary()[0], "caption")
    if n_blank := int(table["margin"].isna().sum()):
        show.text(say("classify.blank", n=n_blank), "note")
    if len(table) > LONG_LIST:
        table = table.sort_values("margin", kind="stable")
        show.text(say("classify.least_certain"), "caption")
    shown = table[["id", "predicted", "margin", "text"]]
    place = show.table(shown, say("classify.labelled"), select=True, quotes=True, to_save=False)
    return table.iloc[place or 0]


def _reasons(labeller: Labeller, picked: pd.Series) -> None:
    text = picked["text"]
    show.text(f"#{picked['id']} → {label_name(picked['predicted'])}", "heading")
    marks = []
    if not pd.isna(picked["margin"]):
        names = [say("classify.about_best"), *map(label_name, labeller.names)]
        place = controls.select("classify.about", range(len(names)), names=names.__getitem__)
        label = [None, *labeller.names][place]
        effects = jobs.run(Labeller.explain, labeller, text, label)
        show.figure(effect_figure(effects), say("classify.about"))
        words = why.strongest(effects, 8)
        spans = labeller.features.terms.analyse(text[: reader.PAGE_CHARACTERS])
        marks = [(span.start, span.end, -1) for span in spans if span.word in words]
    reader.passage(excerpt(text, marks, 0, reader.PAGE_CHARACTERS), whole=True)
