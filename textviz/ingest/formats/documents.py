"""PDF by PDFium, Word by python-docx and PowerPoint by python-pptx."""

import io
import re
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

from textviz import progress
from textviz.errors import TextvizError
from textviz.ingest import sentences
from textviz.ingest.decode import without_surrogates
from textviz.ingest.formats.file import File, Prose
from textviz.ingest.unpack import damage

_PDFIUM = threading.Lock()  # it may be used by one thread at a time
_PAGE_NUMBER = re.compile(r"(?i)[\W_]*(page|第)? ?#( ?(of|/|页 ?[，,/]? ?共) ?#)? ?页?[\W_]*")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad](\r\n)?")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}


def _pages(file: File) -> list[str]:
    import pypdfium2 as pdfium

    with _PDFIUM, damage():
        try:
            document = pdfium.PdfDocument(file.data)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise TextvizError("ingest.locked") from error
            raise
        with document:
            pages = []
            for number, page in enumerate(document):
                progress.report(number / len(document))
                pages.append(page.get_textpage().get_text_range())
                page.close()
            return pages


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """Page numbers and running heads would stand in the middle of sentences that run over the page."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "#", line.strip())

    def on_both(end: int) -> bool:
        """Two pages are little evidence, so only their very first or last lines count."""
        return len(pages) == 2 and min(map(len, pages)) > 4 and shape(pages[0][end]) == shape(pages[1][end])

    edges = Counter(x for lines in pages for x in {shape(line) for line in lines[:2] + lines[-2:]})
    kept = []
    for lines in pages:
        for place, line in enumerate(lines):
            at_edge = place < 2 or place >= len(lines) - 2
            running = len(lines) > 4 and edges[shape(line)] >= max(3, 0.4 * len(pages))
            running |= (place == 0 and on_both(0)) or (place == len(lines) - 1 and on_both(-1))
            if not (at_edge and (running or ("#" in shape(line) and _PAGE_NUMBER.fullmatch(shape(line))))):
                kept.append(line)
    return kept


def read_pdf(file: File) -> Prose:
    pages = [without_surrogates(_LINE_END_HYPHEN.sub("", page)).strip() for page in _pages(file)]
    if not any(pages):
        raise TextvizError("ingest.scanned")
    if blank := sum(not page for page in pages):
        file.tell("ingest.scanned_pages", count=blank, pages=len(pages))
    lines = _without_running_heads([page.splitlines() for page in pages])
    return Prose("\n\n".join(sentences.paragraphs(lines)))


def read_docx(file: File) -> Prose:
    """Paragraphs in order, also those in tables, text boxes and tracked insertions."""
    import docx

    with damage():
        body = docx.Document(io.BytesIO(file.data)).element.body
    paragraphs: dict[Any, list[str]] = {}
    for spare in list(body.iter("{*}Fallback", f"{_WORD}moveFrom")):  # each repeats text held elsewhere
        spare.clear()
    for node in body.iter(f"{_WORD}t", *_WORD_MARKS):
        paragraph = next(node.iterancestors(f"{_WORD}p"), None)
        paragraphs.setdefault(paragraph, []).append(_WORD_MARKS.get(node.tag) or node.text or "")
    return Prose("\n\n".join(filter(None, ("".join(parts).strip() for parts in paragraphs.values()))))


def _slide_lines(slide: Any) -> Iterator[str]:
    for paragraph in slide.element.iter("{*}p"):  # also in groups and tables
        yield "".join(node.text or " " for node in paragraph.iter("{*}t", "{*}br"))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        yield from notes.text.splitlines()


def read_pptx(file: File) -> Prose:
    """A slide, with its speaker's notes, is a paragraph."""
    import pptx

    with damage():
        slides = pptx.Presentation(io.BytesIO(file.data)).slides
        texts = ["\n".join(filter(None, map(str.strip, _slide_lines(slide)))) for slide in slides]
    return Prose("\n\n".join(filter(None, texts)))
