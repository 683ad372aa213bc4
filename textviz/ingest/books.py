"""Finds a book's own text within Project Gutenberg's wrapping, and its chapters."""

import re
from collections.abc import Collection
from itertools import groupby

from textviz.ingest.sentences import ends_sentence

_START = re.compile(r"(?im)^\W*\*{3} ?START OF.{,12}PROJECT GUTENBERG[^*]{,300}\*{3}\s*(Produced by(.+\n)+)?")
_END = re.compile(r"(?im)^\W*(\*{3} ?END OF.{,12}PROJECT GUTENBERG|End of (the )?Project Gutenberg)")
_NUMBER = r"\d+|[ivxlc]+|(?:the )?(?:one|two|three|fou?r|fi[fv]|six|seven|eigh|nin|ten|eleven|twe|thir)[\w-]*"
_HEADING = re.compile(
    rf"(?i:(?:chapter|letter|stave|canto|part|book|volume|kapitel|chapitre|capítulo) (?:{_NUMBER}))"
    r"(?=\W*$|\W+[^a-z\W])"
    r"|第 ?[\d〇零一二三四五六七八九十百千两]+ ?[章回卷部篇编](?=$|[\s:：、])"
    r"|[IVXLC]+(?=\.?$|\. (?:A )?[A-Z]{2})|(?i:(?:table of )?contents|目\s*[录錄])(?=\W*$)"
)
_FEWEST_CHAPTERS = 3


def without_licence(text: str) -> str:
    """`text` without what Project Gutenberg puts before and after a book."""
    if not (start := _START.search(text, 0, 30_000)):
        return text
    end = _END.search(text, start.end())
    return text[start.end() : end.start() if end else None].strip()


def chapters(paragraphs: list[str], headings: Collection[str] = ()) -> list[tuple[str, list[str]]]:
    """The heading and the `paragraphs` of each chapter; none unless there are several.

    What stands before the first has the heading "". `headings` are those that the file itself marks.
    """

    def is_heading(paragraph: str) -> bool:
        lines = paragraph.split("\n")
        is_contents = len(lines) > 2 and 2 * sum(bool(_HEADING.match(x.strip())) for x in lines) > len(lines)
        return (
            is_contents or paragraph in headings or (len(paragraph) < 120 and bool(_HEADING.match(lines[0])))
        )

    found: list[tuple[str, list[str]]] = []
    heading = ""
    for are_headings, group in groupby(paragraphs, is_heading):
        run = list(group)
        if are_headings:
            # After a table of contents, the first chapter begins only if its heading comes again.
            lines = [x.strip() for paragraph in run[:-1] for x in paragraph.split("\n")]
            listed = {x[0].lower() for x in map(_HEADING.match, lines) if x}
            last = _HEADING.match(run[-1])
            is_contents = run[-1].count("\n") > 2 or (
                len(listed) > 2 and not (last and last[0].lower() in listed)
            )
            heading = "" if is_contents else " ".join(run[-1].split())
            continue
        is_title = len(run) > 1 and len(run[0]) < 60 and (run[0].isupper() or not ends_sentence(run[0]))
        if is_title and _HEADING.fullmatch(heading.rstrip(".:")):  # it stands below the chapter's number
            heading += " " + " ".join(run.pop(0).split())
        if found and not heading:
            found[-1][1].extend(run)
        else:
            found.append((heading, run))
    return found if sum(bool(heading) for heading, _ in found) >= _FEWEST_CHAPTERS else []
