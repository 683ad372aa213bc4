"""Features and classifiers side by side."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show
from pages.views.classify import choices
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.analysis.classify.evaluation import Classification, comparison_table, each_result
from textviz.analysis.classify.features import QUICK, SENTENCES, kinds_with
from textviz.arrays import sample
from textviz.export.tables import worded
from textviz.text.terms import Terms
from textviz.wording import say

SAMPLED = 20_000


def _sampled(terms: Terms) -> Terms:
    """This view fits a dozen models, so a large corpus is sampled unless the user asks for all of it."""
    if len(terms) <= 1.5 * SAMPLED:
        return terms
    with show.row():
        if controls.toggle("classify.all_documents"):
            return terms
        show.text(say("classify.sampled", n=SAMPLED, total=len(terms)), "note")
    return jobs.run(Terms.take, terms, sample(np.arange(len(terms)), SAMPLED))


def _named(table: pd.DataFrame) -> pd.DataFrame:
    kinds, names = table["features"].map(choices.kind_name), table["classifier"].map(choices.classifier_name)
    return table.assign(features=kinds, classifier=names)


def draw(terms: Terms) -> None:
    with show.bar():
        offered = kinds_with(jobs.result("vectors"))
        kinds = controls.several("classify.kinds", offered, [SENTENCES, *QUICK], names=choices.kind_name)
        names = controls.several(
            "classify.classifiers", CLASSIFIERS, ("svm", "bayes", "knn"), names=choices.classifier_name
        )
        choices.draw(terms.corpus, of_one=False)
    terms = _sampled(terms)
    if not kinds or not names:
        show.text(say("classify.choose_some"), "note")
        return

    def so_far(results: list[Classification]) -> None:
        st.dataframe(
            worded(_named(comparison_table(results)).drop(columns="split").round(3)), hide_index=True
        )

    used = choices.in_use()
    options = {x: getattr(used, x) for x in ("test", "share", "learn_none", "n_topics", "n_dims", "seed")}
    results = jobs.watch(so_far, each_result, terms, kinds, names, vectors=jobs.result("vectors"), **options)
    show.text(choices.statement(*results), "caption")
    show.notes(results[0].notes)
    # The split stands above the table, and goes with each row of its download.
    config = {"micro_f1": show.bars(digits="%.3f", color="blue"), "split": None}
    table, title = _named(comparison_table(results)), say("classify.view_compare")
    show.table(table, title, formats={"seconds": "%.2f"}, column_config=config, height="content")
