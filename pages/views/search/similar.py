"""The list of near duplicates."""

from pages.parts import controls, jobs, reader, show
from textviz.analysis.search import Index
from textviz.analysis.search.duplicates import copies_table
from textviz.wording import say


def draw(index: Index) -> None:
    controls.slider("search.overlap", field="search.overlap", step=0.05, width=360)
    pairs = jobs.result("near_duplicates")
    if pairs.empty:
        return show.text(say("search.no_copies"), "note")
    show.text(say("search.copies", n=len(pairs)), "caption")
    table = jobs.run(copies_table, index.terms, pairs)
    picked = show.table(table, say("search.overlap"), select=True, quotes=True, height=250) or 0
    rows = [int(pairs.doc[picked]), int(pairs.original[picked])]
    words = [set(index.terms.all_counts[row].indices) for row in rows]
    reader.documents(rows, [index.terms.lexicon[i] for i in words[0] ^ words[1]], key="copies")
