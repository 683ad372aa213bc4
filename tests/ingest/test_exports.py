"""Files as particular programs export them."""

# ruff: noqa: E501

import io
import mailbox
import shutil
import subprocess
import textwrap
import zipfile
from email.message import EmailMessage

import docx
import pandas as pd
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, csv_text, keys, one, pdf, saved, workbook, zipped
from textviz.analysis.overview import overview, report_table
from textviz.ingest.decode import previews

TITLES = ['"Hold short" misheard', "Smoke drills", "Wake near runways"]
PAPERS = [f"{title}\n\n{text}" for title, text in zip(TITLES, ENGLISH, strict=False)]
ANSWERS = [f"{ENGLISH[n % 4]} Flight {n}." for n in range(12)]
WISHES = [f"Give us more time for check {n}" if n % 2 else "N/A" for n in range(12)]
MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def table(texts):
    return csv_text([["id", "text"], *enumerate(texts * 6)])


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return document


def converted(path, suffix):
    profile = f"-env:UserInstallation={(path.parent.parent / 'office').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        suffix,
        "--outdir",
        path.parent / "out",
        path,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return path.parent / "out" / f"{path.stem}.{suffix}"


def repacked(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {x.replace(old, new): archive.read(x) for x in archive.namelist()}
    return zipped({name: part.replace(old.encode(), new.encode()) for name, part in parts.items()})


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("euc_kr", "엘리베이터가 또 고장났습니다. 빨리 고쳐 주세요."),
        ("cp1251", "Лифт снова не работает, просим починить его."),
        ("shift_jis", "エレベーターがまた故障しました。早く直してください。"),
        ("iso8859-2", "Przesyłka dotarła późno i była uszkodzona, proszę o zwrot pieniędzy."),
    ],
)
def test_other_encodings(encoding, text):
    assert one("t.csv", table([text]).encode(encoding)).texts == [text] * 6


@pytest.mark.parametrize(
    ("encoding", "texts", "stray", "shown"),
    [
        ("gb18030", ["It’s “late”，" + x for x in ENGLISH], b"", ""),
        ("gb18030", [*ENGLISH, "We landed in 北京"], b"", ""),
        ("utf-8", CHINESE, b"\xe9", "\ufffd"),
        ("utf-8", ["It’s “late”. " + x for x in ENGLISH], b"\xe9", "\ufffd"),
    ],
)
def test_garbled_text_is_never_passed_off_as_right(encoding, texts, stray, shown):
    content = table(texts).encode(encoding) + b"99,cost " + stray + b"5 more\n"
    right = [*texts * 6, f"cost {shown}5 more"]
    try:
        corpus = one("t.csv", content)
        assert corpus.texts == right or (
            "doubtful_encoding" in keys(corpus.notes) and "doubt" in repr(corpus)
        )
    except tv.TextvizError as error:
        assert "encoding is in doubt" in str(error)
    offered = previews(content)["preview"]
    assert offered[encoding] != offered["cp1252"] and "\ufffd" not in offered[encoding]
    assert one("t.csv", content, encoding=encoding).texts == right


def test_a_character_that_the_encoding_lacks_is_counted():
    corpus = one("t.csv", table(CHINESE).encode("gbk") + b"99,cost 5\x80 more\n", encoding="gbk")
    assert (corpus.texts, keys(corpus.notes)) == ([*CHINESE * 6, "cost 5\ufffd more"], ["undecoded"])


def test_entities_are_characters_in_the_text_and_stay_in_the_table():
    cell = "Fish &amp;amp; chips &gt; R&D; ?a=1&copy=2 &#8364;"
    corpus = one("t.csv", table([cell]))
    assert corpus.texts[0] == "Fish & chips > R&D; ?a=1&copy=2 €" and corpus.column("text")[0] == cell


