"""The controls that make a query: its words, file or document, its expansion and its filters."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, state
from textviz.analysis.search import Index
from textviz.analysis.search.filters import allowed
from textviz.analysis.search.query import Query, near_words, plsa_directions, row_of
from textviz.errors import TextvizError
from textviz.fingerprint import fingerprint
from textviz.ingest.read import read_uploads
from textviz.wording import say


def like(doc_id: str) -> None:
    state.set_option("search.source", "document")
    state.set_option("search.document", doc_id)


def read_query(index: Index, asked: str | tuple[str, bytes], has_model: bool) -> Query:
    """`has_model` is for the cache: a query is read anew once the sentence model has been set up."""
    return index.query(asked if isinstance(asked, str) else "\n".join(read_uploads([asked]).texts))


def query(index: Index) -> Callable[[], Query]:
    """Draws the controls now and reads them later, so that a wrong entry does not hide those beside it."""
    source = controls.select("search.source", ("words", "document", "file"), width=135)
    if source == "document":
        doc_id = controls.text("search.document", index.terms.corpus.ids[0])
        return lambda: index.query(row_of(index.terms.corpus, doc_id))
    has_model = index.vectors is not None and index.vectors.can_encode
    if source == "words":
        text = controls.text("search.query", index.suggestion(), icon=":material/search:")
        return lambda: jobs.run(read_query, index, text, has_model)
    file = st.file_uploader(say("search.file"), help=say("search.file_help"))

    def read() -> Query:
        if file is None:
            raise TextvizError("search.no_file")
        return jobs.run(read_query, index, (file.name, file.getvalue()), has_model)

    return read


def expanded(index: Index, asked: Query, space: str) -> Query:
    """The query with its near words. They are a multiselect's chips, which unlike pills are not Markdown."""
    directions = index.space.word_directions if space == "lsi" else jobs.run(plsa_directions, index.terms)
    usual, more = (near_words(index.postings, asked, directions, n) for n in (6, 20))
    kept = controls.multiselect(
        say("search.added_words"),
        list(dict.fromkeys(usual + more)),
        usual,
        key=f"near-{fingerprint((usual, more))}",
        placeholder=say("app.choose" if more else "search.no_near_words"),
        label_visibility="collapsed",
        wrap=True,
    )
    return asked.adding(kept)


def filters(index: Index) -> dict[str, Any]:
    """The filters that are set, as the keywords of `allowed`."""
    corpus, chosen = index.terms.corpus, dict[str, Any]()
    with controls.menu("search.filters", icon="filter_list", key="search-filters"):
        chosen["where"] = controls.text(
            "search.where", placeholder=say("search.where_example"), width=420
        ).strip()
        if corpus.label_rows:
            chosen["labels"] = controls.several("search.labels", corpus.label_rows)
        if len(dates := corpus.dates[~np.isnat(corpus.dates)]):
            with st.container(horizontal=True):
                for name, edge in (("since", dates.min()), ("until", dates.max())):
                    chosen[name] = controls.text(f"search.{name}", placeholder=str(edge)).strip()
        if controls.toggle("search.by_topic"):
            chosen["topics"] = controls.topics("search.topics", jobs.model())
    return {name: value for name, value in chosen.items() if value}


def filter_rows(index: Index, **chosen: Any) -> np.ndarray:
    return allowed(index.postings, **chosen)


def among(index: Index, chosen: dict[str, Any]) -> np.ndarray | None:
    model = jobs.model() if "topics" in chosen else None
    return jobs.run(filter_rows, index, model=model, **chosen) if chosen else None
