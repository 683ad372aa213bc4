"""One document as written, beside any step of its preprocessing."""

from html import escape

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show
from textviz.analysis.passages import citation, excerpt
from textviz.analysis.words.frequency import token_table, weight_table
from textviz.ingest.split import pieces
from textviz.plots.words import chips
from textviz.text.chinese import part_of_speech
from textviz.wording import say

STEPS = ("paragraph", "sentence", "words", "tags", "stops", "result", "weights")
SHOWN_TOKENS = 2000


def worded_tag(tag: str) -> str:
    """jieba's code for a part of speech, with its name."""
    return tag and f"{tag} {say(f'preprocess.class_{part_of_speech(tag)}')}"


def _chips(step: str, tokens: pd.DataFrame) -> None:
    if step != "words":
        tokens = tokens[tokens["reason"] == "kept" if step == "result" else tokens["reason"] != "symbol"]
    tokens = tokens[tokens["written"].str.strip() != ""]
    captions, struck = [""] * len(tokens), [False] * len(tokens)
    if step == "tags":
        captions = list(map(worded_tag, tokens["pos_tag"]))
    elif step == "stops":
        struck = list(tokens["reason"] != "kept")
        captions = [say(f"preprocess.reason_{x}") if x != "kept" else "" for x in tokens["reason"]]
    shown = chips(tokens["word" if step == "result" else "written"], captions, struck)
    st.html(f'<div class="tv-chips" tabindex="0">{shown}</div>')
    if not len(tokens):
        show.text(say("reader.empty"), "note")


def draw() -> None:
    terms = jobs.terms()
    before, after = st.columns([2, 3], gap="medium")
    with before, show.row():
        st.markdown(say("preprocess.row"), width="content")
        row = controls.number("preprocess.row", 1, len(terms), 1, width=150, label_visibility="collapsed") - 1
        show.text(citation(terms.corpus, row), "caption")
    text, tokens = terms.corpus.texts[row], jobs.run(token_table, terms, row, SHOWN_TOKENS)
    end = int(tokens["end"].max()) if len(tokens) == SHOWN_TOKENS else len(text)
    with before:
        kept = tokens[tokens["reason"] == "kept"]
        marks = [(a, b, -1) for a, b in zip(kept["start"], kept["end"], strict=True)]
        reader.passage(excerpt(text, marks, 0, end), whole=True)
        if end < len(text):
            show.text(say("preprocess.opening_only", tokens=SHOWN_TOKENS), "caption")
    with after:
        steps = [step for step in STEPS if step != "tags" or any(tokens["pos_tag"])]
        step = controls.segmented("preprocess.step", steps, "words", label_visibility="collapsed")
        if step in ("paragraph", "sentence"):
            items = "".join(f"<li>{escape(piece)}</li>" for piece in pieces(text[:end], step))
            st.html(f'<ol class="tv-pieces" tabindex="0">{items}</ol>')
        elif step == "weights":
            show.table(jobs.run(weight_table, terms, row), say("preprocess.step_weights"), height=380)
        else:
            _chips(step, tokens)