@pytest.mark.parametrize(
    ("name", "names", "separator"),
    [
        ("Web of Science", "PT,AU,TI,SO,DE,AB,CR,IS,PY", "\t"),
        ("Web of Science", "Publication Type,Authors,Article Title,Source Title,Author Keywords,Abstract,"
         "Cited References,Issue,Publication Year", ","),
        ("Scopus", "Document Type,Authors,Title,Source title,Author Keywords,Abstract,References,Issue,Year", ","),
        ("CNKI", "来源库,作者,题名,中文刊名,关键词,摘要,引文,期,年", ","),
        ("CNKI", "SrcDatabase-来源库,Author-作者,Title-题名,Source-文献来源,Keyword-关键词,Summary-摘要,"
         "Fund-基金,Period-期,Year-年", ","),
    ],
)  # fmt: skip
def test_tables_of_papers(name, names, separator):
    references = "Lee A, 1990, On the safety of flight; " * 30
    rows = [
        ["J", "Lee, A", x, "Safety", "risk;;crew", ENGLISH[n], references + x, str(n % 2), "2021"]
        for n, x in enumerate(TITLES)
    ]
    rows = [names.split(","), *rows]
    content = "".join("\t".join(x) + "\t\r\n" for x in rows) if separator == "\t" else csv_text(rows)
    corpus = one("savedrecs.txt", content.encode("utf-16"))
    assert (corpus.texts, corpus.labels, str(corpus.dates[2])) == (
        PAPERS,
        [["risk", "crew"]] * 3,
        "2021-01-01",
    )
    assert name in report_table(corpus.origin, list(corpus.origin.report))["file_format"][0]
    assert corpus.keywords == ("crew", "risk") and not corpus.notes


@pytest.mark.parametrize(
    "record",
    [
        '@article{{same key,\n title = {{{{{0}}}}},\n Abstract = {{{1}}},\n year = 2021,\n keywords = "risk, crew"}}',
        "SrcDatabase-来源库: 期刊\nTitle-题名: {0}\nKeyword-关键词: risk;;crew\nSummary-摘要: {1}\nYear-年: 2021\n",
        "{{Reference Type}}: Journal Article\n{{Title}}: {0}\n{{Year}}: 2021\n{{Keywords}}: risk;crew\n{{Abstract}}: {1}",
        "【来源篇名】{0}\n【年代卷期】2021,(3)\n【关 键 词】risk/crew\n【摘要】{1}",
    ],
)
def test_records_of_papers(record):
    corpus = one("t.txt", "\n\n".join(record.format(*pair) for pair in zip(TITLES, ENGLISH, strict=False)))
    assert (corpus.texts, corpus.labels, str(corpus.dates[2])) == (
        PAPERS,
        [["risk", "crew"]] * 3,
        "2021-01-01",
    )


def test_latex_and_broken_entries_in_bibtex():
    content = r"""Scopus
        @string{j = "Safety"}
        @ARTICLE{a, title = {The {DNA} of M{\"u}ller \& Fran\c{c}ois}, journal = j,
          abstract = {Over 50% of \textit{all} crews, or 5\%, wrote to a@example.org}}
        @article{b, title = {Never closed
        @article{title = {Last}}"""
    corpus = one("t.bib", content)
    first = "The DNA of Müller & François\n\nOver 50% of all crews, or 5%, wrote to a@example.org"
    assert corpus.texts == [first, "Last"] and keys(corpus.notes) == ["broken_entries"]
    assert corpus.metadata["source"][0] == "Safety"


def test_pubmed_headings_and_doi():
    record = (
        "PMID- 1\nTI  - Lungs\nLID - S0140-6736(20)3 [pii]\nLID - 10.1000/x(20)3 [doi]\nAB  - Text.\n{}\n"
    )
    headings = ["MH  - *Pneumonia, Viral", "MH  - Pneumonia, Viral/*epidemiology/therapy\nMH  - Humans"]
    corpus = one("t.nbib", "\n".join(map(record.format, headings)))
    assert corpus.labels == [["Pneumonia, Viral"], ["Pneumonia, Viral", "Humans"]]
    assert corpus.metadata["doi"][0] == "10.1000/x(20)3"
    assert one("t.nbib", record.format(headings[0])).labels == [["Pneumonia, Viral"]]


