"""The hits for a query under one ranking, or two side by side, each with the reason for its score."""

from html import escape

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.search import asking, feedback
from pages.views.topics.codebook import save_search
from textviz.analysis.search import METHODS, Index, Ranking
from textviz.analysis.search.query import SPACES
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.plots.theme import ACCENT, MUTED
from textviz.wording import say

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
    if query.is_empty:
        return show.notes(query.notes)
    marks = feedback.Marks(index.terms.corpus, query)
    if space != "none" and query.weights:
        query = asking.expanded(index, query, space)
    said = st.container()
    if marks.used:
        show.text(say("search.marks_used", good=len(marks.rows(True)), bad=len(marks.rows(False))), "note")
    if among is not None:
        show.text(say("search.filtered", kept=int(among.sum()), total=len(among)), "note")
    methods = [first] if second in ("none", first) else [first, second]
    model = jobs.model() if "topics" in methods else None
    good, bad = marks.rows(True), marks.rows(False)
    rankings = [
        index.rank(
            query, x, relevant=good, not_relevant=bad, among=among, model=model if x == "topics" else None
        )
        for x in methods
    ]
    shared = [x for x in rankings[0].notes if x in rankings[-1].notes]
    with said:
        show.notes(shared)
    for side, column in enumerate(st.columns(len(methods))):
        with column:
            other = rankings[1 - side] if len(methods) > 1 else None
            show.notes(note for note in rankings[side].notes if note not in shared)
            _hits(methods[side], rankings[side], other, marks)
    marks.bar()


def _hits(method: str, ranking: Ranking, other: Ranking | None, marks: feedback.Marks) -> None:
    if not len(ranking.hits):
        return
    corpus, with_word = ranking.postings.terms.corpus, ranking.by_words()
    by_meaning = len(ranking.hits) - len(with_word.hits)
    with st.container(horizontal=True, vertical_alignment="center"):
        counted = st.container()
        # The default finds most documents a little alike, so those with no word are listed only on request.
        # With a sentence model they are often among the best.
        is_optional = method == "blend" and by_meaning and len(with_word.hits)
        if is_optional and not controls.toggle("search.related", ranking.query.point is not None):
            ranking, by_meaning = with_word, 0
        table = ranking.table(None)
        label = say("search.download", n=len(table))
        show.download(label, "search.csv", lambda: csv_bytes(worded(ranking.described(None))))
        if not other:
            save_search(ranking.query)
    with counted:
        found = say("search.found_more" if by_meaning else "search.found", n=len(table), others=by_meaning)
        if method == "blend" and by_meaning and ranking.query.point is not None:
            found = say("encoder.ranked", n=len(with_word.hits))
        show.text(f"{_name(method)} · {found}" if other else found, "caption")
    rows, elsewhere = table.doc.to_numpy(), other.best() if other else None
    key = f"hits-{method}-{fingerprint(rows)[:12]}"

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
