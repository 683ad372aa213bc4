"""Picks a file's reader: by its first bytes where they tell, as names often lie, and else by its name."""

import re

from textviz.errors import TextvizError
from textviz.ingest import sentences
from textviz.ingest.columns import Columns
from textviz.ingest.formats import delimited, documents, json_records, markup, tagged, xml_records
from textviz.ingest.formats.file import File, Prose
from textviz.ingest.formats.workbook import read_workbook

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BINARY = {"pdf", "docx", "pptx", "xlsx", "xlsm", "xlsb", "ods", "zip"}
_HTML = re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)


def _read_old_office(file: File, suffix: str) -> Columns:
    if "EncryptedPackage".encode("utf-16-le") in file.data:
        raise TextvizError("ingest.locked")
    if suffix in ("doc", "docx", "wps", "ppt", "pptx", "dps"):
        raise TextvizError("ingest.old_office")
    file.facts["format"] = "XLS"
    return read_workbook(file)


def _read_plain(file: File) -> Prose:
    file.facts |= {"format": "TXT", "separator": ""}
    text = file.text()
    lines = text.split("\n", 5000)[:5000]
    filled = [line for line in lines if line.strip()]
    apart = len(re.findall(r"\S[^\S\n]*\n[^\S\n]*\n\s*(?=\S)", "\n".join(lines)))
    indented = sum(line.startswith(("\u3000", "\t", "  ", "&nbsp;")) for line in filled)
    flowing = max(apart, indented) > len(filled) / 5 or sentences.is_wrapped(lines)
    return Prose(text.strip(), unit="paragraph" if flowing else "line")


def _read_text(file: File, suffix: str) -> Columns | Prose:
    opening = file.opening(20_000).lstrip()
    separator = file.option("separator")
    if opening.startswith("{\\rtf"):
        raise TextvizError("ingest.unsupported")
    if suffix in ("xls", "xlsx") and opening.startswith("<"):
        if not re.search("(?i)<tr[ >]", opening):
            raise TextvizError("ingest.unsupported")
        return markup.read_html_table(file)
    if suffix in _BINARY:
        raise TextvizError("ingest.not_its_kind", kind=suffix.upper())
    if suffix in ("html", "htm", "xhtml", "shtml") or _HTML.match(opening):
        return markup.read_html(file)
    if suffix in ("md", "markdown"):
        return markup.read_markdown(file)
    if suffix in ("xml", "rss", "atom") or opening.startswith("<?xml"):
        return xml_records.read_xml(file)
    if suffix in ("json", "jsonl", "ndjson") or re.match(r'(\[\s*)?\{\s*"[^"\n]*"\s*:', opening):
        return json_records.read_json(file)
    if dialect := tagged.dialect_of(opening):
        return tagged.read_tagged(file, dialect)
    plain = suffix not in ("csv", "tsv", "tab", "xls")
    if separator is None:
        separator = delimited.guess_separator(file, plain=plain)
    return _read_plain(file) if plain and not separator else delimited.read_delimited(file, separator)


def read_file(file: File, office: str) -> Columns | Prose:
    suffix = file.name.lower().removesuffix(".gz").rpartition(".")[2]
    if office or file.data.startswith(b"%PDF") or (suffix == "pdf" and b"%PDF" in file.data[:1024]):
        file.facts["format"] = office or "PDF"
        readers = {"": documents.read_pdf, "DOCX": documents.read_docx, "PPTX": documents.read_pptx}
        return readers[office](file) if office in readers else read_workbook(file)
    if file.data.startswith(_OLD_OFFICE):
        return _read_old_office(file, suffix)
    try:
        return _read_text(file, suffix)
    except RecursionError as error:
        raise TextvizError("ingest.too_deep") from error
    except TextvizError as error:
        if suffix in _BINARY and error.note.key == "ingest.binary":
            raise TextvizError("ingest.not_its_kind", kind=suffix.upper()) from error
        raise