NEWS = {
    "Nexis Uni": "{0}\nThe Gazette\nMarch {2}, 2024 Monday 9:00 AM GMT\nCopyright 2024 Gazette\nSection:\xa0NEWS\n"
    "Length:\xa09 words\nBody\n{1}\nGraphic\nA picture\nLoad-Date:\xa0April 5, 2024\nEnd of Document",
    "LexisNexis": "   {2} of 3 DOCUMENTS\n   The Gazette\n   March {2}, 2024 Monday\r   Edition 1\n{0}\n"
    "BYLINE: A. Lee\nLENGTH: 9 words\n{1}\nLOAD-DATE: April 5, 2024\n   Copyright 2024 Gazette",
    "Factiva": "News\n{0}\nBy A. Lee\n1,009 words\n{2} March 2024\n09:00\nThe Gazette\nGAZ\nEnglish\n"
    "Copyright 2024 Gazette\n{1}\nDocument GAZ000002024030{2}ek3100001",
    "Factiva tagged": "HD\n{0}\nBY\nA. Lee\nWC\n9 words\nPD\n{2} March 2024\nSN\nThe Gazette\nLA\nEnglish\n"
    "CY\n© 2024 Gazette\nLP\n{1}\nNS\ngcat : News\nAN\nDocument GAZ000002024030{2}ek3100001",
    "ProQuest": "_" * 60 + "\n{0}\nAuthor: Lee, A\nFull text: {1}\nSubject: Safety\nTitle: {0}\n"
    "Publication title: The Gazette\nPublication date: Mar {2}, 2024\nDatabase: News",
}  # fmt: skip


@pytest.mark.parametrize(("style", "suffix"), [*((x, "txt") for x in NEWS), ("Nexis Uni", "docx")])
def test_many_articles_in_one_file(style, suffix):
    cover = [
        "Date and Time: Friday, 5 April 2024",
        "Documents (3)",
        "1. A title | The Gazette",
        "Client: None",
    ]
    articles = [NEWS[style].format(x, ENGLISH[n], n + 1) for n, x in enumerate(TITLES)]
    lines = [*cover, *"\n".join(articles).split("\n")]
    corpus = one(f"t.{suffix}", "\n\n".join(lines) if suffix == "txt" else saved(word(*lines)))
    assert (corpus.texts, corpus.labels) == (PAPERS, [["The Gazette"]] * 3)
    assert list(map(str, corpus.dates)) == ["2024-03-01", "2024-03-02", "2024-03-03"]
    assert style.split(" tagged")[0] in corpus.origin.report[0].format


