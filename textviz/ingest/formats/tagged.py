"""Exports of papers and news: tagged records, BibTeX by bibtexparser, and many articles in one file."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import dropwhile, pairwise

from textviz import progress
from textviz.han import HAN, width
from textviz.ingest import sentences
from textviz.ingest.cells import is_non_answer
from textviz.ingest.columns import Columns
from textviz.ingest.dates import parse_dates
from textviz.ingest.exports import catalogue
from textviz.ingest.formats.file import File, tabulate

BIBTEX = re.compile(r"^ *@[A-Za-z]+ ?\{([^\n=]{,200},)?\s*[\w-]+\s*=", re.MULTILINE)
_KEYLESS = re.compile(r"(?im)^ *@(?!string)[a-z]+ ?\{(?=\s*[\w-]+\s*=)")
# Prose on one line. Scopus leaves braces in it unmatched, which would break the entry.
_BRACED = re.compile(r"(?im)(^[ \t]*(?:abstract|title) ?= ?\{)(.*)(?=\},\n\s*[\w-]+ ?=)")
# An accent with its letter, a named command, or an escaped character.
_LATEX = re.compile(r"\\(?:[\"'`^~=.]|[cvuHkr](?=[ {])) ?(?:\{\\?[A-Za-z]\}|\\?[A-Za-z])|\\[A-Za-z]+|\\.")
_POINTER = re.compile(r"[~ ]?\\(?:[a-z]*cite[a-z]*|(?:eq|page)?ref|label)\*?(?:\[[^\]]*\])*\{[^{}]*\}")
_LETTER_COMMAND = re.compile(r"(\\(?:ss|[oO]|[lL]|ae|AE|oe|OE|aa|AA|i)) ")  # the space only ends the command
_AND = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*+\}|(\sand\s)")  # within braces it is part of a name
_PROSE = ("title", "abstract", "headline", "text")
_FIELD = re.compile(r"(?i)(section|byline|rubrik|autor|length|dateline|highlight):\s*(.*)")
_FULL_HEADLINE = 50  # columns; on a page, so long a line goes on in the next
Record = dict[str, list[str]]  # the values under each tag


@dataclass(frozen=True)
class Dialect:
    """A format with a tag before each field."""

    name: str
    tags: dict[str, str]  # for each column, its tags, with commas between
    line: str = ""  # a pattern for the tag and the value
    first: str = ""  # the tag that opens a record
    keyword: str = "(.*)"  # a pattern for the part of a keyword that is kept
    between_keywords: str = ";"
    cover: str | None = None  # a line of a cover page, which may be too long to look past
    commas_within: bool = False  # of keywords

    def tags_of(self, column: str) -> list[str]:
        """The tags that may hold `column`."""
        return self.tags.get(column, "").split(",")


@dataclass(frozen=True)
class NewsStyle:
    """How a news database sets out its articles. The patterns match whole lines."""

    name: str
    divider: str  # stands between two articles
    opens: str  # the last line before an article's body
    headline: int  # its place, counted in lines from the date
    source: int
    closes: str = "(?!)"  # the first line after the body
    skip: str = "(?!)"  # lines above the body that are left out
    tag: str = "(?!)"  # may stand before a line, or above it
    wrapped: bool = False  # then only a blank line ends a line


def dialect_of(opening: str) -> Dialect | None:
    """The tagged format of a file with this `opening`, if it has one."""
    lines = opening.replace("\xa0", " ").split("\n", 400)[:400]
    for dialect in (Dialect(**entry) for entry in catalogue()["tagged"] if entry["first"] in opening):
        tags = [found[1] for found in map(re.compile(dialect.line).match, lines) if found]
        worded = any(tag in tags for name in _PROSE for tag in dialect.tags_of(name))
        if dialect.first in tags[:5] and (worded or dialect.cover in lines):
            return dialect
    return None


def _records(file: File, dialect: Dialect) -> Iterator[Record]:
    pattern, authors, keywords = re.compile(dialect.line), *map(dialect.tags_of, ("authors", "keywords"))
    long_fields = [*dialect.tags_of("abstract"), *dialect.tags_of("text")]
    record: Record = {}
    tag, parts, ended = "", list[str](), False
    for line in file.lines():
        # Joined exports keep each one's byte-order mark.
        if found := pattern.match(line.lstrip("\ufeff").replace("\xa0", " ").rstrip()):
            record.setdefault(tag, []).append("".join(parts))
            tag = found[1] if found[1].isascii() else "".join(found[1].split())
            parts, ended = [found[2].strip()], False
            if tag == dialect.first:
                yield record
                record = {}
        elif not line.strip():
            ended = tag not in long_fields  # what follows may have a tag that is not known
        elif tag and not ended:
            # An indented line goes on with the last keyword, but CNKI's holds the English keywords.
            is_new = line[0] != " " or HAN.search(parts[0] + line)
            listing = tag in authors or (tag in keywords and is_new)
            parts += ["; " if listing else sentences.glue(parts[-1], line.strip()), line.strip()]
    record.setdefault(tag, []).append("".join(parts))
    yield record


def _row(record: Record, dialect: Dialect) -> dict[str, str]:
    row = {}
    for name in dialect.tags:
        values = [record[tag] for tag in dialect.tags_of(name) if any(record.get(tag, ()))] or [[]]
        if name == "text" and is_non_answer(" ".join(values[0])):  # "Not available", but an abstract may be
            values.reverse()
        if name == "doi":  # among other identifiers, or within an address
            found = re.search(r"10\.\d{4,}/\S+(?!\S| \[pii)", " ".join(x for tag in values for x in tag))
            row[name] = found[0] if found else ""
        elif name == "year":
            row[name] = "".join(re.findall(r"\d{4}", " ".join(values[0]))[:1])
        elif name == "keywords":
            words = (x.strip() for x in re.split(f"[;；{dialect.between_keywords}]", ";".join(values[0])))
            row[name] = "; ".join(dict.fromkeys(re.sub(dialect.keyword, r"\1", x) for x in words if x))
            if dialect.commas_within and "," in row[name] and ";" not in row[name]:
                row[name] += ";"  # or its comma would be taken for the separator
        elif name == "institution":  # it is given again for each author
            row[name] = "; ".join(
                dict.fromkeys(filter(None, map(str.strip, re.split("[;；]", ";".join(values[0])))))
            )
        else:
            row[name] = (" " if name in _PROSE else "; ").join(x.strip(";； ") for x in values[0])
    return row


def read_tagged(file: File, dialect: Dialect) -> Columns:
    """A row for each record of `file`, which is in `dialect`."""
    file.facts["format"] = dialect.name
    rows = (_row(record, dialect) for record in _records(file, dialect) if dialect.first in record)
    # ProQuest's cover and its closing page look like records.
    return tabulate(row for row in rows if "headline" not in row or row["headline"] or row["text"])


@lru_cache(maxsize=4096)
def _character(command: str) -> str:
    """What a LaTeX `command` stands for; "" for one such as \\sqrt, whose arguments stay as text."""
    from pylatexenc.latex2text import LatexNodes2Text

    latex = LatexNodes2Text()
    if not command[1:].isalpha():  # an accent with its letter, or an escaped character
        return str(latex.latex_to_text(command))
    meaning = getattr(latex.latex_context.get_macro_spec(command[1:]), "simplify_repl", "")
    return meaning if isinstance(meaning, str) and not re.search("%|<.+>", meaning) else ""


def _without_latex(text: str) -> str:
    # Only commands are handed over: to LaTeX, the "%" of an abstract would begin a comment.
    text = _LETTER_COMMAND.sub(r"\1{}", _POINTER.sub("", text.strip('"')))
    text = _LATEX.sub(lambda found: _character(found[0]), text)
    return " ".join(re.sub("[{}]", "", text).split())


def _value(written: str, strings: dict[str, str]) -> str:
    """A field without its braces or quotes. "#" joins several, and a bare word names one of `strings`."""
    cuts, depth, quoted = [-1], 0, False
    for mark in re.finditer(r'\\.|[{}"#]', written) if "#" in written else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            cuts.append(mark.start())
    parts = (written[start + 1 : end].strip() for start, end in pairwise([*cuts, len(written)]))
    return "".join(x[1:-1] if x.startswith(("{", '"')) else strings.get(x.lower(), x) for x in parts)


def _matched(found: re.Match[str]) -> str:
    opening, value = found.groups()
    return found[0] if value.count("{") == value.count("}") else opening + re.sub(r"\\?[{}]", "", value)


def read_bibtex(file: File) -> Columns:
    """A row for each entry of `file`, with LaTeX as plain text."""
    import bibtexparser
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # broken entries are in the report
    file.facts["format"] = "BibTeX"
    dialect, rows, broken = Dialect(**catalogue()["bibtex"]), [], []
    wanted = {tag for name in dialect.tags for tag in dialect.tags_of(name)}
    text = _BRACED.sub(_matched, file.text())
    blocks = bibtexparser.parse_string(_KEYLESS.sub(r"\g<0>key,", text), parse_stack=[]).blocks
    strings: dict[str, str] = {}
    for place, block in enumerate(blocks):
        progress.report(place / len(blocks))
        entry = getattr(block, "ignore_error_block", block)  # a key or a field that is repeated does no harm
        if isinstance(entry, Entry):
            fields = {field.key.lower(): _value(str(field.value), strings) for field in entry.fields}
            for tag in fields.keys() & dialect.tags_of("authors"):
                fields[tag] = _AND.sub(lambda found: "; " if found[1] else found[0], fields[tag])
            rows.append(_row({tag: [_without_latex(fields[tag])] for tag in wanted & fields.keys()}, dialect))
        elif isinstance(entry, String):
            strings[entry.key.lower()] = _value(entry.value, strings)[:1000]  # each could double the last
        elif isinstance(block, ParsingFailedBlock):
            broken.append((block.start_line or 0) + 1)
    file.tell_lines("ingest.broken_entries", broken)
    return tabulate(rows)


def _article(text: str, style: NewsStyle, paged: bool) -> dict[str, str] | None:
    text = re.sub(rf"(?m)^({style.tag})\s*\n\s*", r"\1 ", text)
    lines = [" ".join(x.split()) for x in re.split(r"\n\s*\n" if style.wrapped else "\n", text) if x.strip()]
    start = next((n for n, line in enumerate(lines) if re.fullmatch(style.opens, line)), None)
    if start is None:
        return None
    end = next((n for n in range(start, len(lines)) if re.fullmatch(style.closes, lines[n])), None)
    head = [re.sub(rf"^(?:{style.tag}) ", "", x) for x in lines[:start] if not re.fullmatch(style.skip, x)]
    body = [re.sub("^(LP|TD) ", "", x) for x in dropwhile(_FIELD.match, lines[start + 1 : end])]
    fields = {found[1].lower(): found[2] for found in map(_FIELD.match, head) if found}
    head = [line for line in head[-40:] if not _FIELD.match(line)]  # before that is the cover page
    days = parse_dates([line if re.search(r"\d{4}", line) and len(line) > 8 else "" for line in head]).days
    dated = [place for place, day in enumerate(days.tolist()) if day]
    # With no date, the headline and the source are still the first lines.
    place = dated[0 if style.headline > 0 else -1] if dated else -min(style.headline, style.source)
    near = dict(enumerate(head, -place))
    headline, above = near.get(style.headline, ""), near.get(style.headline - 1, "")
    if paged and width(above) > _FULL_HEADLINE:
        headline = above + sentences.glue(above, headline) + headline
    return {
        "headline": headline,
        "text": "\n\n".join(sentences.paragraphs(body) if paged else body),
        "date": str(days[place]) if dated else "",
        "source": near.get(style.source, ""),
        "byline": fields.get("byline", ""),
        "section": fields.get("section", ""),
    }


@cache
def _news_styles() -> dict[re.Pattern[str], NewsStyle]:
    """By the pattern of each one's divider."""
    styles = [NewsStyle(**entry) for entry in catalogue()["news"]]
    return {re.compile(rf"(?m)\n[^\S\n]*+(?:{x.divider})[^\S\n]*+$"): x for x in styles}


def read_news(file: File, text: str, *, paged: bool = False) -> Columns | None:
    """A row for each article in `text`, which is that of `file`. None if it is no export of news.

    paged: whether its lines were broken to fit a page
    """
    for divider, style in _news_styles().items():
        if not divider.search("\n" + text[:1_000_000]):
            continue
        articles = [_article(part, style, paged) for part in divider.split("\n" + text)]
        if any(article and article["date"] for article in articles):
            file.facts["format"] += f" ({style.name})"
            if unread := articles[1:-1].count(None):
                file.tell("ingest.bodiless_articles", count=unread)
            return tabulate(filter(None, articles))
    return None
