"""Public files and corpora, read with no settings."""

import gzip
import json

import pandas as pd
import pytest

import textviz as tv
from tests.ingest.making import csv_text, one
from textviz.ingest.decode import without_entities


def test_asrs_export(shared):
    corpus = tv.read(shared / "files/asrs_export.csv")
    layout = corpus.origin.layouts[0]
    assert (layout.text, layout.labels, layout.date, layout.id) == (
        ("Narrative",),
        ("Anomaly",),
        "Date",
        "ACN",
    )
    assert len(corpus) == 1241 and all(corpus.texts) and all(corpus.metadata["Synopsis"])
    assert "Conflict NMAC" in corpus.label_rows


@pytest.mark.parametrize(
    ("name", "count", "present", "absent"),
    [
        ("address.html", 17, "A free people ought not only to be armed", "Filed Under"),
        ("lines_big5.txt", 14_429, "長青學苑", "\ufffd"),
        ("news_gbk.txt", 10, "普吉岛", "&nbsp;"),
        ("学前教育法.docx", 170, "国家实行学前教育制度", "\ufffd"),
        ("民营经济促进法.pdf", 113, "民营经济人士健康成长，构建高水平", "－2－"),
    ],
)
def test_documents(shared, name, count, present, absent):
    texts = tv.read(shared / "files" / name).texts
    assert len(texts) == count
    assert present in "\n".join(texts) and absent not in "\n".join(texts)


@pytest.mark.parametrize("name", ["20ng", "asrs", "sogou", "zh_laws", "zh_reviews"])
def test_corpora_also_as_csv_and_excel(shared, name, tmp_path):
    path = shared / "corpora" / f"{name}.jsonl.gz"
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        table = pd.DataFrame(map(json.loads, lines))
    labels = list(table["labels"]) if "labels" in table else [[x] for x in table["label"]]
    corpus = tv.read(path)
    assert corpus.source_table()["text"].tolist() == list(table["text"])
    texts = list(map(without_entities, table["text"]))
    assert (corpus.texts, corpus.labels, corpus.ids) == (texts, labels, list(table["id"]))
    table = table.map(lambda x: "; ".join(x) if isinstance(x, list) else x.replace("\r", "\n"))
    corpus = one("t.csv", csv_text([table.columns, *table.to_numpy()]))
    assert (list(corpus.column("text")), corpus.labels) == (list(table["text"]), labels)
    part = table[table["text"].str.len() < 30_000].iloc[::20]  # Excel's cells hold no more
    options = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    part.to_excel(tmp_path / "t.xlsx", index=False, engine="xlsxwriter", engine_kwargs=options)
    corpus = tv.read(tmp_path / "t.xlsx")
    assert list(corpus.column("text")) == list(part["text"])
    assert corpus.labels == [labels[row] for row in part.index]
