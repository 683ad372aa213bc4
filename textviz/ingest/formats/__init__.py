"""Picks a file's reader: by its first bytes where they tell, as names often lie, and else by its name."""

import re

from textviz.errors import TextvizError
from textviz.ingest.books import without_licence
from textviz.ingest.columns import Columns
from textviz.ingest.exports import catalogue
from textviz.ingest.formats import delimited, markup, messages, office, records, tagged, transcripts
from textviz.ingest.formats.file import File
from textviz.ingest.formats.workbook import read_workbook

_OLD_OFFICE, _ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"
_BINARY = {"pdf", "docx", "docm", "pptx", "xlsx", "xlsm", "xlsb", "ods", "odt", "epub", "parquet", "zip"}
_HTML = re.compile(r"(?is)(<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(!doctype html|html|head|body)\b")
_ELEMENTS = re.compile(r"<([A-Za-z][\w:-]*)[^<>]*>[ \t]*\n\s*<[A-Za-z]")  # a tag on its own line, then more
_HTML_BLOCKS = ("div", "p", "table", "ul", "ol", "article", "section")


def _read_plain(file: File, opening: str) -> Columns:
    for kind, pattern in catalogue()["not_prose"].items():
        if re.search(pattern, opening[:5000], re.MULTILINE) and file.option("separator") is None:
            raise TextvizError("ingest.not_prose", kind=kind)
    file.facts |= {"format": "TXT", "separator": ""}
    text = file.text()
    file.rows = [1 + text.count("\n", 0, len(text) - len(text.lstrip()))]
    return file.prose(text.strip(), unit="plain")


def _read_text(file: File) -> Columns:
    suffix, separator = file.suffix, file.option("separator")
    if suffix in ("xls", "xlsx") and re.match(rb"[\s\0\xbb-\xff]{,9}<", file.data):  # after any BOM
        return markup.read_html_table(file)
    if suffix in _BINARY:
        raise TextvizError("ingest.not_its_kind", kind=suffix.upper())
    opening = file.opening[:50_000].lstrip()
    if suffix in ("md", "markdown"):
        return markup.read_markdown(file)
    element = found[1].lower() if separator is None and (found := _ELEMENTS.match(opening)) else ""
    if suffix in ("html", "htm", "xhtml", "shtml") or _HTML.match(opening) or element in _HTML_BLOCKS:
        return markup.read_html(file)
    if suffix in ("xml", "rss", "atom") or opening.startswith("<?xml") or element:
        return records.read_xml(file)
    if suffix in ("json", "jsonl", "ndjson") or re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', opening):
        return records.read_json(file)
    plain = suffix not in ("csv", "tsv", "tab", "xls")
    if messages.is_subtitles(opening):
        return messages.read_subtitles(file)
    if suffix in ("bib", "bibtex") or (plain and tagged.BIBTEX.search(opening, 0, 1000)):
        return tagged.read_bibtex(file)
    if dialect := tagged.dialect_of(opening):
        return tagged.read_tagged(file, dialect)
    if separator is None:
        separator = delimited.guess_separator(file, plain=plain)
        if plain and separator and transcripts.turn_heads(opening):  # as with "Q:<tab>"
            separator = ""
    if plain and not separator:
        return _read_plain(file, opening)
    return delimited.read_delimited(file, separator)


def _read_office(file: File) -> Columns:
    import anydoc

    if file.data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in file.data:
        raise TextvizError("ingest.locked")
    kind = anydoc.format_from_bytes(file.data) or anydoc.format_from_extension(file.suffix) or "xlsx"
    file.facts["format"] = kind.upper()
    if kind == "xlsx" and (file.data.startswith(_OLD_OFFICE) or file.suffix == "xlsb"):
        file.facts["format"] = "XLSB" if file.suffix == "xlsb" else "XLS"
    if kind in ("xlsx", "ods"):
        return read_workbook(file)
    return {"docx": office.read_docx, "pptx": office.read_pptx}.get(kind, office.read_document)(file)


def _read(file: File) -> Columns:
    if file.data.startswith(b"%PDF") or (file.suffix == "pdf" and b"%PDF" in file.data[:1024]):
        file.facts["format"] = "PDF"
        return office.read_pdf(file)
    if file.data.startswith((_ZIP, _OLD_OFFICE, b"{\\rtf")):
        return _read_office(file)
    if file.data.startswith(b"PAR1") and file.data.endswith(b"PAR1"):
        return records.read_parquet(file)
    if file.suffix in ("eml", "mbox", "mht", "mhtml") or messages.is_mail(file.data):
        return messages.read_mail(file)
    return _read_text(file)


def read_file(file: File) -> Columns:
    """The columns of `file`."""
    try:
        content = _read(file)
    except RecursionError as error:
        raise TextvizError("ingest.too_deep") from error
    if not file.unit:
        return content
    text = without_licence(content["text"][0])
    if text != content["text"][0]:
        file.tell("ingest.licence")
    rows = tagged.read_news(file, text)
    if rows:
        file.unit, file.rows = "", []
    return rows or content | {"text": [text]}
