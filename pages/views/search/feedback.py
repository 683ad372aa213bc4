"""Marks of relevance on the hits of one query. They change the ranking only when the user asks for that."""

from dataclasses import dataclass, field

import streamlit as st

from textviz.analysis.search import Index
from textviz.analysis.search.query import Query
from textviz.fingerprint import fingerprint
from textviz.wording import say

_FLOATING = "<style>.st-key-marks-bar { position: fixed; bottom: 1.2rem; left: 40%; z-index: 99; }</style>"


@dataclass
class Marks:
    given: dict[int, bool] = field(default_factory=dict)  # by row: whether it is relevant
    used: dict[int, bool] = field(default_factory=dict)

    def rows(self, relevant: bool) -> list[int]:
        return [row for row, verdict in self.used.items() if verdict == relevant]

    def toggle(self, row: int, relevant: bool) -> None:
        if self.given.pop(row, None) != relevant:
            self.given[row] = relevant

    def use(self) -> None:
        self.used = dict(self.given)

    def clear(self) -> None:
        self.given, self.used = {}, {}

    def buttons(self, row: int, key: str) -> None:
        for relevant, name, icon in ((True, "relevant", "thumb_up"), (False, "not_relevant", "thumb_down")):
            marked, label = self.given.get(row) == relevant, say(f"search.{name}")
            st.button(
                f":blue[**{label}**]" if marked else label,
                icon=f":material/{'check_circle' if marked else icon}:",
                type="tertiary",  # another type would be another button, and lose the keyboard's focus
                key=f"{key}-{name}-{row}",
                on_click=self.toggle,
                args=(row, relevant),
            )

    def bar(self) -> None:
        """It floats, so that it is in view however far down the marks are, and moves no hit aside."""
        if not (self.given or self.used):
            return
        st.html(_FLOATING)
        with st.container(horizontal=True, key="marks-bar", width="content"):
            good = sum(self.given.values())
            label = say("search.rank_again", good=good, bad=len(self.given) - good)
            if self.given != self.used:
                st.button(label, type="primary", on_click=self.use)
            st.button(say("search.clear_marks"), on_click=self.clear)


def marks(index: Index, query: Query) -> Marks:
    name = fingerprint((index.terms.corpus, query))
    return st.session_state.setdefault("search-marks", {}).setdefault(name, Marks())
