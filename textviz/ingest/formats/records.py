"""JSON, XML and Parquet: finds the records, and flattens each into a row."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from textviz.errors import TextvizError
from textviz.ingest import limits
from textviz.ingest.columns import Columns, hint, is_column_name
from textviz.ingest.decode import without_surrogates
from textviz.ingest.files import damage
from textviz.ingest.formats.file import File, frame_columns, tabulate
from textviz.ingest.formats.markup import text_of_html
from textviz.ingest.sentences import ends_sentence

Element: TypeAlias = etree._Element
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
    """A row for each record of `file`, which is JSON or JSON Lines."""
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


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _has_own_text(element: Element) -> bool:
    return any((text or "").strip() for text in (element.text, *(child.tail for child in element)))


def _words(element: Element) -> str:
    if _has_own_text(element) or not len(element):
        text = "".join(element.itertext()).strip()
        return text_of_html(text) if "</" in text else text  # feeds hold their articles as escaped HTML
    return "\n\n".join(filter(None, map(_words, element)))


def _fields(element: Element, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in element.attrib.items():
        yield prefix + name.rpartition("}")[2], value
    if _has_own_text(element) or (prefix and (not len(element) or _is_prose(element))):
        yield prefix.removesuffix(".") or "text", _words(element)
    else:
        for child in element:
            yield from _fields(child, f"{prefix}{_tag(child)}.")


def _is_prose(element: Element) -> bool:
    return any(_tag(child).lower() in ("p", "para", "paragraph") for child in element)


def _is_paragraph(value: str) -> bool:
    """Rather than one keyword or name of several."""
    return len(value) > (40 if ends_sentence(value) else 120)


def _row(element: Element) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in _fields(element):
        values.setdefault(name, []).append(value)
    return {name: ("\n\n" if any(map(_is_paragraph, x)) else "; ").join(x) for name, x in values.items()}


def read_xml(file: File) -> Columns:
    """The records of `file`, which are the outermost repeated elements that hold most of the text."""
    file.facts["format"] = "XML"
    text = file.text().lstrip()
    if not text.startswith(("<?", "<!")):  # corpora are often a run of <doc> with nothing around them
        text = f"<all>{text}</all>"
    # lxml limits the nesting and the growth of entities, and fetches no entity from outside the file.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    try:
        root = parent = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise TextvizError("ingest.bad_xml", line=error.lineno, cause=error.msg) from error
    while len(parent) and not _has_own_text(parent) and not _is_prose(parent):
        sizes: Counter[str] = Counter()
        for child in parent:
            sizes[child.tag] += sum(map(len, child.itertext())) + sum(map(len, child.attrib.values()))
        largest = sizes.most_common(1)[0][0]
        records = [child for child in parent if child.tag == largest]
        if len(records) > 1 or parent.tag == f"{largest}Set":  # PubMed's, even with one article
            return tabulate(map(_row, records))
        if not len(records[0]):
            return tabulate([_row(parent if len(parent) > 1 else records[0])])
        parent = records[0]
    return file.prose(_words(root))


def read_parquet(file: File) -> Columns:
    """The columns of `file`, by pyarrow."""
    import pyarrow.parquet as parquet

    file.facts["format"] = "Parquet"
    with damage():
        about = parquet.read_metadata(io.BytesIO(file.data))
        limits.check_documents(about.num_rows)
        if sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)) > limits.FILE_BYTES:
            raise limits.LimitError("ingest.too_large", name=file.name, limit=limits.FILE_BYTES // 10**6)
        # As dictionaries, so that a text that is stored once for many rows is also held once.
        paths = [about.schema.column(n).path for n in range(about.num_columns)]
        table = parquet.ParquetFile(
            io.BytesIO(file.data), read_dictionary=[x for x in paths if "." not in x]
        ).read()
        return frame_columns(table.flatten().to_pandas(integer_object_nulls=True))[0]
