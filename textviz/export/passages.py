"""Each topic's passages, with their speakers and places, as one Word file or sheet."""

from bisect import bisect_left, bisect_right
from itertools import groupby

import numpy as np
import pandas as pd

from textviz import progress
from textviz.errors import TextvizError
from textviz.export.report.blocks import Report, Section, Text
from textviz.export.tables import worded, workbook_bytes
from textviz.ingest.places import places, questions
from textviz.ingest.sentences import sentence_ends
from textviz.models.topic_model import TopicModel
from textviz.wording import say

MOST_IN_WORD = 20_000  # passages, which are some two thousand pages


def _sentences(text: str, spans: list[tuple[int, int]]) -> str:
    """The whole sentences of `text` in which the `spans` lie."""
    ends = sorted({0, *sentence_ends(text), len(text)})
    wanted = {n for start, end in spans for n in range(bisect_right(ends, start) - 1, bisect_left(ends, end))}
    parts = (
        ("" if n - 1 in wanted or n == min(wanted) else " … ") + text[ends[n] : ends[n + 1]]
        for n in sorted(wanted)
    )
    return " ".join("".join(parts).split())


def passage_table(model: TopicModel) -> pd.DataFrame:
    """A row for each document under each shown topic of `model`, indexed by the topic's number."""
    corpus, own = model.terms.corpus, model.passages
    order = np.lexsort((own.rows, own.topics))
    order = order[np.isin(own.topics[order], model.shown)]
    keys, texts = list[tuple[int, int]](), []
    for (topic, row), group in groupby(order, lambda n: (own.topics[n], own.rows[n])):
        progress.report(len(keys) / len(order))
        keys.append((topic, row))
        texts.append(_sentences(corpus.texts[row], [(own.starts[n], own.ends[n]) for n in group]))
    topics, rows = np.array(keys, np.int64).reshape(-1, 2).T
    about = corpus.listing(rows, opening=0)
    source = corpus.source_column if corpus.source_column != "chapter" else ""
    speakers = corpus.column(source).to_numpy()[rows] if source else ""
    columns = {
        "theme": [model.topics[k].theme for k in topics],
        "topic": np.array(model.titles, object)[topics],
        "speaker" if source == "speaker" else "source": speakers,
        "place": places(corpus)[rows],
        "id": about["id"],
        "date": about["date"],
        "labels": about["labels"].where(about["labels"] != speakers, ""),
        "question": questions(corpus)[rows],
        "passage": texts,
    }
    table = pd.DataFrame(columns).set_axis(topics)
    return table.loc[:, table.ne("").any() | table.columns.isin(["topic", "passage"])]


def _section(title: str, rows: pd.DataFrame) -> Section:
    count = say("annotate.passage_count", n=len(rows))
    if "speaker" in rows:
        count = say("annotate.passages_by", passages=count, n=rows["speaker"].nunique())
    blocks = [Text(count, "note")]
    for row in rows.to_dict("records"):
        row["id"] = "" if row.get("place") else f"#{row['id']}"
        row["question"] = row.get("question") and say("annotate.asked", question=row["question"][:300])
        about = map(row.get, ("speaker", "place", "id", "date", "labels", "question"))
        blocks += [Text(row["passage"], "quote"), Text(" · ".join(filter(None, about)), "source")]
    return Section(title, tuple(blocks))


def passages_bytes(model: TopicModel, form: str) -> bytes:
    """The `passage_table` as "xlsx", or as "docx" with a heading for each topic."""
    table, title = passage_table(model), say("annotate.passages_title")
    if form == "xlsx":
        return workbook_bytes([(title, worded(table))])
    if len(table) > MOST_IN_WORD:
        raise TextvizError("annotate.too_many_passages", count=len(table), limit=MOST_IN_WORD)
    from textviz.export.report import word
    from textviz.export.report.office import Pictures

    sections = []
    for k in sorted(model.shown, key=lambda k: model.topics[k].theme):
        heading = " › ".join(filter(None, [model.topics[k].theme, model.titles[k]]))
        sections.append(_section(heading, table[table.index == k]))
    report = Report(title, model.terms.corpus.name, False, tuple(sections))
    return word.write(report, Pictures(report))
