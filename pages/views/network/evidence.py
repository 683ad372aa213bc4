"""What the user has picked in a network or its table, and the sentences behind it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import jobs, reader, show, words
from textviz.analysis.network.sentences import occurrences, sentence
from textviz.fingerprint import fingerprint
from textviz.wording import say

_FORMATS = {"pmi": "%.2f", "strength": "%.2f", "association": "%.0f"}
_FORMATS |= dict.fromkeys(("degree", "betweenness", "closeness"), "%.3f")
_PROBABILITY = "%.6f"


@dataclass
class Pick:
    """The one or two words last picked."""

    name: str
    words: tuple[str, ...] = ()
    word: str | None = None  # the last single word, which outlasts picks of pairs
    origin: str = ""  # which of several networks or tables the pick was made in
    turn: int = 0  # a new one clears the tables' own selections

    def set(self, picked: tuple[str, ...], origin: str = "") -> None:
        """A pick from outside the tables."""
        self.words, self.origin, self.turn = picked, origin, self.turn + 1
        if len(picked) < 2:
            self.word = picked[0] if picked else None

    def table(self, rows: pd.DataFrame, title: str, height: int, origin: str = "") -> None:
        """A table of words or pairs, in which a click or the arrow keys pick one."""

        def choose(row: int) -> None:
            self.words, self.origin = tuple(rows.filter(regex="^word").iloc[row]), origin

        formats = {x: _FORMATS.get(x, _PROBABILITY) for x in rows.select_dtypes("floating")}
        looks: dict[str, Any] = {"height": height, "row_height": 28, "placeholder": "–"}
        show.table(rows, title, select=choose, formats=formats, key=f"{self.name}-{self.turn}", **looks)


def pick_in(*subject: object) -> Pick:
    """The pick is forgotten when `subject`, what is being drawn, changes."""
    if st.session_state.setdefault("network-pick", Pick("")).name != fingerprint(subject):
        st.session_state["network-pick"] = Pick(fingerprint(subject))
    return st.session_state["network-pick"]


def strongest(edges: pd.DataFrame) -> tuple[str, ...]:
    return (edges["word_a"].iloc[0], edges["word_b"].iloc[0]) if len(edges) else ()


def sentences(picked: tuple[str, ...], window: int, rows: np.ndarray | None, height: int) -> None:
    """The passages in which `picked` occur, in the documents `rows` or in all."""
    if not picked:
        show.text(say("network.no_pairs"), "note")
        return
    terms = jobs.terms()
    found = jobs.run(occurrences, terms, picked, window=window, rows=rows)
    docs = found["doc"].to_numpy()
    with st.container(gap="xsmall", key="network-sentences"):
        with show.row(wrap=False):
            count = int(found["count"].sum())
            show.text(
                say("network.behind", words=" – ".join(picked), count=count, documents=len(docs)), "heading"
            )
            if len(picked) == 1:
                words.editor(picked[0])
        key = f"network-{fingerprint((picked, docs))[:8]}"
        with st.container(height=height, border=False, key=f"{key}-list"):
            reader.documents(
                docs,
                picked,
                key=key,
                passage_of=lambda place: sentence(terms, int(docs[place]), picked, window=window),
            )
