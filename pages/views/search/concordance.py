"""A word in context, with its collocates and its use over time."""

from html import escape

import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.search import Index
from textviz.analysis.search.concordance import ORDERS, Concordance, concordance, written_forms
from textviz.fingerprint import fingerprint
from textviz.plots.highlight import highlighted
from textviz.plots.search import use_figure
from textviz.wording import say

LINES = 14


def usual_keyword(index: Index) -> str:
    word = index.suggestion().split(" ")[0]
    return next(iter(written_forms(index, word)), word)


def draw(index: Index) -> None:
    with show.bar():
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
    with show.row():
        counted = uses.heading()
        show.text(say("search.uses_beside", uses=counted, word=partner[0]) if partner else counted, "caption")
        show.csv("concordance", uses.lines, say("search.download", n=len(uses)))
    if notes := uses.notes:
        show.text(" ".join(map(str, notes)), "caption")
    tagged = uses.in_boilerplate.any() or any(uses.within)
    lines = st.container(gap=None, key="lines")
    page = controls.page_of(len(uses), LINES, f"lines-{fingerprint(uses)}")
    for line, (row, before, keyword, after) in zip(page, uses.contexts(page.start, page.stop), strict=True):
        tag = say("search.tag_boilerplate") if uses.in_boilerplate[line] else ""
        if uses.within[line]:
            tag = say("search.tag_within", word=uses.within[line])
        with lines.container(horizontal=True, vertical_alignment="center", wrap=False):
            start, end = (f"<div><span>{highlighted(side)}</span></div>" for side in (before, after))
            small = f"<small>{escape(tag)}</small>" if tagged else ""
            st.html(f'<div class="tv-line">{start}<b>{escape(keyword)}</b>{end}{small}</div>')
            if controls.button("reader.open", type="tertiary", key=f"line-{line - page.start}"):
                reader.open_document(row, [f'"{keyword}"', *partner])
