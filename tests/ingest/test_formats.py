"""Text files, JSON, XML, literature exports, web pages, PDF, Word and PowerPoint."""

import gzip
import json
import textwrap

import docx
import pandas as pd
import pptx
import pytest

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, keys, one, pdf, saved, zipped
from textviz.ingest.read import read_uploads

PARAGRAPHS = [
    "自然语言处理是人工智能的重要方向，研究如何让计算机理解人类的语言，并且在翻译和检索中得到广泛应用。",
    "主题模型从大量文档中找出反复出现的话题，每个话题由一组经常同时出现的词语来表示，便于人们浏览语料。",
]
RECORDS = [{"id": f"00{n}", "text": x, "label": "ab"[n % 2]} for n, x in enumerate(CHINESE)]


def wrapped(text, width):
    return [text[n : n + width] for n in range(0, len(text), width)]


def test_a_document_a_line():
    corpus = one("t.txt", "\n".join(CHINESE) + "\n")
    assert (corpus.texts, list(corpus.sources)) == (CHINESE, [0, 1, 2])
    assert one("t.txt", "\n".join(CHINESE), split="none").texts == ["\n".join(CHINESE)]


@pytest.mark.parametrize(
    "lines", [[f"第{n}号线路今天运行正常" for n in range(30)], [f"Line {n} is fine." for n in range(30)]]
)
def test_lines_of_one_length_are_not_taken_for_wrapped(lines):
    assert one("t.txt", "\n".join(lines)).texts == lines


def test_label_tab_text():
    corpus = one(
        "t.txt", "".join(f"{x}\t{y}\n" for x, y in zip(["供暖", "交通", "环卫"], CHINESE, strict=True))
    )
    assert (corpus.texts, corpus.labels) == (CHINESE, [["供暖"], ["交通"], ["环卫"]])
    assert len(set(corpus.sources)) == 3
    assert one("t.txt", "".join(f"\t{x}\n" for x in ENGLISH)).texts == ENGLISH


def test_a_novel_is_split_by_paragraph():
    paragraphs = [" ".join(ENGLISH[n:] + ENGLISH[:n]) for n in range(4)] * 3
    corpus = one("novel.txt", "CHAPTER I\n\n" + "\n\n".join(textwrap.fill(x, 60) for x in paragraphs))
    assert corpus.texts == ["CHAPTER I\n" + paragraphs[0], *paragraphs[1:]]
    assert set(corpus.sources) == {0}


def test_one_endless_line_is_split_by_length():
    corpus = one("t.txt", PARAGRAPHS[0] * 200)
    assert "".join(corpus.texts) == PARAGRAPHS[0] * 200
    assert all(400 < len(x) <= 500 and x.endswith("。") for x in corpus.texts[:-1])


def test_a_few_long_files_are_split_and_labelled_by_name():
    corpus = read_uploads([(f"{x}.txt", "\n".join(ENGLISH * 30).encode()) for x in ("good", "bad")])
    assert {x: len(y) for x, y in corpus.label_rows.items()} == {"good": 120, "bad": 120}


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_hard_wrapped_chinese_text(between):
    assert one("t.txt", between.join("\n".join(wrapped(x, 15)) for x in PARAGRAPHS)).texts == PARAGRAPHS


def test_hard_wrapped_chinese_pdf_with_running_heads():
    lines = [line for x in PARAGRAPHS * 3 for line in wrapped(x, 15)]
    pages = [["语料研究", *lines[n : n + 6], f"－{n // 6 + 1}－"] for n in range(0, len(lines), 6)]
    assert one("t.pdf", pdf(pages)).texts == PARAGRAPHS * 3
    two = [["语料研究", *half] for half in (lines[:7], lines[7:])]
    assert one("t.pdf", pdf(two)).texts == PARAGRAPHS * 3


def test_markup_and_control_characters_make_no_words():
    text = "<p>engine&nbsp;failure</p><script>var tracker;</script> https://example.org/path \x00 \x1a"
    files = [(f"{n}.txt", f"{text} %E6%9D%8E%E7%99%BD".encode()) for n in range(3)]
    corpus = read_uploads(files, encoding="utf-8")
    assert set(tv.preprocess(corpus).vocabulary) == {"engine", "failure", "李白"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        json.dumps({"total": 3, "result": {"items": RECORDS, "page": 1}}),
        json.dumps({x["id"]: {"text": x["text"], "label": x["label"]} for x in RECORDS}),
        "\n".join(json.dumps(x, ensure_ascii=False) for x in RECORDS),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
        *(pd.DataFrame(RECORDS).to_json(orient=x) for x in ("columns", "index", "split", "table")),
    ],
)
@pytest.mark.parametrize("name", ["t.json", "t.jsonl.gz"])
def test_json(name, content):
    corpus = one(name, gzip.compress(content.encode()) if name.endswith("gz") else content)
    assert (corpus.texts, corpus.ids, corpus.labels) == (
        CHINESE,
        ["000", "001", "002"],
        [["a"], ["b"], ["a"]],
    )


def test_json_values():
    content = (
        '{"text": "cut \\ud83d", "labels": [1, "a;b"], "user": {"age": 7.50}}\n{"text": null, "x": true}'
    )
    corpus = one("t.jsonl", content)
    assert (corpus.texts, corpus.labels) == (["cut \ufffd", ""], [["1", "a;b"], []])
    assert corpus.metadata.to_dict("list") == {"user.age": ["7.50", ""], "x": ["", "true"]}
    assert one("t.json", json.dumps(CHINESE)).texts == CHINESE
    with pytest.raises(tv.TextvizError, match="Line 3 is not valid JSON"):
        one("t.jsonl", '{"text": "a"}\n\n{"text": \n{"text": "c"}')


