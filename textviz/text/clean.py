"""Blanks markup, decodes escapes and mends broken lines, without moving any character from its place.

What is removed is overwritten by spaces or by fillers, which the scanner passes over. A word's place in
the cleaned text is therefore its place in the text as written.
"""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html.entities import html5
from urllib.parse import unquote_to_bytes

from textviz.han import HAN, HAN_RANGES

SKIP = "\u200b"  # stands for nothing
TAIL = "\ufdd0"  # the rest of the escape that spelled the character before it; Unicode never assigns it

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};?|#[xX][0-9a-fA-F]{1,6};?|nbsp;?|[A-Za-z]\w{1,30};?)")
_PERCENT = re.compile(
    r"%(?:[2-7][\dA-F]|[CD][\dA-F]%[89AB][\dA-F]|E[\dA-F](?:%[89AB][\dA-F]){2}|F[0-4](?:%[89AB][\dA-F]){3})",
    re.IGNORECASE | re.ASCII,
)
_URL_OR_PERCENT = re.compile(rf"://[!-~]+|{_PERCENT.pattern}", _PERCENT.flags)
_ATTRIBUTE = r"""[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+)"""
# A tag with more than a name must set an attribute, so that "x<y and z>0" stays text.
_MARKUP = re.compile(
    rf"""<(?: (script|style)\b (?:[^<]++|<(?!/?\1))*+ </\1\s*>
            | !-- (?:[^<-]++|<(?!!--)|-(?!->))*+ -->
            | [!?][a-z][^<>]*+>
            | /?[a-z][a-z\d:-]*+
              (?:\s++(?:[a-z-]++\s++(?!=)){{0,3}}{_ATTRIBUTE} (?:"[^"<]*+"|[^<>])*+)? \s*+/?> )""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_BBCODE = re.compile(
    r"\[/?(?:url|img|quote|color|size|font|align|code|[biu])(?:=[^\[\]\n]*)?\]", re.IGNORECASE
)
_UUENCODED = re.compile(r"\nM[ -`]{50,61}(?:\r?\nM[ -`]{50,61}){2,}")
_HYPHENATION = re.compile(r"-(?<=[a-z]{2}-)\r?\n(?=[a-z]{2})")
_BREAK_BEFORE_HAN = re.compile(rf"\n(?<=[{HAN_RANGES} \r]\n)[{HAN_RANGES}]")
# These begin with a fixed character and then look behind it, which is many times quicker to search for.
_MENTION = re.compile(r"@(?<![A-Za-z\d._+-]@)(?=\d{0,20}[^\W\d])[\w·-]{1,30}+(?!\w)")
_BEFORE_MENTION = re.compile(r"(?:\bRT|回[复覆復]):? ?$")
_EMOTICON = re.compile(
    rf"""\[(?: [{HAN_RANGES}]{{1,4}}                                          # [允悲]
             | [A-Za-z{HAN_RANGES}]{{1,8}}(?:(?<![A-Z])[RH]|_\w{{1,8}})       # [笑哭R], [tv_微笑]
             | (?P<latin>OK|[A-Z]?[a-z]{{2,9}})                              # [doge]
        )\]""",
    re.VERBOSE,
)
_SHORTCODE = re.compile(r":(?<![^\s:]:)[a-z][a-z_]{2,30}:(?![^\s:.,!?])")  # :thumbsup:
_REACH = 60  # characters
_FORM_HEADING = re.compile(rf"[{HAN_RANGES}]{{1,8}}[:：]")
_SPACES_BEFORE_HEADING = [re.compile(rf"{space}(?={_FORM_HEADING.pattern})") for space in " \u3000"]


def _in_place_of(escape: str, decoded: str) -> str:
    if decoded in ("<", "/"):  # next to what follows, so that an escaped tag is still a tag
        return decoded.rjust(len(escape))
    return decoded.ljust(len(escape), TAIL)


@lru_cache(maxsize=1024)
def _entity(escape: str, name: str) -> str:
    if name[0] == "#" or name in html5:
        return _in_place_of(escape, html.unescape(f"&{name}") or " ")
    return _in_place_of(escape.removesuffix(name), "&") + name


def _percent(found: re.Match[str]) -> str:
    after_number = found.string[found.start() - 1 : found.start()].isdigit()
    if found[0][0] == ":" or (after_number and len(found[0]) == 3 and found[0] != "%20"):  # "5%30天"
        return found[0]
    return _in_place_of(found[0], unquote_to_bytes(found[0]).decode("utf-8", "replace")[0])


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _unwrapped(text: str) -> str:
    """Joins a Chinese line to the next if it is nearly as long as the longest, as wrapped lines are."""
    lines = text.split("\n")
    full = max(6, min(0.6 * max(map(len, lines)), 30))
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        body = line.rstrip()
        if (
            len(body) >= full
            and HAN.match(body[-1])
            and HAN.match(following)
            and not _FORM_HEADING.match(following)
        ):
            pieces.append(body.ljust(len(line) + 1, SKIP))
        else:
            pieces.append(line + "\n")
    return "".join(pieces)[:-1]


def clean(text: str, *, unwrap: bool = True) -> str:
    """A text of the same length. A test for one character is far quicker than a pattern."""
    if "＆" in text:
        text = text.replace("＆", "&")
    if "&" in text:
        text = _ENTITY.sub(lambda found: _entity(found[0], found[1]), text)
    if "%" in text and _PERCENT.search(text):
        text = _URL_OR_PERCENT.sub(_percent, text)
    if "<" in text:
        text = _MARKUP.sub(_blank, text)
    if "[" in text and "[/" in text:
        text = _BBCODE.sub(_blank, text)
    text = _UUENCODED.sub(_blank, text)
    may_be_chinese = unwrap and not text.isascii()
    if unwrap and "\n" in text and "-" in text:
        text = _HYPHENATION.sub(lambda found: SKIP * len(found[0]), text)
    if may_be_chinese and _BREAK_BEFORE_HAN.search(text):
        text = _unwrapped(text)
    if may_be_chinese and ("：" in text or ":" in text):
        for pattern in _SPACES_BEFORE_HEADING:  # exports flatten a form's lines
            text = pattern.sub("\n", text)
    return text


def mentions(text: str) -> Iterator[tuple[int, int, int]]:
    """For each @name of a post: where any RT or 回复 before it starts, and its own start and end."""
    for found in _MENTION.finditer(text):
        before = _BEFORE_MENTION.search(text, max(0, found.start() - 4), found.start())
        yield (before or found).start(), found.start(), found.end()


def furniture(text: str, phrases: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of what a site writes into a post: emoticons such as [允悲], and the Chinese `phrases`."""
    yield from (found.span() for found in _SHORTCODE.finditer(text))
    if not phrases:
        return
    for found in _EMOTICON.finditer(text):
        start, end = found.span()
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        line = before.rpartition("\n")[2] + after.partition("\n")[0]
        if not found["latin"] or HAN.search(line):  # in English, a word in brackets is the writer's
            yield start, end
    for found in re.finditer("|".join(map(re.escape, phrases)), text):
        start, end = found.start(), found.end() + text.startswith("c", found.end())  # an icon, when copied
        before, after = text[start - 1 : start], text[end : end + 1]
        if after == "\n" or not HAN.search(before + after):  # last in its line, or apart from any sentence
            yield start, end
