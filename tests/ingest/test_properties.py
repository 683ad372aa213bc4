"""A table reads back as it was written, and no bytes end in anything but a corpus or a TextvizError."""

import csv
import gzip
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.making import CHINESE, ENGLISH, csv_text, one, pdf, saved, workbook, zipped
from textviz import TextvizError
from textviz.fingerprint import fingerprint
from textviz.ingest.split import pieces

# An encoding can be told only from natural text, so each cell has some, with awkward characters around it.
SIMPLIFIED, TRADITIONAL, WESTERN = (
    "小区的暖气不热，已经一个星期了",
    "佢哋嘅服務很好，環境也十分乾淨",
    "the café’s “best” crème",
)
ENCODINGS = dict.fromkeys(["utf-8", "utf-8-sig", "utf-16", "gbk", "gb18030"], SIMPLIFIED)
ENCODINGS |= {"big5hkscs": TRADITIONAL, "cp1252": WESTERN}
AWKWARD = st.lists(st.sampled_from([*",;\t|\"'\n \\=", "NA", "007", "word"]), max_size=6).map("".join)


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(ENCODINGS)),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n"]),
    st.permutations(range(3)),
    st.lists(
        st.tuples(AWKWARD, AWKWARD, st.sampled_from(["NA", "null", "007", "a b"])), min_size=2, max_size=8
    ),
)
def test_a_table_reads_back(encoding, separator, quoting, line_end, order, cells):
    rows = [[f"{before}{ENCODINGS[encoding]}{after}", label, after] for before, after, label in cells]
    written = [[row[n] for n in order] for row in [["text", "label", "other"], *rows]]
    content = csv_text(written, delimiter=separator, quoting=quoting, lineterminator=line_end)
    corpus = one("t.csv", content.encode(encoding))
    read = zip(corpus.texts, corpus.labels, corpus.metadata["other"], strict=True)
    assert [[text, *labels, other] for text, labels, other in read] == rows


TABLE = [["id", "text", "date", "labels"], *([n, x, "3/4/2021", "a;b"] for n, x in enumerate(ENGLISH))]
SOUND = {
    "t.csv": csv_text(TABLE).encode(),
    "t.txt": "\n".join(CHINESE).encode("gbk"),
    "t.json": json.dumps({"a": [dict(zip(TABLE[0], row, strict=True)) for row in TABLE]}).encode(),
    "t.jsonl": b'{"text": "one", "a": {"b": [1]}}\n["two"]\n"three"\n',
    "t.xml": b"<a><b c='d'><text>words</text></b><b><text>more</text></b></a>",
    "t.html": b"<html><title>a</title><nav>b</nav><div><p>words<br>more</p><table><tr><td>x</table></div>",
    "t.md": b"---\ntitle: a\n---\n# One\n\ntwo *three*",
    "t.ris": b"TY  - JOUR\nTI  - one\nmore\nPY  - 2021\nER  - \n",
    "t.xls": b"<table><tr><td>text</td></tr><tr><td>words</td></tr></table>",
    "t.xlsx": saved(workbook(a=TABLE)),
    "t.pdf": pdf([CHINESE]),
    "t.zip": zipped({"a/b.txt": "words", "c/中文.txt": "more"}, "gbk"),
    "t.csv.gz": gzip.compress(csv_text(TABLE).encode(), mtime=0),
    "t.bib": b'@string{j="J"}\n@article{a,\n title={M{\\"u}ller 5% \\textit{x}}, journal=j}\n'
    b'@misc{a,title="b"}',
    "t.nbib": b"PMID- 1\nTI  - one\n      two\nMH  - *A, b/c\nLID - 10.1000/x [doi]\nPMID- 2\nAB  - more\n",
    "t.vtt": b"WEBVTT\n\n0:01.0 --> 0:02.0\n<v A>one</v>\nB: two\n\n2\n0:03,0 --> 0:04,0\n>> three\n",
    "t.mbox": b"From a 10:00 2024\nSubject: =?gbk?b?tec=?=\nDate: 4 Mar 2024 10:00 +0800\n"
    b'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html; charset=gbk\n'
    b"\none\n--b--\n",
    "uni.txt": b"One\nPaper\nMarch 4, 2024\nSection: a\nBody\nwords\nLoad-Date: b\nEnd of Document\n" * 2,
    "old.txt": b"1 of 2 DOCUMENTS\n\nPaper\n\nMarch 4, 2024\n\nOne\n\nLENGTH: 1\n\nwords\n\n" * 2,
    "q.csv": b"StartDate,EndDate,ResponseId,Q1\nStart,End,ID,Why?\n{a},{b},{c},{d}\n24/03/01,1,R,words\n",
    "m.csv": "序号,信息,,内容\n,日期,类别,\n1,2021,甲,电梯坏了\n2,2022,乙,车位不够\n合计,,,2件\n".encode(),
    "t.rtf": rb"{\rtf1\ansi one\par two}",
}
SYNTAX = [
    *'\n\r\t,;|"[]{}:<>/\\\x00 ',
    "text",
    "date",
    "label",
    "1",
    "2021",
    "中",
    "null",
    "<a>",
    "</a>",
    "sep=",
    '"a"',
]
NOISE = st.binary(max_size=30) | st.lists(st.sampled_from(SYNTAX), max_size=30).map(
    lambda x: "".join(x).encode()
)
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "some words", "2021"]),
    lambda x: (
        st.lists(x, max_size=3) | st.dictionaries(st.sampled_from(["text", "data", "columns", "a", ""]), x)
    ),
)


def check(name, content):
    with suppress(TextvizError):
        corpus = one(name, content)
        sizes = map(len, (corpus.labels, set(corpus.ids), corpus.dates, corpus.sources, corpus.metadata))
        assert set(sizes) == {len(corpus)} != {0}
        assert "".join(corpus.texts).encode() and fingerprint(corpus)
        assert len(corpus.source_table()) == len(corpus) == len(corpus.rows)


@settings(max_examples=600)
@given(st.sampled_from(sorted(SOUND)), NOISE, st.floats(0, 1), st.integers(0, 40), st.booleans())
def test_any_bytes_end_in_a_corpus_or_a_message(name, noise, place, gap, alone):
    start = int(place * len(SOUND[name]))
    check(name, noise if alone else SOUND[name][:start] + noise + SOUND[name][start + gap :])


@settings(max_examples=150)
@given(JSON)
def test_any_json_ends_in_a_corpus_or_a_message(value):
    check("t.json", json.dumps(value))


@given(
    st.lists(st.sampled_from([*ENGLISH, *CHINESE, "\n", "\n\n", " ", "Mr.", "\u3000\u3000"])).map("".join),
    st.sampled_from(["line", "paragraph", "sentence", "length"]),
    st.integers(1, 80),
)
def test_splitting_loses_only_white_space(text, unit, length):
    cut = pieces(text, unit, length)
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert unit != "length" or max(map(len, cut)) <= length