@pytest.mark.parametrize(
    "record",
    [
        "<doc id='{id}'><label>{label}</label><text>{text}</text></doc>",
        "<review id='{id}' category='{label}'>{text}</review>",
        "<doc><id>{id}</id><tags><tag>{label}</tag></tags><body><p>{text}</p></body></doc>",
        "<item id='{id}'><category>{label}</category><summary><![CDATA[<b>{text}</b>]]></summary></item>",
    ],
)
@pytest.mark.parametrize(
    "frame", ["<?xml version='1.0' encoding='GBK'?><a><name>x</name><b>{}</b></a>", "{}"]
)
def test_xml(record, frame):
    corpus = one("t.xml", frame.format("".join(record.format(**x) for x in RECORDS)).encode("gbk"))
    assert (corpus.texts, corpus.ids, corpus.labels) == (
        CHINESE,
        ["000", "001", "002"],
        [["a"], ["b"], ["a"]],
    )


def test_xml_prose_and_entities():
    assert one("t.xml", f"<book><p>{ENGLISH[0]}</p><p>A <i>second</i> one.</p></book>").texts == [
        ENGLISH[0],
        "A second one.",
    ]
    declared = '<!DOCTYPE a [<!ENTITY b "words">]><a>Some <!-- unseen -->&b;</a>'
    assert one("t.xml", declared).texts == ["Some words"]


def test_xml_entities_reach_no_file_and_cannot_grow_without_limit(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    outside = f'<!ENTITY e9 SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
    growing = '<!ENTITY e0 "words">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declared in (outside, growing):
        with pytest.raises(tv.TextvizError, match="not valid XML"):
            one("t.xml", f"<!DOCTYPE a [{declared}]><a>Some &e9;</a>")


@pytest.mark.parametrize(
    ("kind", "record"),
    [
        ("RIS", "TY  - JOUR\nTI  - {0}\nAB  - {1}\n{2}\nPY  - 2021///\nKW  - 主题\nKW  - 文本\nER  - \n"),
        (
            "RefWorks",
            "RT Journal Article\nSR 1\nT1 {0}\nYR 2021\nvo 3\nK1 主题;文本;\nAB {1}\n{2}\nDS CNKI\n",
        ),
        ("EndNote", "%0 Journal Article\n%T {0}\n%D 2021\n%K 主题\n文本\n%X {1}\n{2}\n%W CNKI\n"),
        ("Web of Science", "PT J\nTI {0}\nDE 主题; 文本\nAB {1}\n   {2}\nPY 2021\nER\n"),
        ("PubMed", "PMID- 1\nDP  - 2021 Mar\nTI  - {0}\nAB  - {1}\n      {2}\nOT  - 主题\nOT  - 文本\n"),
    ],
)
def test_literature_exports(kind, record):
    corpus = one("export.txt", "\n".join(record.format("研究", x[:9], x[9:]) for x in PARAGRAPHS))
    assert corpus.origin.report[0].format == kind
    assert corpus.texts == [f"研究\n\n{x}" for x in PARAGRAPHS]
    assert (corpus.labels, str(corpus.dates[1])) == ([["主题", "文本"]] * 2, "2021-01-01")


def test_a_web_page_without_its_furniture():
    page = f"""<html><head><title>Reports</title><style>p {{ color: red }}</style></head><body>
        <nav><a href="/">Home</a></nav><div>Sign in</div><script>var tracker</script>
        <div><p>{ENGLISH[0]}</p><p>Fish&nbsp;&amp; <b>ch</b>ips.<br>Next line.</p><p>自然语
        言处理。</p></div><footer>All rights reserved</footer></body></html>"""
    corpus = one("t.html", page)
    assert corpus.texts == [ENGLISH[0], "Fish & chips.\nNext line.", "自然语言处理。"]
    assert corpus.metadata["title"][0] == "Reports"
    assert keys(corpus.origin.report[0].notes) == ["page_furniture"]


def test_markdown():
    corpus = one("t.md", "---\ndate: 2021-03-04\n---\nSome **bold**\n[words](http://x.org).\n\n- An item.\n")
    assert (corpus.texts, str(corpus.dates[0])) == (["Some bold words.", "An item."], "2021-03-04")


def test_word_with_a_table():
    document = docx.Document()
    document.add_paragraph(CHINESE[0][:4]).add_run(CHINESE[0][4:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = CHINESE[1]
    document.add_paragraph(CHINESE[2])
    assert one("t.docx", saved(document)).texts == CHINESE


def test_powerpoint_with_notes():
    deck = pptx.Presentation()
    for text in CHINESE[:2]:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = "标题", text
    slide.notes_slide.notes_text_frame.text = CHINESE[2]
    assert one("t.pptx", saved(deck)).texts == [f"标题\n{CHINESE[0]}", f"标题\n{CHINESE[1]}\n{CHINESE[2]}"]


def test_an_opendocument_spreadsheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = [("text", "label"), *((x["text"], x["label"]) for x in RECORDS)]
    table = "".join(f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in rows)
    spaces = (
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text")
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    corpus = one("t.ods", zipped(files))
    assert (corpus.texts, corpus.labels) == (CHINESE, [["a"], ["b"], ["a"]])