QUESTIONS = ["Which team are you in?", "What happened?", "What should we change?"]
QUALTRICS = ["StartDate", "EndDate", "ResponseId", "Status"]
IMPORT_IDS = ['{"ImportId":"startDate","timeZone":"Etc/GMT+8"}'] * 7
SURVEYS = {
    "Qualtrics": [[*QUALTRICS, "Q1", "Q2", "Q3"], ["Start", "End", "ID", "Type", *QUESTIONS], IMPORT_IDS],
    "Qualtrics in Excel": [
        [*QUALTRICS, "Q1", "Q2", "Q3"],
        ["开始日期", "结束日期", "ID", "类型", *QUESTIONS],
    ],
    "old Qualtrics": [["V1", "V2", "V3", "V4", "Q1", "Q2", "Q3"], [*QUALTRICS, *QUESTIONS]],
    "SurveyMonkey": [
        ["Start Date", "End Date", "Respondent ID", "Collector ID", *QUESTIONS],
        ["", "", "", "", "Response", "Open-Ended Response", "Open-Ended Response"],
    ],
    "a form of no known program": [["Timestamp", "Sent", "id", "Rating", *QUESTIONS]],
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("program", SURVEYS)
def test_surveys(program, suffix):
    rows = [
        ["2024-03-01 10:00", "2024-03-01 10:05", f"R_{n}", str(n % 2), ("Cabin", "Deck")[n % 2], x, WISHES[n]]
        for n, x in enumerate(ANSWERS)
    ]
    rows = [*SURVEYS[program], *rows]
    content = csv_text(rows) if suffix == "csv" else saved(workbook(s=rows))
    corpus = one(f"t.{suffix}", content)
    assert (corpus.texts, corpus.labels[1], corpus.ids[0]) == (ANSWERS, ["Deck"], "R_0")
    assert corpus.origin.layouts[0].questions == tuple(QUESTIONS[1:])
    assert keys(corpus.notes) == ["other_questions"] and corpus.rows[0] == len(SURVEYS[program]) + 1
    assert overview(one(f"t.{suffix}", content, text=QUESTIONS[2])).n_no_answer == 6
    both = one(f"t.{suffix}", content, text=QUESTIONS[1:])
    assert both.texts[:2] == [ANSWERS[0], f"{ANSWERS[1]}\n\n{WISHES[1]}"]


def test_ticked_options_are_labels_and_a_rating_is_a_number():
    names = [
        "序号",
        "提交答卷时间",
        "所用时间",
        "来源",
        "1、您的评分：",
        "2、您有什么意见？",
        "3、用过哪些服务？",
    ]
    said = ["电梯太慢", "(空)", "(空)", "车位不够", "(跳过)", "无"]
    ticked = ["物业维修服务┋社区卫生服务┋老年食堂", "老年食堂┋快递代收点┋儿童托管", "(空)"]
    rows = [
        [n, "2024/3/1 9:05", "40秒", "微信", (10, 9, 2)[n % 3], x, ticked[n % 3]] for n, x in enumerate(said)
    ]
    content = saved(workbook(s=[names, *rows]))
    corpus = one("t.xlsx", content)
    assert (corpus.texts, corpus.labels[1:3]) == (said, [["老年食堂", "快递代收点", "儿童托管"], []])
    assert (corpus.no_answer.sum(), corpus.is_duplicate.sum(), corpus.origin.layouts[0].name) == (
        4,
        0,
        "问卷星",
    )
    assert list(overview(one("t.xlsx", content, labels=names[4])).labels["label"]) == ["2", "9", "10"]


def test_a_merged_header_a_total_and_a_long_number():
    rows = [[n, 110101199003071234.0 + 4096 * n, "甲乙"[n % 2], x] for n, x in enumerate(CHINESE * 2)]
    header = [["序号", "基本信息", None, "诉求内容"], [None, "证件号", "类别", None]]
    book = workbook(s=[["汇总表"], *header, *rows, ["合计", None, None, "6件"], ["制表：办公室"]])
    book.active["J50000"] = " "
    corpus = one("t.xlsx", saved(book))
    assert corpus.texts == CHINESE * 2 and corpus.columns == ["序号", "证件号", "类别", "诉求内容"]
    assert corpus.metadata["证件号"][0] == "110101199003071000" and keys(corpus.notes) == ["total_rows"]
    assert len(one("t.csv", csv_text([["text", "stars"], ["Total", "5"], [ENGLISH[0], "4"]]))) == 2
    assert len(one("t.csv", csv_text([["kind", "text"], ["Part", ENGLISH[0]], ["Total", ENGLISH[1]]]))) == 2


def test_sheets_with_nearly_the_same_columns():
    first, second = [["id", "Text"], [1, ENGLISH[0]]], [["ID", "text", "city"], [2, ENGLISH[1], "Rome"]]
    corpus = one("t.xlsx", saved(workbook(jan=first, feb=second, codes=[["id", "name"], [1, "x"]])))
    assert (corpus.texts, corpus.ids, list(corpus.column("city"))) == (ENGLISH[:2], ["1", "2"], ["", "Rome"])


@pytest.mark.parametrize(
    ("cells", "options", "first", "notes"),
    [
        (["24/03/01", "24/03/15"], {}, "2024-03-01", ["assumed_year_first"]),
        (["24/03/01", "24/03/15"], {"day_first": True}, "2001-03-24", []),
        (["24/03/21", "15/03/21"], {}, "2021-03-24", []),
        (["11/03/01", "11/04/02"], {"year_first": True}, "2011-03-01", []),
        (["99/03/01", "98/12/31"], {}, "1999-03-01", []),
        (["1/20/65", "1/22/70"], {}, "1965-01-20", []),
    ],
)
def test_years_of_two_digits(cells, options, first, notes):
    corpus = one("t.csv", csv_text([["date", "text"], *zip(cells, ENGLISH, strict=False)]), **options)
    assert (str(corpus.dates[0]), keys(corpus.notes)) == (first, notes)


def test_headline_dates_are_those_of_the_dated_documents():
    seen = overview(tv.Corpus.from_texts(["a"] * 302, dates=["2021", "2022"] * 150 + ["1921", None]))
    assert (seen.span, seen.n_dated) == (("1921", "2022"), 301)


def test_mail(tmp_path):
    box = mailbox.mbox(tmp_path / "Inbox")
    ways = [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "gb2312"}, {"subtype": "html"}]
    for day, (text, way) in enumerate(zip(CHINESE, ways, strict=True), 1):
        message = EmailMessage()
        message["Subject"], message["Date"] = "投诉", f"{day} Mar 2024 23:00:00 +0800"
        message.set_content(f"<p>{text}</p>" if "subtype" in way else text, **way)
        if day == 1:
            message.add_alternative(f"<b>{text}</b>", subtype="html")
        message.add_attachment("an attached text", filename="a.txt")
        box.add(message)
    box.close()
    corpus = tv.read(tmp_path / "Inbox")
    assert (corpus.texts, str(corpus.dates[2]), corpus.metadata["subject"][0]) == (
        CHINESE,
        "2024-03-03",
        "投诉",
    )
    assert one("t.eml", message.as_bytes()).texts == CHINESE[2:]


