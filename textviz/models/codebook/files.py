"""Reads a codebook as people keep one: typed lines, a pasted table, CSV, a workbook or a DataFrame."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest.files import Source, Unpacker
from textviz.ingest.formats import read_file
from textviz.ingest.formats.file import File, frame_columns
from textviz.ingest.origin import ReadOptions
from textviz.models.codebook.code import MOST_CODES, MOST_RULES, Code, numbered, split_rules
from textviz.text.characters import fold
from textviz.text.wordlists import decoded

Codebook: TypeAlias = "Mapping[str, Any] | Iterable[str | Code] | pd.DataFrame | str | PathLike[str]"
Rows = dict[int, list[str]]  # by their numbers in the file

# The levels go from broad to narrow. The narrowest that a table has is the name, and the broadest the theme.
_LEVELS = (
    "theme|theme name|dimension|group|parent( code| node)?|main (theme|code|category)|level 1"
    "|主题|主题组|维度|一级.*|大类|上级.*",
    "category|topic|aspect|类别|类目|分类|范畴|话题",
    "code|node|编码|代码|节点",
    "(code |category |topic )?(name|label)|sub.?(theme|category|code|topic)|child (code|node)|level 2"
    "|.*名称|标签|二级.*|子(类|类别|主题|编码|节点)|小类",
)
_HEADINGS = {
    "words": r"(key ?|search )?(word|phrase|rule)( list| \d+)?|search term|.*关键[词字].*|词语|词表|规则",
    "examples": "example.*|quote|例句|示例|举例|例子",
    "by_name": "count.name|名称也计入",
    "other": r"definition|description|note|memo|comment|id|no\.?|#|定义|描述|说明|备注|序号|编号",
} | dict(enumerate(_LEVELS))
_NUMBER = re.compile(r"[A-Z]{0,2}\d+(\.\d+)*\.?")
# Such as "Seat > Legroom: knees", or a name alone.
_TYPED = re.compile(r"[-*•\s]*(?:([^:：=,，\t>]+)>)?([^:：=,，;|\t\"]+)(?:[:：=](.*))?")
_NO = ("no", "false", "0", "否")


def _role(heading: str) -> str | int | None:
    plain = re.sub(r"\(.*\)|[:*]", "", fold(heading)).strip()
    forms = plain, plain.removesuffix("s"), plain.replace("ies", "y")
    return next((role for role, x in _HEADINGS.items() if any(re.fullmatch(x, y) for y in forms)), None)


def _heading_row(rows: Rows) -> int | None:
    """Titles may stand above it. A row of codes may hold a word such as "group", but few."""
    for place, (number, cells) in enumerate(islice(rows.items(), 10)):
        known = [x for x in map(_role, cells) if x is not None]
        is_first = place == 0 and known[:1] in (["words"], [2], [3])
        if is_first or (len(set(known)) > 1 and 2 * len(known) >= len(set(filter(None, cells)))):
            return number
    return None


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Rows:
    """Without the rows that are blank, or Markdown's lines. Too many are refused before the rest is read."""
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in rows)
    filled = dict(islice((x for x in stripped if "".join(x[1]).strip("`-:")), MOST_RULES + 1))
    if len(filled) > MOST_RULES:
        raise TextvizError("codebook.too_large", codes=MOST_CODES, rules=MOST_RULES)
    return filled


def _text_rows(text: str) -> Rows:
    lines = re.sub(r'^"?sep=."?', "", text.removeprefix("\ufeff")).splitlines()

    def table(mark: str) -> Rows:
        cells = csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
        return _filled(enumerate(cells, 1))

    tables = {mark: table(mark) for mark in "\t,;|，"}
    typed = [x.groups("") if (x := _TYPED.fullmatch(line)) else ("", line, "") for line in lines]
    n_others = sum(not _TYPED.fullmatch(line) for line in lines if line.strip())
    if sum(bool(words) for _, _, words in typed) >= n_others and not _heading_row({1: lines[:1]}):
        return {-1: ["theme", "name", "words", "count name"], **_filled(enumerate(typed, 1))}
    for rows in tables.values():
        if (number := _heading_row(rows)) and len(rows[number]) > 1:
            return rows
    # What ends the name in most lines parts the cells; any other mark only parts words.
    marks = Counter(x[1] for line in lines if (x := re.match(r'(?:"[^"]*"|[^\t,;|，])*+(.)', line)))
    return tables[max(tables, key=lambda mark: (mark == "\t" and marks[mark] > 0, marks[mark]))]


