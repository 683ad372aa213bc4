"""Adds columns to the user's own XLSX file.

Only the XML of the sheets that were read is touched. A workbook library would drop the file's charts, its
pictures and the last values of its formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

from textviz import progress
from textviz.checks import require_memory
from textviz.errors import TextvizError

Rows = Mapping[int, Sequence[Any]]  # the new cells, by their row's number; the first holds the headings
_COLUMNS = 16_384
_CELL_BYTES = 700  # of memory, as an XML element; its own text is about a twentieth of that
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _parsed(parts: dict[str, bytes], name: str) -> Any:
    return etree.fromstring(parts[name], etree.XMLParser(resolve_entities=False))


def _linked(parts: dict[str, bytes], name: str) -> dict[str, str]:
    """The parts that the part `name` refers to, by the id of the link."""
    folder, file = posixpath.split(name)
    listing = posixpath.join(folder, "_rels", f"{file}.rels")
    links = _parsed(parts, listing) if listing in parts else []
    return {
        x.get("Id"): posixpath.normpath(posixpath.join(folder, x.get("Target"))).lstrip("/") for x in links
    }


def _child(parent: Any, tag: str, **attributes: str) -> Any:
    return etree.SubElement(parent, parent.tag[: parent.tag.index("}") + 1] + tag, attributes)


def _column(reference: str) -> int:
    """From 0, of a cell such as "H3", or of the last cell of a range."""
    return int(xl_cell_to_rowcol(reference.rpartition(":")[2])[1])


def _write(row: Any, value: Any, **attributes: str) -> None:
    if isinstance(value, str):
        cell = _child(row, "c", t="inlineStr", **attributes)
        _child(_child(cell, "is"), "t").text = _CONTROL.sub("", value)
    elif isinstance(value, bool):
        _child(_child(row, "c", t="b", **attributes), "v").text = str(int(value))
    elif value is not None:
        _child(_child(row, "c", **attributes), "v").text = str(value)


def _widen(root: Any, first: int, count: int) -> bool:
    """Extends the filters and the table that end before the column `first`, so that sorting moves all."""
    ranges = [x for x in root.iter("{*}table", "{*}autoFilter") if _column(x.get("ref", "A1")) == first - 1]
    for element in ranges:
        start, _, end = element.get("ref").rpartition(":")
        last = xl_rowcol_to_cell(xl_cell_to_rowcol(end)[0], first + count - 1)
        element.set("ref", f"{start or end}:{last}")
    return bool(ranges)


def _add_cells(sheet: Any, rows: Rows) -> int:
    """Returns the first new column, which is the one after all that the `sheet` has anything in."""
    numbered, number, last = {}, 0, 0
    for row in sheet.iter("{*}row"):
        numbered[number := int(row.get("r", number + 1))], place = row, -1
        for cell in row.iterchildren("{*}c"):  # a cell need not say where it is
            place = _column(cell.get("r")) if cell.get("r") else place + 1
            cell.set("r", xl_rowcol_to_cell(number - 1, place))
            last = max(last, place) if len(cell) else last
    header = min(rows)
    merged = (xl_cell_to_rowcol(x.get("ref").rpartition(":")[2]) for x in sheet.iter("{*}mergeCell"))
    first = 1 + max([last, *(right for bottom, right in merged if bottom >= header - 1)])
    if first + len(rows[header]) > _COLUMNS:
        raise TextvizError("annotate.too_many_columns", title="XLSX", limit=_COLUMNS)
    letters = [xl_col_to_name(first + n) for n in range(len(rows[header]))]
    for done, (number, values) in enumerate(rows.items()):
        if done % 1000 == 0:
            progress.report(done / len(rows))
        if (row := numbered.get(number)) is None:  # the headings of a sheet that has none
            continue
        row.attrib.pop("spans", None)
        while len(row) and _column(row[-1].get("r", "XFD1")) >= first:  # empty cells that only have a format
            row.remove(row[-1])
        style = {"s": row[-1].get("s", "0")} if number == header and len(row) else {}
        for letter, value in zip(letters, values, strict=True):
            _write(row, value, r=f"{letter}{number}", **style)
    return first


def with_columns(workbook: bytes, sheets: Mapping[str, Rows]) -> bytes:
    """The `workbook`, with new cells at the right of the rows of the `sheets` that are named."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        n_cells = sum(len(cells) for rows in sheets.values() for cells in rows.values())
        size = sum(x.file_size * (20 if "sheets/" in x.filename else 2) for x in archive.infolist())
        require_memory(size + _CELL_BYTES * n_cells, "ingest.needs_memory")
        parts = {name: archive.read(name) for name in archive.namelist()}
    book = next(name for name in _linked(parts, "").values() if name.endswith("workbook.xml"))
    changed = {}
    for entry in _parsed(parts, book).iter("{*}sheet"):
        if not (rows := sheets.get(entry.get("name"))):
            continue
        name = _linked(parts, book)[next(x for key, x in entry.items() if key.endswith("}id"))]
        changed[name] = sheet = _parsed(parts, name)
        first, headings = _add_cells(sheet, rows), rows[min(rows)]
        _widen(sheet, first, len(headings))
        etree.strip_elements(sheet, "{*}dimension")
        for part in (x for x in _linked(parts, name).values() if "/tables/" in x):
            table = _parsed(parts, part)
            is_read = xl_cell_to_rowcol(table.get("ref").partition(":")[0])[0] + 1 == min(rows)
            if is_read and not table.get("tableType") and _widen(table, first, len(headings)):
                changed[part], listed = table, table.find("{*}tableColumns")
                for number, heading in enumerate(headings, max(int(x.get("id")) for x in listed) + 1):
                    _child(listed, "tableColumn", id=str(number), name=_CONTROL.sub("", heading))
                listed.set("count", str(len(listed)))
    parts |= {name: etree.tostring(x, xml_declaration=True, encoding="UTF-8") for name, x in changed.items()}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()
