"""Passages as HTML, in which users' text stays text."""

from html import escape

from textviz.analysis.passages import Passage
from textviz.plots.theme import colour


def highlighted(passage: Passage, *, numbered: bool = False) -> str:
    """With `numbered`, a word also carries its topic's number, so that nothing rests on colour alone."""
    pieces, done = [], 0
    for start, end, topic in sorted(passage.marks, key=lambda mark: (mark[0], -mark[1])):
        if start >= done:
            style = f' style="--mark:{colour(topic)}"' if topic >= 0 else ""
            number = f' data-topic="{topic + 1}"' if numbered else ""
            pieces += [escape(passage.text[done:start]), f"<mark{style}{number}>"]
            pieces += [escape(passage.text[start:end]), "</mark>"]
            done = end
    return "".join([*pieces, escape(passage.text[done:])])
