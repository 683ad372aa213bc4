"""The hits for a query under one ranking, or two side by side, each with the reason for its score."""

from html import escape

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.search import asking, feedback
from textviz.analysis.search import METHODS, Index, Ranking
from textviz.analysis.search.query import SPACES
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.plots.theme import ACCENT, MUTED
from textviz.wording import say

LISTED = 1000
PARTS_SHOWN = 5


def _name(method: str) -> str:
    return say(f"search.method_{method}")


def draw(index: Index) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        read = asking.query(index)
        first = controls.select("search.method", METHODS, field="search.method", width=215)
        second = controls.select("search.beside", ("none", *METHODS), names=_name, width=190)
        space = controls.select("search.expand", ("none", *SPACES), field="search.expand", width=140)
        chosen = asking.filters(index)
    query, among = read(), asking.among(index, chosen)
    if not query.weights:
        return show.notes(query.notes)
    marks = feedback.Marks(index.terms.corpus, query)
    if space != "none":
        query = asking.expanded(index, query, space)
    show.notes(query.notes)
    if marks.used:
        show.text(say("search.marks_used", good=len(marks.rows(True)), bad=len(marks.rows(False))), "note")
    if among is not None:
        show.text(say("search.filtered", kept=int(among.sum()), total=len(among)), "note")
    methods = [first] if second in ("none", first) else [first, second]
    model = jobs.model() if "topics" in methods else None
    options = {
        "relevant": marks.rows(True),
        "not_relevant": marks.rows(False),
        "among": among,
        "model": model,
    }
    rankings = [index.rank(query, method, **options) for method in methods]  # type: ignore[arg-type]
    for side, column in enumerate(st.columns(len(methods))):
        with column:
            other = (methods[1 - side], rankings[1 - side]) if len(methods) > 1 else None
            _hits(methods[side], rankings[side], other, marks)
    marks.bar()


def _hits(method: str, ranking: Ranking, other: tuple[str, Ranking] | None, marks: feedback.Marks) -> None:
    show.notes(note for note in ranking.notes if note not in ranking.query.notes)
    if not len(ranking.hits):
        return
    table, corpus = ranking.table(LISTED), ranking.postings.terms.corpus
    rows, holding = table.doc.to_numpy(), int(ranking.holds_a_word[ranking.hits].sum())
    key = f"hits-{method}-{fingerprint(rows)[:12]}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        found = say(
            "search.found" if other or holding == len(ranking.hits) else "search.found_more", n=holding
        )
        show.text(f"{_name(method)} · {found}" if other else found, "caption")
        label = say("search.download", n=len(rows))
        show.download(label, "search.csv", lambda: csv_bytes(worded(ranking.described(LISTED))))
    elsewhere = other[1].best(len(corpus)) if other else None

    def caption(place: int) -> str:
        pieces = [say("search.hit", rank=place + 1, score=table.score[place])]
        if other:
            there = np.flatnonzero(elsewhere == rows[place])
            pieces.append(say("search.there", rank=there[0] + 1) if len(there) else say("search.not_there"))
        return " · ".join(pieces)

    def footer(place: int) -> None:
        row = int(rows[place])
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(_why(ranking, row), width=620 if other else "stretch")
            marks.buttons(row, key)
            similar = {"icon": ":material/difference:", "on_click": asking.like, "args": (corpus.ids[row],)}
            st.button(say("search.like_this"), type="tertiary", key=f"{key}-like-{row}", **similar)  # type: ignore[arg-type]

    reader.documents(
        rows,
        ranking.query.wanted,
        key=key,
        passage_of=lambda place: ranking.passage(int(rows[place])),
        marked_of=lambda place: ranking.marked(int(rows[place]), 30),
        caption_of=caption,
        extra=footer,
    )


def _why(ranking: Ranking, row: int) -> str:
    """Each part of the score as a number beside a bar."""
    why = ranking.why(row)
    parts = [
        (x.word or say(f"search.part_{x.kind}"), x.part, bool(x.word)) for x in why[:PARTS_SHOWN].itertuples()
    ]
    if len(why) > PARTS_SHOWN:
        parts.append((say("search.part_rest", n=len(why) - PARTS_SHOWN), why.part[PARTS_SHOWN:].sum(), False))
    largest = max([1e-9, *(abs(part) for _, part, _ in parts)])
    pieces = [] if ranking.holds_a_word[row] else [f"<b>{escape(say('search.shares_no_word'))}</b>"]
    for name, part, is_word in parts:
        size = f"width:{2 + 30 * abs(part) / largest:.0f}px;background:{ACCENT if is_word else MUTED}"
        pieces.append(f'<span><i style="{size}"></i>{escape(name)} {part:.2f}</span>')
    return f'<div class="tv-legend" style="margin:0">{"".join(pieces)}</div>'