@pytest.mark.parametrize(
    ("opening", "cue"),
    [
        ("WEBVTT\n\nNOTE a remark\n\n", "a/{n}\n0:0:{n}.0 --> 0:0:{n}.9 align:start\n<v {0}>{1}</v>\n\n"),
        ("WEBVTT\n\n", "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{0}: {1}\n\n"),
        ("WEBVTT\n\n", "00:00:0{n}.000 --> 00:00:0{n}.900\n({0})\n{1}\n\n"),
        ("", "{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{0}: <i>{1}</i>\r\n\r\n"),
    ],
)
def test_a_document_for_each_turn(opening, cue):
    said = [("Host", "How do you travel?"), ("Guest 1", "By bus,"), ("Guest 1", "mostly."), ("Host", "Why?")]
    corpus = one("t.txt", opening + "".join(cue.format(*x, n=n) for n, x in enumerate(said)))
    assert corpus.texts == ["How do you travel?", "By bus, mostly.", "Why?"]
    assert list(corpus.column("speaker")) == ["Host", "Guest 1", "Host"]


def test_subtitles_without_speakers_make_passages():
    corpus = one(
        "t.srt", "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{x}\n\n" for n, x in enumerate(ANSWERS))
    )
    assert " ".join(corpus.texts) == " ".join(ANSWERS) and len(corpus) == 3


def test_parquet():
    file = io.BytesIO()
    pd.DataFrame({"text": CHINESE, "tags": [["a", "b"], [], ["a"]], "n": [1, None, 3]}).to_parquet(file)
    corpus = one("t.parquet", file.getvalue())
    assert (corpus.texts, corpus.labels) == (CHINESE, [["a", "b"], [], ["a"]])
    assert list(corpus.metadata["n"]) == ["1", "", "3"]


def test_rtf_odt_and_epub():
    coded = ("".join(f"\\'{byte:x}" for byte in x.encode("gbk")) + r"\par " for x in CHINESE)
    assert one("t.doc", r"{\rtf1\ansi\ansicpg936 " + "".join(coded) + "}").texts == CHINESE
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "text")
    )
    body = "".join(f"<text:p>{x}</text:p>" for x in CHINESE)
    content = (
        f"<office:document-content {spaces}><office:body><office:text>{body}</office:text></office:body>"
    )
    odt = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": content + "</office:document-content>",
    }
    assert one("t.odt", zipped(odt)).texts == CHINESE
    epub = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>',
        "a.xhtml": f"<html><body>{body.replace('text:', '')}</body></html>",
    }
    assert one("t.epub", zipped(epub)).texts == CHINESE


