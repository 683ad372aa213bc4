"""The hits for a query under one ranking, each with the reason for its score."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.search import asking, feedback
from pages.views.topics.codebook import save_search
from textviz.analysis.search import Index, Ranking
from textviz.analysis.search.query import SPACES
from textviz.fingerprint import fingerprint
from textviz.plots.theme import ACCENT, MUTED
from textviz.wording import say

PARTS_SHOWN = 5
BEST = ("blend", "bm25", "lsi")  # the others lose to these, and are tried on the Learn page


def draw(index: Index, methods: Sequence[str] = BEST) -> None:
    with show.bar():
        read = asking.query(index)
        offered = dict.fromkeys([*methods, state.project().search.method])
        method = controls.select("search.method", offered, field="search.method", width=215)
        space = controls.select("search.expand", ("none", *SPACES), field="search.expand", width=140)
        chosen = asking.filters(index)
    query, among = read(), asking.among(index, chosen)
    if query.is_empty:
        return show.notes(query.notes)
    marks = feedback.Marks(index.terms.corpus, query)
    if space != "none" and query.weights:
        query = asking.expanded(index, query, space)
    good, bad, model = marks.rows(True), marks.rows(False), jobs.model() if method == "topics" else None
    ranking = index.rank(query, method, relevant=good, not_relevant=bad, among=among, model=model)
    show.notes(ranking.notes)
    if marks.used:
        show.text(say("search.marks_used", good=len(good), bad=len(bad)), "note")
    if among is not None:
        show.text(say("search.filtered", kept=int(among.sum()), total=len(among)), "note")
    if len(ranking.hits):
        _hits(method, ranking, marks, can_save=methods is BEST)  # Learn changes nothing
    marks.bar()


def _hits(method: str, ranking: Ranking, marks: feedback.Marks, can_save: bool) -> None:
    corpus, with_word = ranking.postings.terms.corpus, ranking.by_words()
    by_meaning = len(ranking.hits) - len(with_word.hits)
    with show.row():
        counted = st.container()
        # The default finds most documents a little alike, so those with no word are listed only on request.
        # With a sentence model they are often among the best.
        is_optional = method == "blend" and by_meaning and len(with_word.hits)
        if is_optional and not controls.toggle("search.related", ranking.query.point is not None):
            ranking, by_meaning = with_word, 0
        table = ranking.table(None)
        show.csv("search", lambda: ranking.described(None), say("search.download", n=len(table)))
        if can_save:
            save_search(ranking.query)
    with counted:
        found = say("search.found_more" if by_meaning else "search.found", n=len(table), others=by_meaning)
        if method == "blend" and by_meaning and ranking.query.point is not None:
            found = say("encoder.ranked", n=len(with_word.hits))
        show.text(found, "caption")
    rows = table.doc.to_numpy()
    key = f"hits-{method}-{fingerprint(rows)[:12]}"

    def footer(place: int) -> None:
        row = int(rows[place])
        with show.row(gap="xsmall"):
            st.html(_why(ranking, row))
            marks.buttons(row, key)
            like = partial(asking.like, corpus.ids[row])
            controls.button("search.like_this", like, icon="difference", type="tertiary", key=f"like-{row}")

    reader.documents(
        rows,
        ranking.query.wanted,
        key=key,
        passage_of=lambda place: ranking.passage(int(rows[place])),
        marked_of=lambda place: ranking.marked(int(rows[place]), 30),
        caption_of=lambda place: say("search.hit", rank=place + 1, score=table.score[place]),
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
