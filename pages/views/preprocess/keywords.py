"""Keywords for each label and each document."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.words.keywords import METHODS, keywords
from textviz.ingest.corpus import Corpus
from textviz.wording import say


def _listed(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(keywords=[" · ".join(words) for words in table["keywords"]])


def _by_id(corpus: Corpus, table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"id": [corpus.ids[row] for row in table["doc"]], "keywords": _listed(table)["keywords"]}
    )


def draw() -> None:
    terms, title = jobs.terms(), say("preprocess.view_keywords")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scope = (
            controls.segmented("preprocess.scope", ("labels", "documents")) if terms.corpus.label_rows else ""
        )
        method = controls.segmented("preprocess.method", METHODS, field="keywords.method")
        n = controls.number("preprocess.n_keywords", field="keywords.n", width=150)
    if scope == "labels":
        show.table(
            _listed(jobs.result("label_keywords")),
            title,
            column_config={"keywords": st.column_config.TextColumn(width=900)},
        )
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        table = jobs.run(keywords, terms, method, n)
        row = show.table(jobs.run(_by_id, terms.corpus, table), title, select=True, height=320) or 0
    with right:
        reader.document(int(table["doc"].iloc[row]), table["keywords"].iloc[row], key="preprocess-keywords")
