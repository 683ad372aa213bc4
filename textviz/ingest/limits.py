"""The limits on what is read. Passing one refuses the whole reading, not one file of it."""

from textviz.errors import TextvizError

FILE_BYTES = 4_000_000_000
UNPACKED_BYTES = 4_000_000_000  # all archives of one reading together
# A gzip file does not state its size, so it must be unpacked to be measured. No real text packs this
# tightly, and stopping here refuses a small bomb within a second or two.
GZIP_RATIO, GZIP_ALWAYS = 100, 500_000_000
NESTING = 3  # archives within archives
HTML_DEPTH = 5_000
FILES = 1_000_000
DOCUMENTS = 2_000_000
COLUMNS = 5_000


class LimitError(TextvizError):
    """A limit was passed."""


def check_documents(count: int) -> None:
    """Refuses a `count` of documents that is past the limit."""
    if count > DOCUMENTS:
        raise LimitError("ingest.too_many_documents", limit=DOCUMENTS)