def _file_rows(source: Source) -> Rows:
    """Of a workbook, the first sheet that has a codebook's headings, or else the first."""
    with closing(Unpacker().files([source])) as files:
        found = list(files)
    if len(found) != 1:
        raise TextvizError("codebook.one_file")
    name, data = found[0]
    if isinstance(data, TextvizError):
        raise data
    if not data.startswith((b"PK", b"\xd0\xcf", b"%PDF")):
        return _text_rows(decoded(data))
    whole, sheets = File(name, data, ReadOptions.of(header=0)), []
    read_file(whole)
    if not whole.facts.get("sheets"):
        raise TextvizError("codebook.one_file")
    for sheet in whole.facts["sheets"]:
        with suppress(TextvizError):  # an empty sheet
            columns = read_file(file := File(name, data, ReadOptions.of(header=0, sheet=sheet)))
            sheets.append(_filled(zip(file.rows, zip(*columns.values(), strict=True), strict=True)))
    return next(filter(_heading_row, sheets), sheets[0])


def _roles(headings: list[str], columns: list[list[str]]) -> list[str]:
    """What each column holds: theme, name, words, examples, by_name or other."""
    roles = list(map(_role, headings))
    for place, cells in enumerate(columns[:-1]):
        if roles[place] in (None, 0, 1, 2) and all(_NUMBER.fullmatch(x) for x in cells if x):
            roles[place] = "other"  # it is empty, or only numbers the codes
    unknown = [place for place, role in enumerate(roles) if role is None]
    levels = [place for _, place in sorted((x, place) for place, x in enumerate(roles) if isinstance(x, int))]
    if not levels and unknown:
        first, *others = (columns[place] for place in unknown[:3])
        lists = [any(len(split_rules(cell)) > 1 for cell in cells) for cells in others]
        is_theme = len(set(filter(None, first))) < len(first) or lists == [False, True]
        levels = unknown[: 2 if is_theme and len(others) + ("words" in roles) > 1 else 1]
    if not levels:
        raise TextvizError("codebook.no_names")
    named = {levels[0]: "theme", levels[-1]: "name"}
    # Without a heading, words may go on in the cells to the right.
    rest = {x: "words" for x in unknown if x > levels[-1] and ("words" not in roles or not headings[x])}
    return [
        named.get(x) or rest.get(x) or (y if isinstance(y, str) else "other") for x, y in enumerate(roles)
    ]


def _has_a_column_for_each_code(grid: list[list[str]]) -> bool:
    """Whether a table without headings has the names in its first row, and one word in each cell below."""
    filled = np.array([list(map(bool, row)) for row in grid])
    names, below = grid[0], [row[0] for row in grid[1:] if row[0]]
    has_lists = any(len(split_rules(cell)) > 1 for row in grid for cell in row)
    if has_lists or len(grid) < 3 or not all(names) or (filled[1:] > filled[:-1]).any():
        return False
    if (filled[:, 1:] > filled[:, :-1]).any():  # a row of words has no gaps
        return True
    if names[0][0].isupper():
        return all(name[0].isupper() for name in names) and not any(word[0].isupper() for word in below)
    if len(names) > 2 and not filled.all() and len(set(below)) == len(below):
        raise TextvizError("codebook.rows_or_columns")
    return False


