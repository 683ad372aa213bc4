"""Passages as HTML, in which users' text stays text."""

from html import escape

from textviz.analysis.passages import Passage
from textviz.plots.theme import colour


def highlighted(passage: Passage, *, numbered: bool = False) -> str:
    """With `numbered`, a word also carries its topic's number, so that nothing rests on colour alone."""
    topics: dict[tuple[int, int], list[int]] = {}  # a clause may raise several
    for start, end, topic in sorted(set(passage.marks), key=lambda mark: (mark[0], -mark[1], mark[2])):
        topics.setdefault((start, end), []).append(topic)
    pieces, done = [], 0
    for (start, end), own in topics.items():
        if start >= done:
            first, last = colour(own[0]), colour(own[-1])
            style = f' style="--mark:{first};--last:{last}"' if own[0] >= 0 else ""
            number = f' data-topic="{" + ".join(str(k + 1) for k in own)}"' if numbered else ""
            pieces += [escape(passage.text[done:start]), f"<mark{style}{number}>"]
            pieces += [escape(passage.text[start:end]), "</mark>"]
            done = end
    return "".join([*pieces, escape(passage.text[done:])])
