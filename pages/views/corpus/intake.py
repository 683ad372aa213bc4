"""The ways in: files, a folder, pasted text and the samples. A failure leaves the corpus as it was."""

from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.corpus import batches, columns
from pages.views.corpus.columns import Upload
from textviz.errors import TextvizError
from textviz.ingest.files import natural
from textviz.ingest.origin import ReadOptions
from textviz.ingest.read import FilesError
from textviz.ingest.samples import SAMPLES
from textviz.wording import say


def _reset(refused: tuple[TextvizError, list[Upload]] | None = None) -> None:
    """New keys empty the widgets, so that the next drop is not read together with the last."""
    st.session_state["intake"] += 1
    st.session_state["refused"] = refused


def _open_sample(name: str) -> None:
    _reset()
    state.open_sample(name)


def _undecoded(error: TextvizError) -> list[str]:
    """The files that were refused for their encoding."""
    report = error.report if isinstance(error, FilesError) else ()
    causes = ("ingest.binary", "ingest.unknown_encoding")
    return [file.name for file in report if file.skipped and file.skipped.key in causes]


def _open(uploads: list[Upload], encoding: str | None = None) -> None:
    try:
        if len(uploads) == 1 and uploads[0][0].lower().endswith(".textviz"):
            state.open_file(*uploads[0])
        else:
            corpus = jobs.run(columns.read_files, uploads, ReadOptions.of(encoding=encoding))
            batches.receive(uploads, corpus, encoding)
    except TextvizError as error:
        _reset((error.with_traceback(None), uploads if encoding or _undecoded(error) else []))
    else:
        _reset()
    st.rerun()


def _refusal(error: TextvizError, uploads: list[Upload], key: str) -> None:
    with show.row():
        show.text(f"{error}\n{say('corpus.unchanged')}", "problem")
        controls.button("corpus.dismiss", _reset, icon="close", type="tertiary")
    if uploads:
        name = next(iter(_undecoded(error)), uploads[0][0])
        if encoding := columns.encoding_choice(uploads, name, f"{key}-encoding"):
            _open(uploads, encoding)


def _uploads(files: Any) -> list[Upload]:
    """Browsers hand files over in no fixed order."""
    return [(x.name, x.getvalue()) for x in sorted(files, key=lambda file: natural(file.name))]


def _other_ways(key: str) -> list[Upload]:
    with controls.menu("corpus.folder", icon="folder", type="tertiary", key=f"{key}-folder-box"):
        folder = st.file_uploader(
            say("corpus.folder_help"), accept_multiple_files="directory", key=f"{key}-folder"
        )
    with (
        controls.menu("corpus.paste", icon="content_paste", type="tertiary", key=f"{key}-paste-box"),
        st.form(f"{key}-form", border=False, width=480),
    ):
        pasted = st.text_area(say("corpus.paste_help"), height=200, key=f"{key}-paste")
        st.form_submit_button(say("corpus.read_pasted"), type="primary")
    if pasted.strip():
        return [(say("corpus.pasted_name"), pasted.encode("utf-8-sig", "replace"))]
    return _uploads(folder)


def draw() -> None:
    key = f"intake-{st.session_state.setdefault('intake', 0)}"
    left, right = st.columns([6, 5], gap="medium")
    with left.container(key="drop"):
        dropped = st.file_uploader(
            say("corpus.drop"), accept_multiple_files=True, key=key, label_visibility="collapsed"
        )
    with right.container(gap="xsmall"):
        with show.row(gap="xsmall"):
            st.markdown(say("corpus.samples"), width="content")
            for name in SAMPLES:
                origin = say(f"corpus.origin_{name}")
                controls.button(f"corpus.sample_{name}", _open_sample, name, help=origin)
        with st.container(horizontal=True):
            others = _other_ways(key)
    with st.container(key="stage-intake"):
        if uploads := _uploads(dropped) or others:
            _open(uploads)
        elif refused := st.session_state.get("refused"):
            _refusal(refused[0], refused[1], key)
        batches.question()
