"""Where a document stands in its interview, chat or book, and what stands round it."""

import numpy as np
import pandas as pd

from textviz.cache import cached
from textviz.ingest.corpus import Corpus
from textviz.ingest.formats.transcripts import is_interviewer
from textviz.ingest.origin import FileReport

_ASKING = 0.4  # of an interviewer's turns hold a question; others' hold under half as many


def is_running(corpus: Corpus) -> np.ndarray:
    """A mask of the documents that are the turns of a conversation or the pieces of a text."""

    def runs(file: FileReport) -> bool:
        layout = corpus.origin.layouts[file.layout]
        return layout.has_turns or file.split not in ("none", "line" if layout.is_prose else "")

    return np.array([*(not x.skipped and runs(x) for x in corpus.origin.report), False])[corpus.files]


def _minute(start: str) -> float:
    parts = start.split(":")
    seconds = sum(int(x) * 60**n for n, x in enumerate(reversed(parts)) if x.isdecimal())
    return seconds // 60 if len(parts) > 1 else np.nan


def positions(corpus: Corpus) -> tuple[str, np.ndarray] | None:
    """The unit, "chapter", "minute" or "position", and each document's place in its file by it, or NaN.

    None unless the documents are turns, or pieces of texts. The chapters of two books have nothing in common.
    """
    layouts = corpus.origin.layouts
    if not (is_running(corpus).any() and all(x.has_turns or x.is_prose for x in layouts)):
        return None
    if all("chapter" in layout.columns for layout in layouts):
        chapters = pd.Series(pd.to_numeric(corpus.column("chapter"), errors="coerce"), dtype=float)
        are_several_books = chapters.groupby(corpus.files).unique().explode().dropna().duplicated().any()
        return None if are_several_books else ("chapter", chapters.to_numpy(float))
    if all("start" in layout.columns for layout in layouts):
        return "minute", np.array(list(map(_minute, corpus.column("start"))), float)
    whole = corpus if corpus.whole is None else corpus.whole
    places = pd.Series(whole.files).groupby(whole.files).cumcount().to_numpy(float) + 1
    return "position", np.where(is_running(corpus), places[corpus.whole_rows], np.nan)


def interviewers(corpus: Corpus) -> list[str]:
    """The speakers of `corpus` who are called the interviewer, or who mostly ask and say little."""
    if not any(layout.has_turns and not layout.date for layout in corpus.origin.layouts):
        return []
    asks = ["?" in text or "？" in text for text in corpus.texts]
    turns = pd.DataFrame({"speaker": corpus.column("speaker"), "asks": asks, "length": corpus.lengths})
    found = []
    for _, part in turns[turns["speaker"] != ""].groupby(corpus.files[turns["speaker"] != ""]):
        named = [name for name in part["speaker"].unique() if is_interviewer(name)]
        first = part.groupby("speaker")["asks"].sum().idxmax()
        own, others = part[part["speaker"] == first], part[part["speaker"] != first]
        is_asker = own["asks"].mean() >= max(2 * others["asks"].mean(), _ASKING)
        found += named or ([first] if is_asker and own["length"].mean() < others["length"].mean() else [])
    return list(dict.fromkeys(map(str, found)))


def places(corpus: Corpus) -> np.ndarray:
    """For each document that is a turn or a piece of a text: its file, and its chapter, time or number."""
    found = corpus.metadata.reindex(columns=["file", "heading", "start", "position"], fill_value="")
    turn = ("#" + found["position"]).where((found["start"] == "") & (found["position"] != ""), "")
    parts = zip(found["file"], found["heading"], found["start"], turn, is_running(corpus), strict=True)
    return np.array([" · ".join(filter(None, x[:-1])) if x[-1] else "" for x in parts], object)


def neighbours(corpus: Corpus, row: int, step: int, count: int = 2) -> list[tuple[str, str]]:
    """The speaker and text of `count` documents before (`step` -1) or after (1) `row`, in their order.

    They are those of the file, so an interviewer who was left out is among them.
    """
    if not is_running(corpus)[row]:
        return []
    pieces = corpus.whole is None or (corpus.whole_rows == corpus.whole_rows[row]).sum() > 1
    whole, place = (corpus, row) if pieces or corpus.whole is None else (corpus.whole, corpus.whole_rows[row])
    near = [x for x in (place + step * n for n in range(1, count + 1)) if 0 <= x < len(whole)]
    near = sorted(x for x in near if whole.files[x] == whole.files[place])
    speakers = whole.metadata.get("speaker")
    return [("" if speakers is None else speakers.iloc[x], whole.texts[x]) for x in near]


def questions(corpus: Corpus) -> np.ndarray:
    """For each turn, the one before it if that is another's question or the interviewer's; else ""."""
    whole = corpus if corpus.whole is None else corpus.whole
    if not any(layout.has_turns for layout in corpus.origin.layouts):
        return np.full(len(corpus), "", object)
    speakers, texts = whole.column("speaker"), pd.Series(whole.texts, dtype=object)
    asks = texts.str.endswith(("?", "？")) | speakers.isin(interviewers(whole))
    is_answered = (speakers != speakers.shift(-1)) & (np.diff(whole.files, append=-2) == 0)
    return texts.where(asks & is_answered, "").shift(fill_value="").to_numpy()[corpus.whole_rows]


def question_before(corpus: Corpus, row: int) -> list[tuple[str, str]]:
    """The one of `questions` for `row`, as `neighbours` would give it."""
    return [("", text) for text in [cached(questions, corpus)[row]] if text]
