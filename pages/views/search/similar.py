"""A heat map of the similarity of chosen documents, and the list of near duplicates."""

import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.search import Index
from textviz.analysis.search.duplicates import copies_table
from textviz.analysis.search.engine import similarities
from textviz.analysis.search.query import row_of
from textviz.plots.search import similarity_figure
from textviz.wording import say


def draw(index: Index) -> None:
    for column, half in zip(st.columns(2, gap="large"), (_heat_map, _duplicates), strict=True):
        with column, show.problems():
            half(index)


def _heat_map(index: Index) -> None:
    corpus = index.terms.corpus
    usual = [
        *index.rank(index.suggestion()).best(4),
        *range(0, len(corpus), len(corpus) // 4 + 1 if len(corpus) > 12 else 1),
    ]
    ids = list(dict.fromkeys(corpus.ids[row] for row in usual))
    with st.container(horizontal=True, vertical_alignment="top"):
        offered = dict.fromkeys([*ids, *state.option("search.compared", [])])
        typed = controls.several("search.compared", offered, ids, accept_new_options=True, wrap=True)
        by = controls.segmented("search.by", ("words", "meaning"))
    rows = list(dict.fromkeys(row_of(corpus, doc_id) for doc_id in typed))
    if not rows:
        return show.text(say("search.compared_help"), "note")
    chart = similarity_figure(similarities(index, rows, by))
    show.figure(chart, say("search.view_similar"))
    with st.expander(say("search.these_documents")):
        reader.documents(rows, key="compared")


def _duplicates(index: Index) -> None:
    controls.slider("search.overlap", field="search.overlap", step=0.05)
    pairs = jobs.result("near_duplicates")
    if pairs.empty:
        return show.text(say("search.no_copies"), "note")
    show.text(say("search.copies", n=len(pairs)), "caption")
    table = jobs.run(copies_table, index.terms, pairs)
    picked = show.table(table, say("search.overlap"), select=True, quotes=True, height=250) or 0
    rows = [int(pairs.doc[picked]), int(pairs.original[picked])]
    words = [set(index.terms.all_counts[row].indices) for row in rows]
    reader.documents(rows, [index.terms.lexicon[i] for i in words[0] ^ words[1]], key="copies")
