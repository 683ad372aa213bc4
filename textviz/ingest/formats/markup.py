"""HTML, by lexbor, and Markdown, by markdown-it. Of a whole web page, only the article is kept."""

import re
from collections import Counter
from typing import Any

from textviz.errors import TextvizError
from textviz.han import UNSPACED_RANGES
from textviz.ingest import limits
from textviz.ingest.columns import Columns
from textviz.ingest.formats.file import File

_UNSEEN = "script, style, noscript, template, svg, iframe, select, button, rt, rp, [hidden]"
_FURNITURE = "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]"
_BLOCKS = "p, div, section, article, li, dd, dt, tr, blockquote, pre, figcaption, h1, h2, h3, h4, h5, h6"
_CONTAINERS = {"div", "section", "article", "main", "form", "center", "table", "tbody", "tr", "td"}
_DATE = (
    "meta[property='article:published_time'], meta[name=date i], meta[name=pubdate i], [property='dc:date']"
)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*)")
# These change no text, and the parser would open each that is left unclosed again in every paragraph.
_STYLING = re.compile(r"(?i)</?(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?:\s[^<>]*)?>")
_NEVER_CLOSED = {"br", "hr", "img", "input", "link", "meta", "wbr", "col", "area", "source", "param", "embed"}
_SELDOM_CLOSED = {"p", "a", "li", "dd", "dt", "tr", "td", "th", "option"}
_ARTICLE_SHARE = 0.85
_BREAK, _PARAGRAPH = "\ufdd0", "\ufdd1"  # not characters, so in no text
_WRAPPED_CHINESE = re.compile(rf"(?<=[{UNSPACED_RANGES}])[ \t]*\n\s*(?=[{UNSPACED_RANGES}])")


def _check_depth(html: str) -> None:
    """The parser's time grows with the square of the depth, so the tags are counted first."""
    stack: list[str] = []
    counts: Counter[str] = Counter()
    for found in _TAG.finditer(html):
        name = found[2].lower()
        if counts[name] and (found[1] or name in ("p", "a")):
            while (closed := stack.pop()) != name:
                counts[closed] -= 1
            counts[name] -= 1
        if not (found[1] or name in _NEVER_CLOSED or (name in _SELDOM_CLOSED and name in stack[-2:])):
            stack.append(name)
            counts[name] += 1
            if len(stack) > limits.HTML_DEPTH:
                raise TextvizError("ingest.too_deep")


def _parse(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    html = _STYLING.sub("", html)
    _check_depth(html)
    page = LexborHTMLParser(html)
    _remove(page, _UNSEEN)
    return page


def _remove(page: Any, selector: str) -> None:
    for node in reversed(page.css(selector)):  # the innermost first
        node.decompose()


def _text(node: Any) -> str:
    for block in node.css(_BLOCKS):
        if block.mem_id != node.mem_id:  # comparing nodes would write out the HTML of both
            block.insert_before(_PARAGRAPH)
            block.insert_after(_PARAGRAPH)
    for selector, mark in (("br", _BREAK), ("td, th", " ")):
        for found in node.css(selector):
            found.insert_after(mark)
    blocks = _WRAPPED_CHINESE.sub("", node.text()).split(_PARAGRAPH)
    lines = ([" ".join(x.split()) for x in block.split(_BREAK)] for block in blocks)
    return "\n\n".join(filter(None, ("\n".join(block).strip() for block in lines)))


def text_of_html(html: str) -> str:
    """The visible text of `html`, with a blank line between paragraphs."""
    body = _parse(html).body
    return _text(body) if body else ""


def _size(text: str) -> int:
    return len(text) - sum(map(text.count, " \n\t\r\f\xa0\u3000"))


def _amount(node: Any) -> int:
    """The characters that are not in links."""
    return _size(node.text()) - sum(_size(a.text()) for a in node.css("a"))


def _article(body: Any) -> Any:
    """The smallest part of the page that holds nearly all of its text."""
    least = max(_ARTICLE_SHARE * _amount(body), 1)
    for _ in range(40):
        inner = next((x for x in body.iter() if x.tag in _CONTAINERS and _amount(x) >= least), None)
        if inner is None:
            break
        body = inner
    return body


def read_html(file: File) -> Columns:
    """The article in `file`, with its title and date."""
    file.facts["format"] = "HTML"
    page = _parse(file.text())
    if not (body := page.body):
        return file.prose("")
    title, dated = page.css_first("title"), page.css_first(_DATE)
    heading = " ".join(title.text().split()) if title else ""
    date = (dated.attributes.get("content") or "") if dated else ""
    whole = _size(body.text())
    has_menus = bool(page.css_first(_FURNITURE)) or len(page.css("a")) >= 10
    _remove(page, _FURNITURE)
    text = _text(_article(body) if has_menus else body)
    if has_menus and (left_out := whole - _size(text)) > 0:
        file.tell("ingest.page_furniture", count=left_out)
    return file.prose(text, heading, date)


def read_html_table(file: File) -> Columns:
    """Many systems export a web page's table under the name of an Excel file."""
    file.facts["format"] = "HTML"
    rows = [
        [_text(cell) for cell in row.iter() if cell.tag in ("td", "th")]
        for row in _parse(file.text()).css("tr")
    ]
    if not rows:  # such as the XML of Excel 2003
        raise TextvizError("ingest.unsupported")
    return file.columns(rows, file.header_row(rows))


def read_markdown(file: File) -> Columns:
    """The text of `file`, with the title and date of its front matter."""
    from markdown_it import MarkdownIt

    file.facts["format"] = "Markdown"
    text, fields = file.text(), {}
    if front := re.match(r"---\n(\w+:.*?)\n---\n", text, re.DOTALL):
        fields = dict(re.findall(r"^(title|date): *[\"']?(.*?)[\"']?$", front[1], re.MULTILINE))
        text = text[front.end() :]
    return file.prose(text_of_html(MarkdownIt().enable("table").render(text)), **fields)
