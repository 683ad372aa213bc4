"""Marks of relevance on the hits of one query. They change the ranking only when the user asks for that."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts import controls, state
from textviz.analysis.search.query import Query
from textviz.ingest.corpus import Corpus
from textviz.project.project import Feedback, Project
from textviz.wording import say


class Marks:
    """The project keeps them by document id, so they outlast a reload and a filter."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._ids = corpus.ids
        words = [*(query.typed or list(query.weights)[:20]), *(f'"{phrase}"' for phrase in query.phrases)]
        self._query = " ".join(words) if query.source is None else f"#{corpus.ids[query.source]}"
        kept = self._kept(state.project())
        wanted = {doc_id for doc_id, _ in kept.given + kept.used}
        rows = {doc_id: row for row, doc_id in enumerate(corpus.ids) if doc_id in wanted} if wanted else {}
        # By row: whether it is relevant.
        self.given, self.used = (
            {rows[x]: y for x, y in marks if x in rows} for marks in (kept.given, kept.used)
        )

    def _kept(self, project: Project) -> Feedback:
        return next((x for x in project.marks if x.query == self._query), Feedback(self._query))

    def _change(self, changed: Callable[[Feedback], Feedback]) -> None:
        def choices(project: Project) -> dict[str, Any]:
            new, others = changed(self._kept(project)), [x for x in project.marks if x.query != self._query]
            return {"marks": [*others, new] if new.given or new.used else others}

        state.edit(choices)

    def rows(self, relevant: bool) -> list[int]:
        return [row for row, verdict in self.used.items() if verdict == relevant]

    def toggle(self, row: int, relevant: bool) -> None:
        def toggled(old: Feedback) -> Feedback:
            given = dict(old.given)
            if given.pop(self._ids[row], None) != relevant:
                given[self._ids[row]] = relevant
            return replace(old, given=tuple(given.items()))

        self._change(toggled)

    def use(self) -> None:
        self._change(lambda old: replace(old, used=old.given))

    def clear(self) -> None:
        self._change(lambda old: Feedback(old.query))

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
        with st.container(horizontal=True, key="marks-bar", width="content"):
            good = sum(self.given.values())
            label = say("search.rank_again", good=good, bad=len(self.given) - good)
            if self.given != self.used:
                st.button(label, type="primary", on_click=self.use)
            controls.button("search.clear_marks", self.clear)
