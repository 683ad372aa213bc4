"""Cuts long texts into lines, paragraphs, sentences or pieces of about one length."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from textviz import progress
from textviz.han import width
from textviz.ingest import limits, sentences
from textviz.ingest.corpus import Corpus
from textviz.ingest.sentences import sentence_ends

LENGTH = 500  # characters
_LONG_BLOCK = 600  # columns; a longer run of lines with no blank one between is several paragraphs
_HEADING = 60  # columns

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*|(?<=[。！？”])[ ]*\u3000{2,}")
_LINE = re.compile(r"\S.*")
_INDENT = re.compile(r"(?:\s|&nbsp;)*")
_RULE = re.compile(r"(?:[-_=*~#—─━＿＝＊]\s*){3,}")  # a line drawn across the page


def _trimmed(parts: Sequence[str] | Iterator[str]) -> list[str]:
    bare = (part[_INDENT.match(part).end() :].rstrip() for part in parts)  # type: ignore[union-attr]
    return [part for part in bare if part and not _RULE.fullmatch(part)]


def paragraphs(text: str) -> list[str]:
    """Those of `text`, however they are set off."""
    if text.count("\n") > 20 and sentences.is_wrapped(text.split("\n", 5000)):
        return _trimmed(sentences.paragraphs(text.split("\n")))
    blocks = _BLANK_LINE.split(text.strip())
    found = []
    for block in blocks:
        lines = block.split("\n")
        if len(lines) > 1 and sentences.is_wrapped(lines):
            found += sentences.paragraphs(lines)
        else:
            found += lines if len(blocks) == 1 or width(block) > _LONG_BLOCK else [block]
    return _trimmed(found)


def _with_headings(paragraphs: list[str]) -> list[str]:
    """A heading is no document: it joins the paragraph of prose that it stands above."""
    found: list[str] = []
    headings: list[str] = []
    for paragraph in paragraphs:
        long, complete = width(paragraph) > _HEADING, sentences.ends_sentence(paragraph)
        if not long and not complete:
            headings.append(paragraph)
            continue
        joined = long and len(headings) <= 30
        found += ["\n".join([*headings, paragraph])] if joined else [*headings, paragraph]
        headings = []
    return found + headings


def _sentences(text: str) -> Iterator[str]:
    """Joined, they are `text` again."""
    for line in re.split(r"(?<=\n)", text):
        yield from (line[start:end] for start, end in pairwise([0, *sentence_ends(line), len(line)]))


def _by_length(text: str, length: int) -> Iterator[str]:
    """Whole sentences where they fit, and else whole words."""
    piece = ""
    for sentence in _sentences(text):
        if len(piece) + len(sentence) > length:
            yield piece
            piece = ""
        start = 0
        while len(sentence) - start > length:
            gap = max(sentence.rfind(mark, start + length // 2, start + length) for mark in " ，、；")
            stop = gap + 1 if gap >= 0 else start + length
            yield sentence[start:stop]
            start = stop
        piece += sentence[start:]
    yield piece


def plain_unit(text: str) -> str:
    """ "paragraph" if the plain `text` is set out in paragraphs, and "line" if it has a document a line."""
    lines = text.split("\n", 5000)[:5000]
    filled = [line for line in lines if line.strip()]
    apart = len(re.findall(r"\S[^\S\n]*\n[^\S\n]*\n\s*(?=\S)", "\n".join(lines)))
    indented = sum(line.startswith(("\u3000", "\t", "  ", "\xa0")) for line in filled)
    return "paragraph" if max(apart, indented) > len(filled) / 5 or sentences.is_wrapped(lines) else "line"


def pieces(text: str, unit: str, length: int = LENGTH) -> list[str]:
    """`text` by its `unit`: "line", "paragraph", "sentence" or `length`. There is at least one piece."""
    text = text.replace("\r\n", "\n")
    if unit == "line":
        if len(text) > limits.DOCUMENTS:  # counted before any is held
            limits.check_documents(sum(1 for _ in islice(_LINE.finditer(text), limits.DOCUMENTS + 1)))
        found = _trimmed(text.split("\n"))
    elif unit == "paragraph":
        found = _with_headings(paragraphs(text))
    elif unit == "sentence":
        found = _trimmed([sentence for paragraph in paragraphs(text) for sentence in _sentences(paragraph)])
    else:
        found = _trimmed(_by_length("\n".join(paragraphs(text)), length))
    return found or [""]


def split(corpus: Corpus, units: Sequence[str], length: int = LENGTH) -> tuple[Corpus, np.ndarray]:
    """Each document of `corpus` cut by its one of `units`, and the row that each piece came from.

    `length` is for the unit "length". Pieces keep all but text and id. An id names the unit, so that a piece
    is never taken for one that was cut another way.
    """
    texts: list[str] = []
    ids: list[str] = []
    counts = []
    for row, (text, name, unit) in enumerate(zip(corpus.texts, corpus.ids, units, strict=True)):
        if row % 500 == 0:
            progress.report(row / len(corpus))
        cut = [text] if unit == "none" else pieces(text, unit, length)
        mark = f"{length}c" if unit == "length" else unit[0]
        texts += cut
        limits.check_documents(len(texts))
        ids += [name] if unit == "none" else [f"{name}-{mark}{n}" for n in range(1, len(cut) + 1)]
        counts.append(len(cut))
    parents = np.repeat(np.arange(len(corpus)), counts)
    return replace(corpus.take(parents), texts=texts, ids=ids), parents
