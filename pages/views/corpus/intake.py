"""The ways in: dropped files, a folder, pasted text and the samples. What fails leaves the corpus as it was."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts import jobs, show, state
from pages.parts.visitors import VISITOR_BYTES
from textviz.commands.launch import launch
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.ingest.decode import ENCODINGS
from textviz.ingest.origin import ReadOptions
from textviz.ingest.read import FilesError, load
from textviz.ingest.samples import SAMPLES, sample
from textviz.text.settings import TextSettings
from textviz.wording import say

Upload = tuple[str, bytes]


def read_files(files: list[Upload | str], options: ReadOptions) -> Corpus:
    """A bare string is a path that the host gave to the launcher. A visitor's files come with their content."""
    sources = [Path(file) if isinstance(file, str) else file for file in files]
    return load(sources, options, VISITOR_BYTES if launch.for_class else None)


def _open_sample(name: str) -> None:
    st.session_state["intake"] += 1
    state.start(sample(name), text=TextSettings(**SAMPLES[name].text))


def _open(uploads: list[Upload], key: str) -> None:
    if any(name.lower().endswith(".textviz") for name, _ in uploads) and len(uploads) == 1:
        state.open_file(uploads[0][1])
        return
    options = ReadOptions.of(encoding=st.session_state.get(f"{key}-encoding"))
    try:
        corpus = jobs.run(read_files, uploads, options)  # type: ignore[arg-type]
    except FilesError as error:
        if options.encoding or error.report[0].skipped.key == "ingest.binary":  # type: ignore[union-attr]
            st.selectbox(
                say("corpus.encoding"), ENCODINGS, None, format_func=ENCODINGS.__getitem__,
                placeholder=say("app.choose"), key=f"{key}-encoding", width=260,
            )  # fmt: skip
        raise
    state.start(corpus)
    state.workspace().uploads = uploads


def _uploads(files: Any) -> list[Upload]:
    return [(file.name, file.getvalue()) for file in files]


def _other_ways(key: str) -> list[Upload]:
    with st.popover(say("corpus.folder"), icon=":material/folder:", type="tertiary", key=f"{key}-folder-box"):
        folder = st.file_uploader(
            say("corpus.folder_help"), accept_multiple_files="directory", key=f"{key}-folder"
        )
    with (
        st.popover(
            say("corpus.paste"), icon=":material/content_paste:", type="tertiary", key=f"{key}-paste-box"
        ),
        st.form(f"{key}-form", border=False, width=480),
    ):
        pasted = st.text_area(say("corpus.paste_help"), height=200, key=f"{key}-paste")
        st.form_submit_button(say("corpus.read_pasted"), type="primary")
    if pasted.strip():
        return [(say("corpus.pasted_name"), pasted.encode("utf-8-sig", "replace"))]
    return sorted(_uploads(folder), key=lambda upload: upload[0])


def draw() -> None:
    # New keys empty the widgets once what they held has been read.
    key = f"intake-{st.session_state.setdefault('intake', 0)}"
    wording = "".join(f'--{x}: "{say(f"corpus.{x}")}";' for x in ("drop", "formats", "browse"))
    style = Path(__file__).with_name("intake.css").read_text(encoding="utf-8")
    st.html(f"<style>.st-key-drop {{ {wording} }}{style}</style>")
    left, right = st.columns([6, 5], gap="medium")
    with left.container(key="drop"):
        dropped = st.file_uploader(
            say("corpus.drop"), accept_multiple_files=True, key=key, label_visibility="collapsed"
        )
    with right.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(say("corpus.samples"), width="content")
            for name in SAMPLES:
                origin = say(f"corpus.origin_{name}")
                st.button(say(f"corpus.sample_{name}"), on_click=_open_sample, args=(name,), help=origin)
        with st.container(horizontal=True):
            uploads = _other_ways(key)
    with (
        st.container(key="stage-intake") if not (uploads := _uploads(dropped) or uploads) else st.container()
    ):
        if not uploads:
            return
        try:
            _open(uploads, key)
        except TextvizError as error:
            show.text(f"{error}\n{say('corpus.unchanged')}", "problem")
            # The next drop is then read alone, not together with what failed.
            if not (isinstance(error, FilesError) and f"{key}-encoding" in st.session_state):
                st.session_state["intake"] += 1
            return
    st.session_state["intake"] += 1
    st.rerun()
