"""What stands beside the map: one word, document or query with its neighbours, or a set of documents."""

import numpy as np
import streamlit as st

from pages.parts import controls, reader, show, state
from textviz.analysis.maps.clusters import members
from textviz.analysis.maps.neighbours import Focus, nearest_documents, nearest_words
from textviz.analysis.words.keywords import distinctive_words
from textviz.fingerprint import fingerprint
from textviz.models.space import DocumentSpace
from textviz.wording import say


def focus(space: DocumentSpace, found: Focus) -> None:
    words, near = nearest_words(space, found), nearest_documents(space, found, 30)
    key = f"near-{fingerprint(found)}"
    if found.row is None and found.column is None:
        show.text(say("map.query", query=found.name[:80]), "heading")
    else:
        own, neighbours = st.tabs(
            [say("map.itself" if found.column is None else "map.in_context"), say("map.nearest")]
        )
        with own:
            if found.row is None:
                reader.word(found.name, key="map-word", per_page=2)
            else:
                reader.document(found.row, key="map-document")
    with st.container() if found.row is None and found.column is None else neighbours:
        show.scored(words["word"], words["similarity"], say("map.nearest_words"))
        reader.documents(
            near.doc.to_numpy(),
            list(words.word),
            key=key,
            caption_of=lambda i: f"{near.similarity[i]:.2f}",
            per_page=2,
        )


def chosen(space: DocumentSpace, rows: np.ndarray, *, per_page: int = 2) -> None:
    """Some documents, their distinctive words, and the buttons that make them a label or a sub-corpus."""
    if not len(rows):
        return show.text(say("map.none_chosen"), "note")
    corpus, words = space.terms.corpus, distinctive_words(space.terms, rows, 12)
    key = f"chosen-{fingerprint(rows)}"

    def ids() -> tuple[str, ...]:
        return tuple(corpus.ids[row] for row in rows)

    def add_label() -> None:
        if name := st.session_state[f"{key}-name"].strip():
            state.edit(
                lambda now: {"refinement": {"added_labels": (*now.refinement.added_labels, (name, ids()))}}
            )
            st.toast(say("map.labelled", n=len(rows)))
        else:
            st.toast(say("map.needs_name"))

    def keep() -> None:
        state.adjust("refinement", only_ids=ids())
        st.toast(say("map.kept", n=len(rows)))

    with show.row():
        show.text(say("map.chosen", n=len(rows)), "heading")
        show.csv("documents", lambda: corpus.listing(rows))
    show.text(say("map.distinctive", words=" · ".join(words)))
    with show.row():
        st.text_input(
            say("map.label_name"), " ".join(words[:2]), key=f"{key}-name", label_visibility="collapsed"
        )
        controls.button("map.make_label", add_label)
        controls.button("map.keep_only", keep)
    reader.documents(members(space, rows), words, key=key, per_page=per_page)