def test_word_online_and_macros():
    content = saved(word(*CHINESE))
    assert one("t.docx", repacked(content, "document.xml", "document2.xml")).texts == CHINESE
    plain = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main"
    macros = repacked(content, plain, "application/vnd.ms-word.document.macroEnabled.main")
    assert one("t.docm", macros).texts == CHINESE


def test_only_visible_text_and_only_once():
    document = word()
    ruby = "<w:ruby><w:rt><w:r><w:t>diàn</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>电</w:t></w:r></w:rubyBase></w:ruby>"
    runs = [
        ruby,
        "<w:rPr><w:vanish/></w:rPr><w:t>答案</w:t>",
        '<w:rPr><w:vanish w:val="0"/></w:rPr><w:t>梯</w:t>',
    ]
    document.element.body.insert(
        0, parse_xml(f"<w:p {nsdecls('w')}><w:r>{'</w:r><w:r>'.join(runs)}</w:r></w:p>")
    )
    assert one("t.docx", saved(document)).texts == ["电梯"]
    deck = pptx.Presentation()
    text = "<a:p><a:r><a:t>电梯</a:t></a:r></a:p>"
    both = f"<mc:Choice>{text}</mc:Choice><mc:Fallback>{text}</mc:Fallback>"
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes.element
    shapes.append(parse_xml(f"<mc:AlternateContent {MC} {nsdecls('a')}>{both}</mc:AlternateContent>"))
    assert one("t.pptx", saved(deck)).texts == ["电梯"]


@pytest.mark.parametrize("suffix", ["doc", "docx", "rtf", "odt", "xlsx", "xls", "ods"])
def test_saved_again_by_libreoffice(suffix, tmp_path, needs):
    needs(shutil.which("soffice"), "LibreOffice")
    sheet = suffix in ("xlsx", "xls", "ods")
    rows = [[n, pd.Timestamp(2024, 3, n + 1), "甲乙"[n % 2], x] for n, x in enumerate(CHINESE)]
    path = tmp_path / ("t.xlsx" if sheet else "t.docx")
    (workbook(s=[["汇总"], [], ["编号", "日期", "类别", "内容"], *rows]) if sheet else word(*CHINESE)).save(
        path
    )
    again, before = tv.read(converted(path, suffix)), tv.read(path)
    assert again.table().equals(before.table()) and list(again.rows) == list(before.rows)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.html", "<p>Some words.</p>" * 10_000),
        ("t.md", "Some words.\n\n" * 10_000),
        ("t.html", "".join(f"<p><FONT size={n}>Some words." for n in range(10_000))),
        ("t.txt", "<div>\n" + "<p>Some words.</p>\n" * 10_000 + "</div>\n"),
    ],
    ids=["html", "markdown", "fonts", "misnamed"],
)
def test_long_pages(name, content):
    assert one(name, content).texts == ["Some words."] * 10_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.html", "<DIV>" * 6_000 + "words" + "</DIV>" * 6_000, "nesting"),
        ("t.html", "<span>" * 6_000, "nesting"),
        ("t.xml", "<a>" * 100_000 + "words" + "</a>" * 100_000, "depth"),
        ("t.txt", "\\documentclass{article}\n\\begin{document}\nWords.", "LaTeX"),
        ("t.txt", "AU  - Lee\nAU  - Kim\nPY  - 2021\nJO  - Safety\nER  - \n", "RIS"),
        ("t.txt", "Scopus\nEXPORT DATE: 5 April 2024\n\nLee A.\nA title\n", "Scopus"),
        ("t.txt", "<1>\nAuthor\n  Lee A\nTitle\n  Smoke\nSource\n  Safety\n", "Ovid"),
        ("t.txt", "TI:  Smoke\nAU:  Lee-A\nSO:  Safety\n", "AU / TI"),
    ],
    ids=range(8),
)
def test_refused_by_name(name, content, message):
    with pytest.raises(tv.TextvizError, match=message):
        one(name, content)


