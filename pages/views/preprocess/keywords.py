"""Keywords for each label and each document."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.words.keywords import METHODS, keywords, label_keywords
from textviz.ingest.corpus import Corpus
from textviz.wording import say

PER_PAGE = 100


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
        method = controls.segmented("preprocess.method", METHODS)
        n = controls.number("preprocess.n_keywords", 1, 50, 10, width=150)
    if scope == "labels":
        show.table(
            _listed(jobs.run(label_keywords, terms, method, n)),
            title,
            column_config={"keywords": st.column_config.TextColumn(width=900)},
        )
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        above, page = st.container(), controls.page_of(len(terms), PER_PAGE, "keywords")
        with above:
            table = jobs.run(keywords, terms, method, n, page)
            row = (
                show.table(
                    _by_id(terms.corpus, table),
                    title,
                    select=True,
                    whole=lambda: _by_id(terms.corpus, keywords(terms, method, n)),
                    height=320,
                )
                or 0
            )
    with right:
        reader.document(int(table["doc"].iloc[row]), table["keywords"].iloc[row], key="preprocess-keywords")
