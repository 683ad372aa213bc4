"""The line that shows which columns are in use and changes them, and the choice of an encoding."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts import jobs, show, state
from pages.parts.visitors import VISITOR_BYTES
from textviz.fingerprint import fingerprint
from textviz.ingest.assemble import choose_columns
from textviz.ingest.corpus import Corpus
from textviz.ingest.decode import previews
from textviz.ingest.files import Source
from textviz.ingest.origin import SEVERAL, Layout, ReadOptions, column_title
from textviz.ingest.read import content_of, load
from textviz.launch import launch
from textviz.wording import say

Upload = tuple[str, bytes]
_WIDTHS = {"text": 260, "labels": 190, "date": 150, "source": 150}


def read_files(files: Sequence[Source], options: ReadOptions) -> Corpus:
    return load(files, options, VISITOR_BYTES if launch.for_class else None)


def use(new: Corpus) -> None:
    """Puts `new`, which is the loaded corpus read another way, in its place."""
    project = state.project()
    state.change(loaded=new, refinement=project.refinement.carried(project.loaded, new))
    st.rerun()


def choose(**choices: Any) -> None:
    """Takes other columns, as `choose_columns` does."""
    use(jobs.run(choose_columns, state.project().loaded, **choices))


def uploads() -> list[Source]:
    """The project's files, or none if they are no longer to be had."""
    if state.project().loaded.origin.batches:  # reading the first files again would lose the added ones
        return []
    files = state.workspace().uploads or []
    return files if all(file.exists() for file in files if isinstance(file, Path)) else []


def encoding_choice(files: Sequence[Source], name: str, key: str) -> str | None:
    """Shows how the file `name` among `files` reads in each encoding, and returns the one that is clicked."""
    table = previews(content_of(files, name))
    show.text(say("corpus.choose_encoding", name=name), "caption")
    headings = {x: say(f"columns.{x}") for x in table}
    event = st.dataframe(
        table.rename(columns=headings),
        hide_index=True,
        height=180,
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
        column_config={headings["preview"]: st.column_config.Column(width="large")},
    )
    return next((table.index[row] for row, _ in event.selection.cells), None)


def _choices(use: str, layout: Layout) -> dict[tuple[str, ...], str]:
    """A survey's open questions come first, each alone and then all together."""
    if use != "text":
        return {(): say("corpus.none")} | {(name,): column_title(name) for name in layout.columns}
    choices: dict[tuple[str, ...], str] = {(name,): column_title(name) for name in layout.questions}
    if len(layout.questions) > 1:
        choices[layout.questions] = say("corpus.all_questions", count=len(layout.questions))
    return choices | {(name,): column_title(name) for name in layout.columns}


def draw() -> None:
    loaded = state.project().loaded
    layouts = loaded.origin.layouts
    if not layouts or layouts[0].columns == ("text", "title", "date"):  # one text file has nothing to choose
        return
    layout, changed = layouts[0], {}
    key = f"use-{state.workspace().id}-{fingerprint((layouts, state.project().refinement))}"
    with show.row(gap="xsmall", key="columns-in-use"):
        for name, width in _WIDTHS.items():
            used = getattr(layout, name)
            now = used if name in SEVERAL else tuple(filter(None, [used]))
            choices = _choices(name, layout)
            choices.setdefault(now, " + ".join(map(column_title, now)))
            label = say(f"corpus.{name}_from")
            st.markdown(
                label, width="content", help=say("corpus.source_from_help") if name == "source" else None
            )
            chosen = st.selectbox(
                label,
                choices,
                list(choices).index(now),
                format_func=choices.__getitem__,
                key=f"{key}-{name}",
                label_visibility="collapsed",
                width=width,
            )
            if chosen != now:
                changed[name] = chosen if name in SEVERAL else "".join(chosen)
        if len(layouts) > 1:
            show.text(say("corpus.other_layouts"), "caption")
        elif layout.name:
            show.text(say("corpus.known_layout", name=layout.name), "caption")
    if changed:
        with show.problems():
            choose(**changed)