@pytest.mark.parametrize("style", ["Factiva", "Factiva tagged", "Nexis Uni", "LexisNexis"])
def test_a_paragraph_that_begins_like_a_field_is_kept(style):
    body = "By noon the fog had gone.\nIN THE end we landed.\nLA was warm."
    text = "\n".join(NEWS[style].format(x, body, n + 1) for n, x in enumerate(TITLES))
    corpus = one("t.txt", text.replace("\n", "\n\n"))
    assert corpus.texts == [f"{x}\n{body}".replace("\n", "\n\n") for x in TITLES]


def test_factiva_as_a_web_page():
    fields = {"SE": "Local", "HD": "{0}", "PG": "26", "WC": "9 mots", "PD": "29 décembre 2011", "ET": "15:32"}
    fields |= {"SN": "La Gazette", "CY": "Gazette 2011.", "LP": "<p>{1}</p>", "NS": "gcat : News"}
    fields |= {"AN": "Document GAZETT0020111229e7ct0001r"}
    rows = "".join(f"<tr><td><b>{tag}</b>&nbsp;</td><td>{x}</td></tr>" for tag, x in fields.items())
    corpus = one(
        "t.html", "".join(f"<table>{rows}</table>".format(*x) for x in zip(TITLES, ENGLISH, strict=False))
    )
    assert (corpus.texts, corpus.labels[0], str(corpus.dates[0])) == (PAPERS, ["La Gazette"], "2011-12-29")


@pytest.mark.parametrize("style", ["Factiva", "Nexis Uni"])
def test_news_in_a_pdf(style):
    title = "Airline promises new drills after smoke fills the cabin on a night flight"
    body = " ".join(ENGLISH * 2)
    broken = [textwrap.fill(title, 60), textwrap.fill(body, 80)]
    corpus = one("t.pdf", pdf(["\n".join(NEWS[style].format(*broken, n) for n in (1, 2)).split("\n")]))
    assert [" ".join(x.split()) for x in corpus.texts] == [f"{title} {body}"] * 2
    assert (corpus.labels, str(corpus.dates[0])) == ([["The Gazette"]] * 2, "2024-03-01")


def test_proquest_fields_that_are_not_known_stay_out_of_the_text():
    record = (
        "_" * 60 + "\nAbstract: {1}\nAdvisor: Lee\nPublication year: 2014\nTitle: {0}\nUniversity: Leeds\n"
    )
    text = "".join(record.format(*x) for x in zip(TITLES, ENGLISH, strict=False))
    assert one("t.txt", text.replace("\n", "\n\n")).texts == PAPERS


def test_pubmed_xml():
    headings = ["Humans", "Drug-Related Side Effects and Adverse Reactions"]
    record = (
        "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><DateRevised><Year>2020</Year></DateRevised>"
        "<Article><PubDate><Year>2011</Year></PubDate><ArticleTitle>{1}</ArticleTitle>"
        "<Abstract><AbstractText>{2}</AbstractText></Abstract></Article><MeshHeadingList>"
        + "".join(f'<DescriptorName MajorTopicYN="N">{x}</DescriptorName>' for x in headings)
        + "</MeshHeadingList></MedlineCitation></PubmedArticle>"
    )
    records = "".join(record.format(n + 7, x, ENGLISH[n]) for n, x in enumerate(TITLES))
    corpus = one("t.xml", f"<PubmedArticleSet>{records}</PubmedArticleSet>")
    assert (corpus.texts, corpus.labels[0], corpus.ids[0]) == (PAPERS, headings, "7")
    assert str(corpus.dates[0]) == "2011-01-01"
    alone = record.format(7, TITLES[0], ENGLISH[0])
    assert (
        one("t.xml", f"<PubmedArticleSet>{alone}</PubmedArticleSet>".replace("Humans", "Humans" * 30)).texts
        == PAPERS[:1]
    )


def test_scopus_leaves_braces_unmatched():
    entry = "@ARTICLE{{a,\ntitle={{Disks}},\nabstract={{{}}},\nyear={{2013}},\n}}\n"
    corpus = one("t.bib", entry.format("Of 1 in{2 each.") + entry.format("Of L10} films."))
    assert corpus.texts == ["Disks\n\nOf 1 in2 each.", "Disks\n\nOf L10 films."] and not corpus.notes


