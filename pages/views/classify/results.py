"""The scores, and the confusion matrix beside the documents of one of its cells."""

import pandas as pd
import streamlit as st

from pages.parts import jobs, reader, show
from pages.views.classify import choices, why
from pages.views.topics import exhibit
from textviz.analysis.classify.evaluation import Classification
from textviz.analysis.classify.labeller import NONE, Labeller
from textviz.analysis.passages import Passage, best_passage
from textviz.fingerprint import fingerprint
from textviz.models.settings import page_notes
from textviz.plots.classify import label_name
from textviz.text.terms import Terms
from textviz.wording import say


def draw(terms: Terms) -> None:
    with show.bar():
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
    config = {"f1": show.bars(digits="%.3f", color="blue")}
    show.table(result.by_label, say("classify.by_label"), column_config=config)
    with show.actions():
        show.csv(say("classify.download_tested"), result.predictions, say("classify.download_tested"))


def _confusion(result: Classification) -> None:
    made = exhibit.made("confusion")
    sides = made.table[["given", "predicted"]]
    # One label taken for another comes first.
    interest = (sides["given"] != sides["predicted"]) * (1 + (sides != NONE).all(axis=1))
    listed = made.table.loc[interest.sort_values(ascending=False, kind="stable").index]
    names = {
        point: say("classify.cell_name", given=label_name(given), predicted=label_name(predicted), n=n)
        for point, given, predicted, n in listed.itertuples()
    }
    exhibit.draw(made, lambda point: _documents(result, *sides.loc[point]), names)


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
