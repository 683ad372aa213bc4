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


def encoding_of(data: bytes) -> str | None:
    """None for what is not text."""
    import chardet

    return chardet.detect(
        data.replace(b"\x1a", b" "),  # DOS's end-of-file mark would make a short text look binary
        max_bytes=len(data) or 1,
        include_encodings=ENCODINGS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]


def without_surrogates(text: str) -> str:
    """Half an emoji, as in a post cut short, cannot be saved or shown; it becomes U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
