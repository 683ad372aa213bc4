"""Literature exports with a tag before each field: one document a record, its title and abstract."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from textviz.ingest.columns import Columns
from textviz.ingest.formats.file import File, tabulate
from textviz.ingest.sentences import glue

_FIELDS = ("title", "abstract", "year", "keywords", "authors", "source", "doi")


@dataclass(frozen=True)
class Dialect:
    name: str
    line: str  # a pattern for the tag and the value
    first: str  # the tag that opens a record
    fields: str  # the tags for each of _FIELDS, with commas between

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        return dict(zip(_FIELDS, map(str.split, self.fields.split(",")), strict=True))


_TWO_LETTERS = r"([A-Z][A-Z0-9]|vo)(?: |$)(.*)"  # CNKI writes the volume's tag in lower case
_DASHED = r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)(.*)"
DIALECTS = (
    Dialect("RIS", _DASHED, "TY", "TI T1, AB N2, PY Y1 DA, KW, AU A1, JO JF T2 JA, DO"),
    Dialect("RefWorks", _TWO_LETTERS, "RT", "T1, AB, YR FD, K1, A1, JF PB, DO"),
    Dialect("EndNote", r"%(\S)(?: |$)(.*)", "0", "T, X, D 8, K, A, J B I, R"),
    Dialect("Web of Science", _TWO_LETTERS, "PT", "TI, AB, PY, DE, AU, SO, DI"),
    Dialect("PubMed", r"(?=.{4}-)([A-Z]{2,4}) *- (.*)", "PMID", "TI, AB, DP, OT MH, AU, JT, LID"),
)


def dialect_of(opening: str) -> Dialect | None:
    lines = opening.split("\n", 200)[:200]
    for dialect in DIALECTS:
        tags = [found[1] for line in lines if (found := re.match(dialect.line, line))]
        if dialect.first in tags[:5] and set(tags) & {*dialect.tags["title"], *dialect.tags["abstract"]}:
            return dialect
    return None


def _records(file: File, dialect: Dialect) -> Iterator[dict[str, list[str]]]:
    pattern = re.compile(dialect.line)
    record: dict[str, list[str]] = {}
    tag = ""
    for line in file.lines():
        if found := pattern.match(line.lstrip("\ufeff").rstrip()):  # joined exports keep each one's mark
            tag = found[1]
            if tag == dialect.first:
                yield record
                record = {}
            record.setdefault(tag, []).append(found[2].strip())
        elif tag and line.strip():
            listing = tag in dialect.tags["authors"] or (tag in dialect.tags["keywords"] and line[0] != " ")
            record[tag][-1] += ("; " if listing else glue(record[tag][-1], line.strip())) + line.strip()
    yield record


def _row(record: dict[str, list[str]], dialect: Dialect) -> dict[str, str]:
    row = {}
    for name, tags in dialect.tags.items():
        values = next((record[tag] for tag in tags if any(record.get(tag, ()))), [])
        row[name] = (" " if name in ("title", "abstract") else "; ").join(x.strip(";；") for x in values)
    year = re.search(r"\d{4}", row["year"])
    return row | {"year": year[0] if year else ""}


def read_tagged(file: File, dialect: Dialect) -> Columns:
    file.facts["format"] = dialect.name
    return tabulate(_row(x, dialect) for x in _records(file, dialect) if dialect.first in x)
