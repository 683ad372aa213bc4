"""The scores, and the confusion matrix beside the documents of one of its cells."""

import json

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.classify import choices, why
from textviz.analysis.classify.evaluation import Classification
from textviz.analysis.classify.labeller import NONE, Labeller
from textviz.analysis.passages import Passage, best_passage
from textviz.exhibits.confusion import Confusion
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.models.settings import page_notes
from textviz.plots.classify import label_name
from textviz.text.terms import Terms
from textviz.wording import say

LISTED_CELLS = 600  # the fullest; the figure reaches the others


def draw(terms: Terms) -> None:
    with choices.row():
        choices.draw(terms.corpus)
    result = jobs.result("classification")
    if not result.cells:
        show.text(say("classify.no_test_labels"), "note")
        return
    with st.container(gap=None):
        show.text(say("classify.scores", micro=result.micro_f1, macro=result.macro_f1), "heading")
        method = (
            choices.kind_name(result.labeller.features.kind),
            choices.classifier_name(result.labeller.classifier),
        )
        baseline = say("classify.baseline", f1=result.baseline)
        show.text(f"{' + '.join(method)} · {choices.statement(result)} {baseline}", "caption")
    show.notes(page_notes(result.notes))
    _confusion(result)
    show.text(say("classify.by_label"), "heading")
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.3f", color="blue")
    show.table(result.by_label, say("classify.by_label"), column_config={"f1": bar})
    with show.actions():
        for key, table in (("tested", result.predictions), ("cells", lambda: result.confusion)):
            name = say(f"classify.download_{key}")
            show.download(name, f"{name}.csv", lambda table=table: csv_bytes(worded(table())))  # type: ignore[misc]


def _confusion(result: Classification) -> None:
    confusion = result.confusion
    keys = [json.dumps(pair) for pair in zip(confusion["given"], confusion["predicted"], strict=True)]
    sides = confusion[["given", "predicted"]]
    wrong = sides["given"] != sides["predicted"]
    interest = wrong * (1 + (sides != NONE).all(axis=1))  # one label taken for another comes first
    offered = (confusion.index < LISTED_CELLS) | (pd.Series(keys) == state.option("classify.cell"))
    listed = confusion.loc[interest[offered].sort_values(ascending=False, kind="stable").index]
    names = {
        keys[place]: say("classify.cell_name", given=label_name(given), predicted=label_name(predicted), n=n)
        for place, given, predicted, n in listed.itertuples()
    }
    left, right = st.columns([11, 9], gap="medium")
    with right:
        cell = controls.select("classify.cell", names, names=names.__getitem__)
        _documents(result, *json.loads(cell))
    name = fingerprint((cell, keys[:LISTED_CELLS], len(keys)))

    def open_cell() -> None:
        for point in st.session_state[f"figure-{name}"].selection.points:
            if point.get("customdata", [-1])[0] >= 0:
                state.set_option("classify.cell", keys[point["customdata"][0]])

    with left:
        shown = Confusion.showing(result)
        show.figure(shown.figure(), say("classify.confusion"), select=name, on_select=open_cell)
        show.text(" ".join(map(str, shown.notes)), "caption")


def _documents(result: Classification, given: str, predicted: str) -> None:
    labeller, rows = result.labeller, result.cells[given, predicted]
    terms = labeller.features.terms
    # A missed label is explained where nothing was predicted in its place, unless it was never learned.
    about = next((x for x in (predicted, given) if x in labeller.names), None)

    def effects(place: int) -> pd.DataFrame:
        return jobs.run(Labeller.explain, labeller, terms.corpus.texts[rows[place]], about)

    def passage(place: int) -> Passage:
        return best_passage(terms, rows[place], why.strongest(effects(place)), width=170)

    reader.documents(
        rows,
        key=f"cell-{fingerprint((given, predicted, rows[:50], len(rows)))}",
        passage_of=passage,
        extra=lambda place: why.line(effects(place), about or "", labeller.names),
        per_page=3,
    )
