import io
import runpy
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

import textviz as tv
from textviz.export.matrices import gensim_bytes
from textviz.export.tables import csv_bytes, workbook_bytes

HOSTILE = [
    "=1+1",
    "@SUM(A1)",
    "+1",
    "-2+3",
    " =1",
    "{=1+1}",
    "<r><t>x</t></r>",
    "http://a.example",
    "007",
    "价格",
]


def test_csv_opens_in_excel_and_holds_no_formula():
    content = csv_bytes(pd.DataFrame({"=head": HOSTILE, "n": -1.5}))
    assert content.startswith(b"\xef\xbb\xbf'=head,n\r\n'=1+1,-1.5\r\n")
    back = pd.read_csv(io.BytesIO(content), dtype=str)["'=head"].tolist()
    assert back == [f"'{x}" for x in HOSTILE[:5]] + HOSTILE[5:]


def test_a_workbook_keeps_text_as_text():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook_bytes([("a/b[1]" * 9, pd.DataFrame({"=head": HOSTILE}))]))
    )
    cells = [row[0] for row in book.worksheets[0].iter_rows()]
    assert [cell.value for cell in cells] == ["=head", *HOSTILE]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_every_kind_of_cell_reads_back_from_a_long_sheet():
    moment, day = datetime(2024, 2, 29, 13, 45, 10), datetime(1999, 12, 31)
    mixed = [" a & <b>\r\n", "\x1b_x0041_x0042_", True, day, None, 1e-20, -7, "😀"] * 300
    table = pd.DataFrame({"mixed": pd.array(mixed, object), "when": moment, "n": range(2400)})
    content = workbook_bytes([("empty", pd.DataFrame()), ("cells", table)], exact=True)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = book.get_sheet_by_index(1, load_merged_cells=False).to_python()
    assert [row[0] for row in rows[1:]] == [{None: "", day: day.date()}.get(x, x) for x in mixed]
    sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True).worksheets[1]
    assert [row[1:] for row in sheet.values] == [("when", "n"), *((moment, n) for n in range(2400))]


def test_gensim_reads_the_same_corpus_and_topics(tmp_path):
    model = tv.lda(tv.preprocess(tv.sample("hotline")), n_topics=4)
    zipfile.ZipFile(io.BytesIO(gensim_bytes(model))).extractall(tmp_path)
    loaded = runpy.run_path(str(tmp_path / "load.py"))
    assert list(loaded["corpus"])[7] == loaded["dictionary"].doc2bow(model.terms.tokens(7))
    np.testing.assert_allclose(loaded["lda"].get_topics(), model.topic_term, atol=1e-6)
    assert loaded["for_pyldavis"]["vocab"] == model.terms.vocabulary


def test_a_long_csv_has_one_header_and_blanks_for_missing_numbers(monkeypatch):
    monkeypatch.setattr("textviz.export.tables._ROWS", 2)
    table = pd.DataFrame({"x": [0.25, np.nan, 1234567.0], "n": [1, 2, 3]}, index=[7, 7, 8])
    assert csv_bytes(table).decode("utf-8-sig").split() == ["x,n", "0.25,1", ",2", "1234567,3"]
    assert csv_bytes(table[:0]).decode("utf-8-sig") == "x,n\r\n"


def test_the_coword_matrix_keeps_words_that_are_also_our_headings():
    texts = ["reason direction weight river", "reason weight boat", "direction river boat", "boat weight"] * 9
    terms = tv.preprocess(tv.Corpus.from_texts(texts), default_stop_words=False, drop_boilerplate=False)
    book = openpyxl.load_workbook(io.BytesIO(tv.workbook(tv.lda(terms, n_topics=2))))
    headings = next(next(sheet for sheet in book if sheet.title.endswith("Co-word matrix")).values)
    assert {"reason", "direction", "weight"} <= set(headings)
