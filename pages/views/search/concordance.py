"""A word in context, with its collocates and its use over time."""

from html import escape

import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.search import Index
from textviz.analysis.search.concordance import ORDERS, Concordance, concordance, written_forms
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.plots.highlight import highlighted
from textviz.plots.search import use_figure
from textviz.wording import say

LINES = 14
_CELL = "white-space:nowrap;overflow:hidden;flex:1 1 0;display:flex"
_TAG = "width:9em;white-space:nowrap;overflow:hidden;text-overflow:ellipsis;opacity:.7;align-self:center"
_TIGHT = """<style>.st-key-lines button { min-height: 1.7rem; }
.st-key-lines [data-testid=stElementContainer]:has(.stHtml) { min-width: 0; }</style>"""


def usual_keyword(index: Index) -> str:
    word = index.suggestion().split(" ")[0]
    return next(iter(written_forms(index, word)), word)


def draw(index: Index) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = controls.text("search.keyword", jobs.run(usual_keyword, index), width=380)
        order = controls.segmented("search.order", ORDERS, "right")
        forms = controls.toggle("search.forms")
    uses = jobs.run(concordance, index, phrase, order, forms=forms)
    if not len(uses):
        return show.notes([say("search.no_uses"), *uses.notes])
    left, right = st.columns([7, 3], gap="medium")
    with right:
        over_time, collocates = uses.over_time(), jobs.run(Concordance.collocates, uses, None)
        if len(over_time):
            show.figure(use_figure(over_time), say("search.use_over_time", word=phrase))
        show.text(say("search.collocates_hint"), "caption")
        title = say("search.collocates", word=phrase)
        picked = show.table(collocates, title, select=True, height=230 if len(over_time) else 420)
    with left:
        partner = [] if picked is None else [collocates.word[picked]]
        _lines(uses.beside(*partner) if partner else uses, partner)


def _lines(uses: Concordance, partner: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        counted = uses.heading()
        show.text(say("search.uses_beside", uses=counted, word=partner[0]) if partner else counted, "caption")
        label = say("search.download", n=len(uses))
        show.download(label, "concordance.csv", lambda: csv_bytes(worded(uses.lines())))
    if notes := uses.notes:
        show.text(" ".join(map(str, notes)), "caption")
    st.html(_TIGHT)
    tagged = uses.in_boilerplate.any() or any(uses.within)
    lines = st.container(gap=None, key="lines")
    page = controls.page_of(len(uses), LINES, f"lines-{fingerprint(uses)}")
    for line, (row, before, keyword, after) in zip(page, uses.contexts(page.start, page.stop), strict=True):
        tag = say("search.tag_boilerplate") if uses.in_boilerplate[line] else ""
        if uses.within[line]:
            tag = say("search.tag_within", word=uses.within[line])
        with lines.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(
                '<div style="display:flex;gap:.4em;font-size:.93rem">'
                f'<div style="{_CELL};justify-content:flex-end">'
                f"<span>{highlighted(before)}</span></div><b>{escape(keyword)}</b>"
                f'<div style="{_CELL}"><span>{highlighted(after)}</span></div>'
                + (f'<small style="{_TAG}">{escape(tag)}</small></div>' if tagged else "</div>")
            )
            if st.button(say("reader.open"), type="tertiary", key=f"line-{line - page.start}"):
                reader.open_document(row, [f'"{keyword}"', *partner])