@pytest.mark.parametrize(
    "record",
    [
        "OWN - ERIC\nTI  - {}\nOT  - Safety\nDP  - 2000\nAB  - {}\nISSN - ISSN-1234-4567\n\n",
        "TY  - JOUR\nT1  - {}\nKW  - *Safety\nY1  - 2000//\nN2  - {}\nER  - \n\n",
    ],
)
def test_eric_and_psycinfo(record):
    corpus = one("t.txt", "".join(map(record.format, TITLES, ENGLISH)))
    assert (corpus.texts, corpus.labels[0], str(corpus.dates[0])) == (PAPERS, ["Safety"], "2000-01-01")


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("Zotero", "Item Type,Title,Publication Title,Date Added,Publication Year,Abstract Note,Manual Tags"),
        (
            "IEEE Xplore",
            "Authors,Document Title,Publication Title,Online Date,Publication Year,Abstract,IEEE Terms",
        ),
    ],
)
def test_zotero_and_ieee(name, names):
    rows = [["a", x, "Safety", "4 Feb 2024", 2013, ENGLISH[n], "air;crew"] for n, x in enumerate(TITLES)]
    corpus = one("t.csv", csv_text([names.split(","), *rows]))
    assert (corpus.texts, corpus.labels[0], str(corpus.dates[0])) == (PAPERS, ["air", "crew"], "2013-01-01")
    assert corpus.origin.layouts[0].name == name


@pytest.mark.parametrize(
    ("name", "names", "time"),
    [
        (
            "腾讯问卷",
            "编号,开始答题时间,结束答题时间,地理位置省,UA,1.班组,2.发生了什么？,",
            "21-Feb-2021 20:26:58",
        ),
        ("Microsoft Forms", "Id,Start time,Completion time,Name,Email,Team,Your story,", "2/21/21 20:26:58"),
    ],
)
def test_tencent_and_microsoft_forms(name, names, time):
    rows = [
        [n + 1, time, time, "甲乙丙"[n % 3], f"{ENGLISH[0] * 2} {n}", ("Cabin", "Deck")[n % 2], x, ""]
        for n, x in enumerate(ANSWERS)
    ]
    corpus = one("t.csv", csv_text([names.split(","), *rows]))
    assert (corpus.texts, corpus.labels[1], str(corpus.dates[0])) == (ANSWERS, ["Deck"], "2021-02-21")
    assert corpus.origin.layouts[0].name == name


def test_youtube_sbv():
    corpus = one("t.sbv", "".join(f"0:00:0{n}.378,0:00:0{n}.900\n{x}\n\n" for n, x in enumerate(ENGLISH)))
    assert (corpus.texts, corpus.origin.report[0].format) == ([" ".join(ENGLISH)], "SBV")


def test_mail_that_names_the_wrong_encoding_is_noted():
    content = f"MIME-Version: 1.0\nContent-Type: text/plain; charset=gb2312\n\n{CHINESE[0]}好啊\n"
    assert keys(one("t.eml", content).notes) == ["garbled_messages"]


def test_rtf_without_hidden_text_and_deletions():
    runs = r"{Kept}{\v answer \{1\}}{\deleted\revauthdel1 gone}{ in} C:\\v\v  unseen\v0  and {\vertalt end}."
    assert one("t.rtf", r"{\rtf1\ansi " + runs + "}").texts == [r"Kept in C:\v and end."]


@pytest.mark.parametrize("suffix", ["ppt", "odp"])
def test_slides_saved_by_libreoffice(suffix, tmp_path, needs):
    needs(shutil.which("soffice"), "LibreOffice")
    deck = pptx.Presentation()
    for text in CHINESE:
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = text
    deck.save(tmp_path / "t.pptx")
    assert tv.read(converted(tmp_path / "t.pptx", suffix)).texts == CHINESE


def test_latex_commands_with_arguments():
    title = r"\emph{Fast} \sqrt{n} \url{a.org} \href{b}{c} \textcolor{d}{e} \alpha\ and Stra{\ss}e"
    corpus = one("t.bib", "@article{a,\ntitle={" + title + "},\n}")
    assert corpus.texts == ["Fast n a.org bc de α and Straße"]
