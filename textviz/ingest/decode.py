"""Bytes to text, by chardet. Where it is in doubt, the user chooses among previews."""

import html
import re
from html.entities import html5

import pandas as pd

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5 (HKSCS)",
    "cp1252": "Windows-1252",
    "cp932": "Shift JIS",
    "euc_jis_2004": "EUC-JP",
    "cp949": "EUC-KR",
    "cp1250": "Windows-1250",
    "iso8859-2": "ISO-8859-2",
    "cp1251": "Windows-1251",
    "koi8-r": "KOI8-R",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp874": "Windows-874",
    "mac-roman": "Mac Roman",
    "ascii": "ASCII",
    "utf-8-sig": "UTF-8 (BOM)",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
}
# chardet's confidence. Below the first the user must choose, and below the second the doubt is noted.
UNKNOWN, SURE = 0.025, 0.8
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,30};)")


def detect(data: bytes) -> tuple[str | None, float]:
    """The encoding of `data`, or None for what is not text, and chardet's confidence in it."""
    import chardet

    found = chardet.detect(
        data.replace(bytes(4), b"    "),  # the NUL padding of a database's export would look binary
        max_bytes=len(data) or 1,
        include_encodings=ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )
    return found["encoding"], found["confidence"]


def decoded(data: bytes) -> str:
    """`data` in its likeliest encoding, where nobody can be asked."""
    return data.decode(detect(data)[0] or "utf-8", "replace")


def preview(data: bytes, encoding: str) -> str:
    """A line of `data` in `encoding`, from where encodings begin to differ."""
    text = data[:1_000_000].decode(encoding, "replace")
    start = max(found.start() - 15, 0) if (found := re.search(r"[^\x00-\x7f\ufeff]", text)) else 0
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text[start : start + 60]).split())


def previews(data: bytes) -> pd.DataFrame:
    """For each encoding: its name, a `preview` of `data`, and the characters that do not fit it."""
    offered = [name for name in ENCODINGS if name not in ("ascii", "utf-8-sig", "utf-16", "utf-32")]
    rows = [
        (ENCODINGS[name], preview(data, name), data[:1_000_000].decode(name, "replace").count("\ufffd"))
        for name in offered
    ]
    return pd.DataFrame(rows, offered, ["encoding", "preview", "undecoded"])


def without_surrogates(text: str) -> str:
    """Half an emoji in `text`, as in a post cut short, cannot be saved or shown; it becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def without_entities(text: str) -> str:
    """`text` with "&amp;" and the like, which exports of web text leave behind, as the characters meant."""

    def meant(found: re.Match[str]) -> str:
        known = found[1][0] == "#" or found[1] in html5
        return html.unescape("&" + found[1]) if known else "&" + found[1]

    return _ENTITY.sub(meant, text) if "&" in text else text
