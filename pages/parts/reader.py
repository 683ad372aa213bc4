"""The one document reader, and the lists of passages that lead to it."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from html import escape

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state, words
from textviz.analysis.passages import Passage, best_passage, citation, excerpt, topic_marks, word_marks
from textviz.analysis.topics.mentions import mention_marks
from textviz.ingest.places import neighbours, question_before
from textviz.models.topic_model import TopicModel
from textviz.plots.highlight import highlighted
from textviz.plots.theme import colour
from textviz.wording import say

PAGE_CHARACTERS = 20_000
_IN_VIEW = 600  # characters


def passage(found: Passage, *, whole: bool = False, numbered: bool = False) -> None:
    style = "tv-passage tv-whole" if whole else "tv-passage"
    st.html(
        f'<div class="{style}" tabindex="{0 if whole else -1}">{highlighted(found, numbered=numbered)}</div>'
    )


def _context(near: list[tuple[str, str]], length: int = 600) -> None:
    """The turns or paragraphs round a passage, each as its speaker and its text."""
    for speaker, text in near:
        opening = escape(text[:length]) + ("…" if len(text) > length else "")
        st.html(f'<div class="tv-context">{f"<b>{escape(speaker)}</b> " if speaker else ""}{opening}</div>')


def _legend(entries: dict[int, str]) -> str:
    items = (f'<span><i style="background:{colour(k)}"></i>{escape(x)}</span>' for k, x in entries.items())
    return f'<div class="tv-legend">{"".join(items)}</div>'


def mixture(model: TopicModel, weights: np.ndarray) -> None:
    """A text's topics: those that it mentions, or else its mixture as a bar."""
    if model.is_of_mentions:
        st.html(_legend({k: model.titles[k] for k in model.shown if weights[k]}))
        return
    topics = [k for k in np.argsort(-weights)[:6] if weights[k] >= 0.03]
    titles = [say("topics.hidden", topic=x) if k in model.hidden else x for k, x in enumerate(model.titles)]
    bar = "".join(f'<i style="width:{weights[k]:.1%};background:{colour(k)}"></i>' for k in topics)
    legend = _legend({k: f"{titles[k]} {weights[k]:.0%}" for k in topics})
    st.html(f'<div class="tv-mixture">{bar}</div>{legend}')


def _scroll_to(mark: str, row: int) -> None:
    """`row` makes each document's script another, so that the browser runs it."""
    find = f'[...document.querySelectorAll(".tv-whole")].at(-1)?.querySelector("{mark}")'
    show.script(f'/* {row} */ {find}?.scrollIntoView({{block: "nearest"}})')


def document(
    row: int,
    marked: Collection[str] = (),
    *,
    key: str = "reader",
    model: TopicModel | None = None,
    topic: int = -1,
) -> None:
    """A whole document as written, with `marked` highlighted, or its mentions or words in their colours.

    The topics are those of `model`, or else the project's. It opens where `topic` is first marked.
    """
    corpus = jobs.corpus()
    text, title = corpus.texts[row], citation(corpus, row)
    with show.row():
        show.text(title, "caption")
        at_hand = model or (None if marked else state.project().results.get("model"))
        has_mentions = bool(at_hand and at_hand.is_of_mentions)
        by_topic = st.toggle(say("reader.by_topic"), has_mentions, key=f"{key}-by-topic-{has_mentions}")
    if by_topic:
        model = model or jobs.model()
        mixture(model, model.doc_topic[row])
        if model.is_of_mentions:
            marks = mention_marks(model.passages, row, model.shown)
        else:
            marks = topic_marks(model, model.terms.spans(row), model.doc_topic[row])
    else:
        marks = word_marks(jobs.terms(), row, marked) if marked else []
    if (terms := state.project().results.get("terms")) and not terms.filled[row]:
        show.text(say("reader.empty"), "note")
    first = next((start for start, _, k in marks if k in (topic, -1)), 0)
    page = controls.page_of(len(text), PAGE_CHARACTERS, f"{key}-{row}", first)
    shown = excerpt(text, marks, page.start, page.stop)
    _context(neighbours(corpus, row, -1))
    passage(shown, whole=True, numbered=by_topic)
    if first - page.start > _IN_VIEW:
        _scroll_to(f"mark[data-topic~='{topic + 1}']" if by_topic else "mark", row)
    _context(neighbours(corpus, row, 1))
    if details := [f"{name}: {x}" for name, x in corpus.metadata.iloc[row].items() if x]:
        with st.expander(say("reader.details")):
            st.text("\n".join(details))
    with show.actions():
        show.pin("passage", title, lambda: json.dumps(asdict(shown)))


def open_document(
    row: int, marked: Collection[str] = (), model: TopicModel | None = None, topic: int = -1
) -> None:
    """The reader, in a dialog. Call it on a click."""
    corpus = jobs.corpus()

    @st.dialog(say("reader.title"), width="large")
    def dialog() -> None:
        if jobs.corpus().ids != corpus.ids:  # another tab has filtered it, so `row` is another document
            st.rerun()
        document(row, marked, key="dialog", model=model, topic=topic)

    dialog()


def documents(
    rows: Sequence[int] | np.ndarray,
    marked: Collection[str] = (),
    *,
    key: str,
    topic: int = -1,
    model: TopicModel | None = None,
    passage_of: Callable[[int], Passage] | None = None,
    marked_of: Callable[[int], Collection[str]] | None = None,
    caption_of: Callable[[int], str] | None = None,
    extra: Callable[[int], None] | None = None,
    per_page: int = 5,
) -> None:
    """Pages of documents, each as its best passage for the words in `marked`, in the colour of `topic`.

    The functions take a position in `rows`: another passage, other words to mark, a score, more buttons.
    A document opens with the mentions of `model`, if it has any.
    `key` should change when the list does, so that it starts again at its first page.
    """
    terms = jobs.terms()
    if not len(rows):
        show.text(say("reader.none"), "caption")
    cards = st.container(gap="xsmall", key=state.unique("passages"))
    for place in controls.page_of(len(rows), per_page, key):
        row = int(rows[place])
        found = passage_of(place) if passage_of else best_passage(terms, row, marked, topic)
        title = citation(terms.corpus, row)
        with cards.container(border=True, gap="xxsmall", key=state.unique("card")):
            with show.row(wrap=False):
                show.text(" · ".join(filter(None, [caption_of and caption_of(place), title])), "caption")
                show.pin("passage", title, lambda found=found: json.dumps(asdict(found)))  # type: ignore[misc]
                if controls.button("reader.open", icon="article", type="tertiary", key=f"{key}-{place}"):
                    open_document(row, marked_of(place) if marked_of else marked, model, topic)
            _context(question_before(terms.corpus, row), 200)
            passage(found)
            if extra:
                extra(place)


def word(name: str, *, key: str, per_page: int = 5) -> None:
    """A word in context, with buttons to stop it or merge it with another."""
    terms = jobs.terms()
    if name not in terms.word_ids:
        return
    column = terms.all_counts[:, [terms.word_ids[name]]].tocoo()
    with show.row():
        show.text(say("reader.word", word=name, count=int(column.sum()), documents=column.nnz), "heading")
        words.editor(name)
    documents(
        column.row[np.argsort(-column.data, kind="stable")],
        [name],
        key=f"{key}-{terms.word_ids[name]}",
        per_page=per_page,
    )
