"""The document-word matrix under each weighting, and the downloads."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show
from textviz.analysis.words.frequency import small_matrix
from textviz.export.matrices import matrix_zip, tokens_csv
from textviz.wording import say

WEIGHTINGS = ("count", "binary", "tfidf", "log-entropy")  # in the order in which a class meets them
ROW_HEIGHT, ROWS = 28, 13  # what a projector has room for


def grid(table: pd.DataFrame, title: str) -> None:
    """A matrix as textbooks print it, narrow and with blanks for zeros. The first column names the rows."""
    names, cells = table.columns[0], table.columns[1:]
    config = {names: st.column_config.TextColumn(pinned=True)}
    for name in cells:
        digits = "%.2f" if table[name].dtype.kind == "f" else "%d"
        config[name] = st.column_config.NumberColumn(
            format=digits, width=min(max(54, 20 + 8 * len(name)), 120)
        )
    shown = table.copy()
    shown[cells] = table[cells].astype(float).mask(table[cells] == 0).round(2) + 0.0  # or -0.00 would show
    show.table(
        shown,
        title,
        whole=lambda: table,
        column_config=config,
        placeholder="",
        row_height=ROW_HEIGHT,
        height=38 + ROW_HEIGHT * ROWS,
        width="content",
    )


def draw() -> None:
    terms = jobs.terms()
    with show.row():
        weighting = controls.segmented("preprocess.weighting", WEIGHTINGS, label_visibility="collapsed")
        show.download(
            say("preprocess.download_matrix"), f"matrix_{weighting}.zip", lambda: matrix_zip(terms, weighting)
        )
        show.download(say("preprocess.download_tokens"), "tokens.csv", lambda: tokens_csv(terms))
    table = jobs.run(small_matrix, terms, weighting)
    if table.shape != (terms.n_words, len(terms) + 1):
        sizes = {"documents": table.shape[1] - 1, "words": len(table), "all_words": terms.n_words}
        filled = terms.counts.nnz / len(terms) / terms.n_words
        show.text(
            say("preprocess.matrix_corner", **sizes, all_documents=len(terms), filled=filled), "caption"
        )
    grid(table, say("preprocess.view_matrix"))
