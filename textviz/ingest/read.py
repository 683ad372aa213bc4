"""Files to a Corpus."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from textviz.ingest.corpus import Corpus


def read(paths: Any, *, text: Any = None, labels: Any = None, date: Any = None) -> Corpus:
    path = Path(paths[0] if isinstance(paths, list | tuple) else paths)
    if ".jsonl" in path.suffixes:
        table = pd.read_json(path, lines=True, dtype=False, convert_dates=False)
    else:
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
    text, date = text or "text", date or "date"
    labels = labels or next((x for x in ("labels", "label") if x in table), None)
    corpus = Corpus.from_texts(table[text], table[labels] if labels else None)
    if date in table:
        days = pd.to_datetime(table[date], format="ISO8601", errors="coerce")
        corpus = replace(corpus, dates=days.to_numpy().astype("datetime64[D]"))
    if "id" in table:
        corpus = replace(corpus, ids=list(table["id"].astype(str)))
    rest = table.drop(columns=[text, labels, date, "id"], errors="ignore").astype(str)
    return replace(corpus, metadata=rest, name=path.name)
