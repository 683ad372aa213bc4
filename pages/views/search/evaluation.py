"""Each ranking's MAP, nDCG and precision on the user's queries and judgements."""

import pandas as pd
import streamlit as st

from pages.parts import jobs, show
from textviz.analysis.search import Index
from textviz.analysis.search.evaluation import evaluate, label_judgements, ranking_name, read_judgements
from textviz.export.tables import csv_bytes
from textviz.wording import say


def draw(index: Index) -> None:
    corpus = index.terms.corpus
    left, right = st.columns([2, 3], gap="large")
    with left:
        files = st.file_uploader(say("search.judgements"), accept_multiple_files=True)
        st.markdown(say("search.judgements_format"))
        query = index.suggestion()
        ids = [corpus.ids[row] for row in index.rank(query).best(20)]
        form = pd.DataFrame({"query": query, "doc_id": ids, "relevance": 0})
        show.download(say("search.judgements_form"), "judgements.csv", lambda: csv_bytes(form))
    with right, show.problems():
        if files:
            judged = jobs.run(read_judgements, corpus, [(file.name, file.getvalue()) for file in files])
        elif (by_labels := jobs.run(label_judgements, index)) is not None:
            judged = by_labels
            show.text(say("search.labels_as_queries", query=judged.queries[0]), "note")
        else:
            return show.text(say("search.needs_judgements"), "note")
        show.notes(judged.notes)
        table = jobs.run(evaluate, index, judged, model=jobs.model()).sort_values("map", ascending=False)
        show.text(say("search.evaluated", n=len(judged.queries)), "caption")
        bars = dict.fromkeys(table.columns[1:], show.bars(digits="%.3f"))
        named = table.assign(ranking=table.ranking.map(ranking_name))
        show.table(named, say("search.view_evaluation"), column_config=bars, height="content")
