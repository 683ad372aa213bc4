"""Where a corpus came from: what the user asked for, and what was found and guessed in each file."""

from dataclasses import dataclass, field, fields
from typing import Any

from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.wording import Note, catalogue, say

UNITS = ("none", "line", "paragraph", "sentence", "length")
SEVERAL = ("text", "labels", "as_written")  # the options that take several columns
PER_FILE = ("encoding", "separator", "header", "sheet")


@dataclass(frozen=True)
class ReadOptions:
    """None is guessed; "" and () mean that there is none. `read` describes each."""

    text: tuple[str, ...] | None = None
    labels: tuple[str, ...] | None = None
    date: str | None = None
    id: str | None = None
    label_separator: str | None = None
    day_first: bool | None = None
    split: str | None = None
    length: int | None = None
    # (file, value); the file "" stands for all
    encoding: tuple[tuple[str, str], ...] = ()
    separator: tuple[tuple[str, str], ...] = ()
    header: tuple[tuple[str, int], ...] = ()
    sheet: tuple[tuple[str, str], ...] = ()
    year_first: bool | None = None
    source: str | None = None
    as_written: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        check_split(self.split, self.length)

    @classmethod
    def of(cls, **keywords: Any) -> "ReadOptions":
        """From the keywords of `read`."""
        given = {name: value for name, value in keywords.items() if value is not None}
        for name in given.keys() & SEVERAL:
            columns = [given[name]] if isinstance(given[name], str | int) else given[name]
            given[name] = tuple(str(column) for column in columns if column != "")
        for name in given.keys() & PER_FILE:
            by_file = given[name] if isinstance(given[name], dict) else {"": given[name]}
            given[name] = tuple(by_file.items())
        return cls(**given)

    @classmethod
    def among(cls, arguments: dict[str, Any]) -> "ReadOptions":
        """From the `arguments` of a function that takes some keywords of `read`, and others."""
        return cls.of(**{x.name: arguments.get(x.name) for x in fields(cls)})

    def keywords(self) -> dict[str, Any]:
        """The keywords of `read` that give these options."""
        given = {x.name: getattr(self, x.name) for x in fields(self) if getattr(self, x.name) != x.default}
        for name in given.keys() & SEVERAL:
            given[name] = given[name][0] if len(given[name]) == 1 else list(given[name])
        for name in given.keys() & PER_FILE:
            by_file = dict(given[name])
            given[name] = by_file[""] if list(by_file) == [""] else by_file
        return given

    def for_file(self, option: str, file: str) -> Any:
        """The value of `option`, one of PER_FILE, for the file named `file`; None where it is guessed."""
        by_file = dict(getattr(self, option))
        return by_file.get(file, by_file.get(""))


@dataclass(frozen=True)
class Layout:
    """What each column is used for, in the files that have these columns."""

    columns: tuple[str, ...]
    text: tuple[str, ...]
    labels: tuple[str, ...] = ()
    date: str = ""
    id: str = ""
    label_separator: str = ""
    day_first: bool | None = None  # None where no date begins with a day or a month
    year_first: bool | None = None  # None where no date could begin with a year of two digits
    name: str = ""  # of the program whose export it is, where that is known
    questions: tuple[str, ...] = ()  # the columns of a survey's open answers
    main_text: str = ""  # of several text columns, the one that is kept only within the texts
    source: str = ""  # the column that says whose words a row holds

    @property
    def is_prose(self) -> bool:
        """Whether each of its files is one text."""
        return self.columns[:3] == ("text", "title", "date")

    @property
    def has_turns(self) -> bool:
        """Whether each row is a turn in a conversation."""
        return self.columns[:2] == ("text", "speaker") and "position" in self.columns


def column_title(name: str) -> str:
    """A column's `name` for a reader. Those that textviz gives to a bibliography's fields are translated."""
    return say(f"fields.{name}") if f"fields.{name}" in catalogue() else name


@dataclass(frozen=True)
class FileReport:
    """How one file was read, or why it was not."""

    name: str  # within the folder or archive that was given
    format: str = ""
    encoding: str = ""
    separator: str | None = None  # None where the format has none; "" for one column
    header: int | None = None  # the row of column names, from 1; 0 where there is no such row
    sheet: str = ""  # "" where several were read
    sheets: tuple[str, ...] = ()
    split: str = "none"
    layout: int = -1  # a place in Origin.layouts
    documents: int = 0
    notes: tuple[Note, ...] = ()
    skipped: Note | None = None  # why it was not read
    batch: int = 0  # the number of the Batch that it came with; 0 for the first reading


@dataclass(frozen=True)
class Batch:
    """Documents that were added to a corpus together."""

    number: int  # from 1, as in `Corpus.batches`; that of a batch that was taken out is not used again
    name: str
    files: tuple[str, ...] = ()  # as in Origin
    options: ReadOptions = field(default_factory=ReadOptions)
    columns: tuple[tuple[str, str], ...] = ()  # (its column, the corpus's), where the user matched them
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Origin:
    """The files of a corpus, and how they were read."""

    files: tuple[str, ...] = ()  # the names given, without the folders above them
    sample: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    layouts: tuple[Layout, ...] = ()
    report: tuple[FileReport, ...] = ()
    index: tuple[str, ...] = ()  # the columns that were a DataFrame's index
    batches: tuple[Batch, ...] = ()  # those that were added; `files` and `options` are of the first reading


def check_split(unit: str | None, length: int | None) -> None:
    """Refuses a `unit` or a `length` that no text can be split by."""
    if unit is not None:
        require_among("split", unit, UNITS)
    if length is not None and length < 1:
        raise TextvizError("ingest.bad_length")
