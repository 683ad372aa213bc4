"""Keywords for each label and each document."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.words.keywords import METHODS, keywords
from textviz.text.terms import Terms
from textviz.wording import say

_BETWEEN = " · "


def _listed(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(keywords=[_BETWEEN.join(words) for words in table["keywords"]])


def document_keywords(terms: Terms, method: str, n: int) -> pd.DataFrame:
    """One job, so that a click need not fingerprint the table again."""
    return pd.DataFrame({"id": terms.corpus.ids, "keywords": _listed(keywords(terms, method, n))["keywords"]})


def draw() -> None:
    terms, title = jobs.terms(), say("preprocess.view_keywords")
    with show.bar():
        scope = (
            controls.segmented("preprocess.scope", ("labels", "documents")) if terms.corpus.label_rows else ""
        )
        method = controls.segmented("preprocess.method", METHODS, field="keywords.method")
        n = controls.number("preprocess.n_keywords", field="keywords.n", width=150)
    if scope == "labels":
        show.table(_listed(jobs.result("label_keywords")), title, widths={"keywords": 900})
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        table = jobs.run(document_keywords, terms, method, n)
        row = show.table(table, title, select=True, height=320) or 0
    with right:
        reader.document(row, table["keywords"].iloc[row].split(_BETWEEN), key="preprocess-keywords")
