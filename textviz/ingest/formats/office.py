"""PDF by PDFium, DOCX and PPTX by python-docx and python-pptx, and other documents by anydoc."""

import io
import re
import threading
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from textviz import progress
from textviz.errors import TextvizError
from textviz.ingest import sentences
from textviz.ingest.columns import Columns
from textviz.ingest.decode import without_surrogates
from textviz.ingest.files import damage
from textviz.ingest.formats.file import File
from textviz.ingest.formats.tagged import read_news

_EPUB_BYTES = 200 * 10**6  # of text, unpacked
_PDFIUM = threading.Lock()  # it may be used by one thread at a time
_PAGE_NUMBER = re.compile(r"(?i)[\W_]*(page|第)? ?#( ?(of|/|页 ?[，,/]? ?共) ?#)? ?页?[\W_]*")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad](\r\n)?")
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("{*}Fallback", "{*}moveFrom", "{*}rt")  # two that repeat text held elsewhere, and pinyin guides
_RTF_TOKEN = re.compile(rb"(?s)\\bin(\d+) ?|\\(v|deleted|plain)(?![a-z])(0?)|\\.|[{}]")
_DELETION = re.compile(rb"(?s)\x63\x48..\x64\x68")  # in a DOC, the marks of who deleted a text, and when
_RUBY = re.compile(rb"(?is)<(r[tp])\b[^<>]*>.{,300}?</\1>")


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


def read_pdf(file: File) -> Columns:
    """The paragraphs of `file`, joined across lines and pages, or its news articles."""
    pages = [without_surrogates(_LINE_END_HYPHEN.sub("", page)).strip() for page in _pages(file)]
    if not any(pages):
        raise TextvizError("ingest.scanned")
    if blank := sum(not page for page in pages):
        file.tell("ingest.scanned_pages", count=blank, pages=len(pages))
    lines = _without_running_heads([page.splitlines() for page in pages])
    articles = read_news(file, "\n".join(lines), paged=True)
    return articles or file.prose("\n\n".join(sentences.paragraphs(lines)))


def _visible(root: Any) -> list[str]:
    """The paragraphs of Word's or PowerPoint's XML, also those in tables, boxes and tracked insertions."""
    hidden = [x.getparent().getparent() for x in root.iter("{*}vanish") if not {"0", "false"} & {*x.values()}]
    for unseen in [*root.iter(*_UNSEEN, "{*}tabs", "{*}tabLst"), *(x for x in hidden if x is not None)]:
        unseen.clear()
    paragraphs: dict[Any, list[str]] = {}
    for node in root.iter("{*}t", *(f"{{*}}{name}" for name in _WORD_MARKS)):
        parts = paragraphs.setdefault(next(node.iterancestors("{*}p"), None), [])
        parts.append(_WORD_MARKS.get(node.tag.rpartition("}")[2]) or node.text or "")
    return [text for parts in paragraphs.values() if (text := "".join(parts).strip())]


def read_docx(file: File) -> Columns:
    """The visible text of `file`. anydoc would drop the characters under pinyin guides."""
    from docx.opc.package import OpcPackage
    from docx.oxml import parse_xml

    with damage():
        part = OpcPackage.open(io.BytesIO(file.data)).main_document_part
        root = part.element if hasattr(part, "element") else parse_xml(part.blob)  # one with macros has none
    return file.prose("\n\n".join(_visible(root)))


def _inline(parts: list[Any]) -> str:
    return "".join("\n" if x.kind == "line_break" else x.text or _inline(x.content or []) for x in parts)


def _paragraphs(blocks: list[Any]) -> Iterator[str]:
    for block in blocks:
        yield block.text or _inline(block.content or [])
        cells = [slot.cell for row in block.table.grid for slot in row if slot.cell] if block.table else []
        for inner in (block, *cells, *(block.list.items if block.list else [])):
            yield from _paragraphs(inner.blocks or [])


def _seen_rtf(data: bytes) -> bytes:
    """RTF without hidden text and tracked deletions. Each lasts to the end of its group, or until unset."""
    kept, groups, end = [], [frozenset[bytes]()], 0
    while token := _RTF_TOKEN.search(data, end):
        start, end = end, token.end() + int(token[1] or 0)
        if not groups[-1] or token[0] in b"{}" or token[2]:
            kept.append(data[token.start() if groups[-1] else start : end])
        if token[0] == b"{":
            groups.append(groups[-1])
        elif token[0] == b"}":
            groups[1:] = groups[1:-1]
        elif token[2] == b"plain":
            groups[-1] = frozenset()
        elif token[2]:
            groups[-1] = groups[-1] - {token[2]} if token[3] else groups[-1] | {token[2]}
    return b"".join(kept) + data[end:]


def _seen_epub(file: File) -> bytes:
    """An EPUB without its pronunciation guides, and with its encrypted chapters empty."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(file.data)) as book, zipfile.ZipFile(copy, "w") as seen:
        parts = [x for x in book.infolist() if re.search(r"(?i)(html?|xml|opf|ncx|mimetype)$", x.filename)]
        if sum(part.file_size for part in parts) > _EPUB_BYTES:
            raise TextvizError("ingest.too_complex", limit=f"{_EPUB_BYTES // 10**6} MB")
        contents = {part.filename: book.read(part) for part in parts}
        listed = re.findall(rb"""URI=["']([^"']+)""", contents.pop("META-INF/encryption.xml", b""))
        if locked := contents.keys() & {unquote(name) for name in listed}:
            file.tell("ingest.locked_chapters", name=file.name, count=len(locked))
        for name, content in contents.items():
            seen.writestr(name, b"<html><body/></html>" if name in locked else _RUBY.sub(b"", content))
    return copy.getvalue()


def read_document(file: File) -> Columns:
    """The text of `file`, which is DOC, RTF, ODT, EPUB, PPT or ODP."""
    import anydoc

    data, kind = file.data, file.facts["format"]
    if kind == "DOC" and _DELETION.search(data):
        file.tell("ingest.revised_doc", name=file.name)
    with damage():
        data = _seen_rtf(data) if kind == "RTF" else _seen_epub(file) if kind == "EPUB" else data
        try:
            blocks = anydoc.to_document(data).blocks
        except anydoc.MalformedError as error:
            old = "FIB magic" in str(error)  # Word 95 or earlier
            raise TextvizError("ingest.old_office" if old else "ingest.damaged") from error
        except anydoc.EncryptedError as error:
            raise TextvizError("ingest.locked") from error
        except anydoc.ResourceLimitError as error:
            raise TextvizError("ingest.too_complex", limit=error.limit) from error
    if kind == "EPUB":
        headings = (x for x in blocks if x.kind == "heading" and x.level in (1, 2))
        file.headings = frozenset(_inline(x.content or []).strip() for x in headings)
    texts = map(str.strip, _paragraphs(blocks))
    if file.notes and kind == "EPUB" and all(x.kind == "heading" for x in blocks):
        raise TextvizError("ingest.locked")
    return file.prose("\n\n".join(x for x in texts if x not in ("", "*", "<number>")))  # a slide's number


def _slide_lines(slide: Any) -> Iterator[str]:
    yield from _visible(slide.element)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        yield from notes.text.splitlines()


def read_pptx(file: File) -> Columns:
    """Each slide of `file`, with its speaker's notes, is a paragraph."""
    import pptx

    with damage():
        slides = pptx.Presentation(io.BytesIO(file.data)).slides
        texts = ["\n".join(filter(None, map(str.strip, _slide_lines(slide)))) for slide in slides]
    return file.prose("\n\n".join(filter(None, texts)))
