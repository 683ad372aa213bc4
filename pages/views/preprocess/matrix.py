"""The document-word matrix under each weighting, and the downloads."""

import streamlit as st

from pages.parts import controls, jobs, show
from textviz.analysis.words.steps import small_matrix
from textviz.store.word_exports import matrix_zip, tokens_csv
from textviz.wording import say

WEIGHTINGS = ("count", "binary", "tfidf", "log-entropy")  # in the order in which a class meets them


def draw() -> None:
    terms = jobs.terms()
    with st.container(horizontal=True, vertical_alignment="center"):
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
    pinned = {"word": st.column_config.TextColumn(pinned=True)}
    show.table(table, say("preprocess.view_matrix"), column_config=pinned, row_height=28)