def _codes(rows: Rows) -> list[Code]:
    top = _heading_row(rows)
    body = {number: cells for number, cells in rows.items() if top is None or number > top}
    if not body:
        return []
    width = max(map(len, rows.values()))
    headings, *grid = ((x + [""] * width)[:width] for x in (rows[top] if top else [], *body.values()))
    if top is None and _has_a_column_for_each_code(grid):
        return [Code(name, tuple(words)) for name, *words in zip(*grid, strict=True)]
    roles = _roles(headings, [list(cells) for cells in zip(*grid, strict=True)])
    records = [
        {role: [x for x, y in zip(row, roles, strict=True) if x and y == role] for role in set(roles)}
        for row in grid
    ]
    # A theme that is written once holds for the rows below, as a merged cell does. textviz writes every one.
    themes = [theme for record in records for theme in record.get("theme", [])]
    carries = len(set(themes)) == len(themes) and "by_name" not in roles
    lines: dict[tuple[str, str], list[tuple[int, dict[str, list[str]]]]] = defaultdict(list)  # of each code
    theme, name, spellings = "", "", dict[str, str]()
    for number, record in zip(body, records, strict=True):
        own_theme, own_name = "".join(record.get("theme", [])), "".join(record["name"])
        own_theme = spellings.setdefault(fold(own_theme).rstrip(".。"), own_theme)
        if own_theme or own_name:
            theme, name = own_theme or (theme if carries else ""), own_name or own_theme
        if not name:
            raise TextvizError("codebook.no_name", row=number)
        lines[theme, name].append((number, record))
    # A theme may have a row of its own above its codes, and each theme may have its "Other".
    sizes, uses, codes = Counter(theme for theme, _ in lines), Counter(name for _, name in lines), []
    for (theme, name), own in lines.items():
        cells = {
            role: [x for _, record in own for x in record.get(role, [])]
            for role in ("words", "examples", "by_name")
        }
        words = tuple(rule for cell in cells["words"] for rule in split_rules(cell))
        examples = tuple("\n".join(cells["examples"]).splitlines())
        if name != theme or sizes[theme] == 1 or words or examples:
            shown = f"{name} ({theme})" if uses[name] > 1 and theme else name
            by_name = not any(cell.lower() in _NO for cell in cells["by_name"])
            codes.append(Code(shown, words, theme, examples, by_name, row=own[0][0]))
    return codes


def _listed(codes: Iterable[Code]) -> tuple[Code, ...]:
    if not (found := numbered(codes)):
        raise TextvizError("codebook.empty")
    return found


def parse_codebook(text: str) -> tuple[Code, ...]:
    """From lines of `name: words` or `theme > name: words`, or from a table that was pasted."""
    return _listed(_codes(_text_rows(text)))


def read_codebook(source: Source) -> tuple[Code, ...]:
    return _listed(_codes(_file_rows(source)))


def as_codes(codebook: Codebook) -> tuple[Code, ...]:
    """From any form that `tv.code` takes."""
    if isinstance(codebook, str) and ("\n" in codebook or re.match(r"[^/\\]{2,}[:：][^/\\]", codebook)):
        return parse_codebook(codebook)
    if isinstance(codebook, str | PathLike):
        return read_codebook(Path(codebook).expanduser())
    if isinstance(codebook, pd.DataFrame):
        cells = codebook.map(lambda x: "\n".join(x) if isinstance(x, list | tuple) else x)
        columns = frame_columns(cells.reset_index(drop=cells.index.dtype.kind == "i"))[0]
        rows = _filled(enumerate(zip(*columns.values(), strict=True), 1))
        return _listed(_codes({-1: list(columns), **rows} if _heading_row({-1: list(columns)}) else rows))
    require_type("codebook", codebook, Mapping, pd.Series, list, tuple, pd.DataFrame, str)
    if isinstance(codebook, Mapping | pd.Series):
        return _listed(code for name, value in codebook.items() for code in _described(name, value))
    return _listed(x if isinstance(x, Code) else Code(x) for x in codebook)


def _described(name: str, value: Any) -> list[Code]:
    """A name has its words, and a theme its codes."""
    if isinstance(value, Mapping):
        return [Code(inner, words, name) for inner, words in value.items()]
    return [Code(name, value)]
