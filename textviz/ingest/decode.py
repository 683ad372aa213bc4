"""Bytes to text, by chardet."""

ENCODINGS = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 (BOM)",
    "gb18030": "GBK / GB18030",
    "big5hkscs": "Big5 (HKSCS)",
    "cp1252": "Windows-1252",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
}
# NUL padding, backspace, DOS's end-of-file mark and a terminal's escape would make a short text look binary.
_STRAYS = (bytes(4), b"\x08", b"\x1a", b"\x1b")


def encoding_of(data: bytes) -> str | None:
    """None for what is not text."""
    import chardet

    for stray in _STRAYS:
        data = data.replace(stray, b" " * len(stray))
    return chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]


def without_surrogates(text: str) -> str:
    """Half an emoji, as in a post cut short, cannot be saved or shown; it becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
