"""XML: finds the repeated element, and flattens each into a row."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from textviz.errors import TextvizError
from textviz.ingest.columns import Columns
from textviz.ingest.formats.file import File, Prose, tabulate
from textviz.ingest.formats.markup import text_of_html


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


def _row(element: Element) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for name, value in _fields(element):
        values.setdefault(name, []).append(value)
    return {name: "; ".join(x) if max(map(len, x)) <= 40 else "\n\n".join(x) for name, x in values.items()}


def read_xml(file: File) -> Columns | Prose:
    """The records are the outermost repeated elements that hold most of the text."""
    from defusedxml import DefusedXmlException, ElementTree

    file.facts["format"] = "XML"
    text = file.text().lstrip()
    if not text.startswith(("<?", "<!")):  # corpora are often a run of <doc> with nothing around them
        text = f"<all>{text}</all>"
    try:
        parent = root = ElementTree.fromstring(text)
    except ParseError as error:
        raise TextvizError("ingest.bad_xml", line=error.position[0], cause=str(error)) from error
    except DefusedXmlException as error:
        raise TextvizError("ingest.xml_entities") from error
    while len(parent) and not _has_own_text(parent) and not _is_prose(parent):
        sizes: Counter[str] = Counter()
        for child in parent:
            sizes[child.tag] += sum(map(len, child.itertext())) + sum(map(len, child.attrib.values()))
        largest = sizes.most_common(1)[0][0]
        records = [child for child in parent if child.tag == largest]
        if len(records) > 1:
            return tabulate(map(_row, records))
        if not len(records[0]):
            return tabulate([_row(parent if len(parent) > 1 else records[0])])
        parent = records[0]
    return Prose(_words(root))
