"""The sample corpora. data/samples/README.md gives the origin of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from textviz.checks import require_among
from textviz.ingest.corpus import Corpus
from textviz.ingest.origin import ReadOptions
from textviz.ingest.read import read
from textviz.paths import DATA


@dataclass(frozen=True)
class Sample:
    """A corpus that comes with the package, and the settings that suit it."""

    file: str
    title: str
    reading: dict[str, Any] = field(default_factory=dict)  # keywords of `read`
    text: dict[str, Any] = field(default_factory=dict)  # keywords of `preprocess`
    n_topics: int = 10


SAMPLES = {
    "reviews": Sample("reviews.csv", "Hotel reviews", {"labels": "hotel"}, n_topics=20),
    "sotu": Sample("sotu.csv.gz", "State of the Union, 1982–2020", {"labels": "party"}),
    "hotline": Sample("hotline.csv", "市民热线留言"),
    # With these settings the vocabulary is the eleven words of the textbook example.
    "nine_titles": Sample(
        "nine_titles.csv",
        "Nine book titles",
        text={"lemmas": False, "min_docs": 2, "stop_words": ("little", "edition")},
        n_topics=3,
    ),
}


def sample(
    name: str = "sotu",
    *,
    text: str | Sequence[str] | None = None,
    labels: str | Sequence[str] | None = None,
    date: str | None = None,
    id: str | None = None,
    source: str | None = None,
    as_written: str | Sequence[str] | None = None,
    label_separator: str | None = None,
    day_first: bool | None = None,
    year_first: bool | None = None,
    split: str | None = None,
    length: int | None = None,
) -> Corpus:
    """A sample corpus. `name` is "sotu", "reviews", "hotline" or "nine_titles".

    text, labels, date, id, source, as_written, label_separator, day_first, year_first, split, length:
        as for `read`
    """
    require_among("sample", name, SAMPLES)
    chosen = SAMPLES[name]
    options = ReadOptions.among(locals())
    corpus = read(DATA / "samples" / chosen.file, encoding="utf-8", **chosen.reading | options.keywords())
    return replace(corpus, name=chosen.title, origin=replace(corpus.origin, sample=name, options=options))
