"""JSON and JSON Lines: finds the list of records, and flattens each into a row."""

import json
import re
from typing import Any

from textviz.errors import TextvizError
from textviz.ingest.columns import Columns
from textviz.ingest.decode import without_surrogates
from textviz.ingest.formats.file import File, tabulate
from textviz.ingest.names import hint, is_column_name

# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _cell(value: Any, name: str = "") -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, list) and hint(name, "text") > 2 and all(isinstance(x, str) for x in value):
        return "\n".join(value)  # paragraphs
    return json.dumps(value, ensure_ascii=False)


def _flat(record: Any, prefix: str = "") -> dict[str, str]:
    if isinstance(record, list):
        return {f"column {place}": _cell(value) for place, value in enumerate(record, 1)}
    if not isinstance(record, dict):
        return {"text": _cell(record)}
    flat: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}.")
        else:
            flat[prefix + name or "column"] = value if isinstance(value, str) else _cell(value, name)
    return flat


def _decode(text: str, first_line: int = 1) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise TextvizError("ingest.bad_json", line=line, cause=error.msg) from error
    if _SURROGATE.search(text):
        return _DECODER.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))
    return value


def _by_column(value: dict[str, Any]) -> list[Any]:
    """The records of a table that holds a list, or a dict by row, for each column, as pandas writes one."""
    parts = list(value.values())
    if len(parts) > 1 and all(isinstance(x, dict) and x.keys() == parts[0].keys() for x in parts):
        return [{name: column[row] for name, column in value.items()} for row in parts[0]]
    if all(
        isinstance(x, list) and x and len(x) == len(parts[0]) and not isinstance(x[0], dict) for x in parts
    ):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return []


def _by_key(value: dict[str, Any]) -> list[Any]:
    """The records of a dict whose keys are their ids, or their categories."""
    parts = list(value.values())
    if len(parts) < 2 or len(set(map(type, parts))) > 1:
        return []
    if isinstance(parts[0], list):
        return [{"label": name, **_flat(x)} for name, texts in value.items() for x in texts]
    if isinstance(parts[0], str) or (isinstance(parts[0], dict) and parts[0].keys() & parts[-1].keys()):
        return [{"id": name, **_flat(x)} for name, x in value.items()]
    return []


def _records_in(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split"
        return [value["columns"], *value["data"]]
    if "schema" in value and "data" in value:  # pandas' "table"
        return _records_in(value["data"])
    named = any(map(is_column_name, value))
    if found := _by_column(value) if named else _by_key(value):
        return found
    # Otherwise the records are in the largest part, or this is one record.
    inner = max(value.values(), key=lambda x: len(_cell(x)), default=None)
    if isinstance(inner, list) and inner and (isinstance(inner[0], dict) or not named):
        return inner
    if isinstance(inner, dict) and len(found := _records_in(inner)) > 1:
        return found
    return [value]


def _is_json_lines(file: File) -> bool:
    lines = (line for line in file.lines() if line.strip())
    try:
        _DECODER.decode(next(lines, ""))
    except json.JSONDecodeError:
        return False
    return any(lines)


def read_json(file: File) -> Columns:
    lines = _is_json_lines(file)
    file.facts["format"] = "JSON Lines" if lines else "JSON"
    if lines:
        numbered = enumerate(file.lines(), 1)
        return tabulate(_flat(_decode(line.rstrip(), n)) for n, line in numbered if not line.isspace())
    records = _records_in(_decode(file.text()))
    if records and all(isinstance(record, list) for record in records):
        rows = [[_cell(value) for value in record] for record in records]
        return file.columns(rows, file.header_row(rows))
    return tabulate(map(_flat, records))
