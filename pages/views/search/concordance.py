"""A word in context, with its collocates and its use over time."""

from html import escape

import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.search import Index
from textviz.analysis.search.concordance import ORDERS, Concordance, concordance
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.plots.highlight import highlighted
from textviz.plots.search import use_figure
from textviz.wording import say

LINES, DOWNLOADED = 14, 20_000
_CELL = "white-space:nowrap;overflow:hidden;flex:1 1 0;display:flex"
_TIGHT = """<style>.st-key-lines button { min-height: 1.7rem; }
.st-key-lines [data-testid=stElementContainer]:has(.stHtml) { min-width: 0; }</style>"""


def draw(index: Index) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = controls.text("search.keyword", index.suggestion().split(" ")[0], width=380)
        order = controls.segmented("search.order", ORDERS, "right")
    uses = jobs.run(concordance, index, phrase, order)
    if not len(uses):
        return show.text(say("search.no_uses"), "note")
    left, right = st.columns([7, 3], gap="medium")
    with right:
        over_time, collocates = uses.over_time(), jobs.run(Concordance.collocates, uses)
        if len(over_time):
            show.figure(use_figure(over_time), say("search.use_over_time", word=phrase))
        show.text(say("search.collocates_hint"), "caption")
        title = say("search.collocates", word=phrase)
        picked = show.table(collocates, title, select=True, height=230 if len(over_time) else 420)
    with left:
        partner = [] if picked is None else [collocates.word[picked]]
        _lines(uses.beside(*partner) if partner else uses, partner)


def _lines(uses: Concordance, partner: list[str]) -> None:
    terms = uses.terms
    with st.container(horizontal=True, vertical_alignment="center"):
        counted = uses.heading()
        show.text(say("search.uses_beside", uses=counted, word=partner[0]) if partner else counted, "caption")
        label = say("search.download", n=min(len(uses), DOWNLOADED))
        show.download(label, "concordance.csv", lambda: csv_bytes(worded(uses.lines(DOWNLOADED))))
    st.html(_TIGHT)
    lines = st.container(gap=None, key="lines")
    page = controls.page_of(len(uses), LINES, f"lines-{fingerprint(uses)}")
    shown = jobs.run(Concordance.contexts, uses, page.start, page.stop)
    for line, (row, before, keyword, after) in enumerate(shown):
        with lines.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(
                '<div style="display:flex;gap:.4em;font-size:.93rem">'
                f'<div style="{_CELL};justify-content:flex-end">'
                f"<span>{highlighted(before)}</span></div><b>{escape(keyword)}</b>"
                f'<div style="{_CELL}"><span>{highlighted(after)}</span></div></div>'
            )
            if st.button(say("reader.open"), type="tertiary", key=f"line-{line}"):
                at = uses.places[page[line]]
                words = [terms.lexicon[i] for i in terms.token_ids[at : at + uses.length]]
                reader.open_document(row, words + partner)
