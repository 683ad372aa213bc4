"""CSV and Excel: separators, quotes, headers and the guessing of columns."""

from datetime import date, datetime

import pytest
import xlwt

from tests.ingest.making import CHINESE, ENGLISH, csv_text, keys, one, saved, workbook
from textviz import TextvizError
from textviz.ingest.read import read_table, read_uploads

ROWS = [["id", "text", "label"], *([str(n), x, "ab"[n % 2]] for n, x in enumerate(ENGLISH, 1))]
HONG_KONG = ["佢哋嘅服務好好，環境都幾乾淨，下次會再嚟。", "機器學習是人工智慧的一個分支，應用十分廣泛。"]
EUROPEAN = ["The café’s crème brûlée was “naïve” – and cost €9.", "A second visit was better."]


def test_several_encodings_in_one_upload():
    cases = [(x, CHINESE) for x in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk")]
    cases += [("gb18030", [*CHINESE, "𠮷野家的牛肉饭。"]), ("big5hkscs", HONG_KONG), ("cp1252", EUROPEAN)]
    corpus = read_uploads([(f"{x}.csv", "\n".join(["text", *texts]).encode(x)) for x, texts in cases])
    assert corpus.texts == [text for _, texts in cases for text in texts]
    assert [x.encoding for x in corpus.origin.report] == [x.replace("gbk", "gb18030") for x, _ in cases]


def test_an_encoding_is_overridden_for_one_file():
    files = [("a.txt", "Привет, мир".encode("cp1251")), ("b.txt", CHINESE[0].encode("gbk"))]
    assert read_uploads(files, encoding={"a.txt": "cp1251"}).texts == ["Привет, мир", CHINESE[0]]
    assert keys(one("b.txt", b"abc \xff def", encoding="utf-8").notes) == ["undecoded"]
    with pytest.raises(TextvizError, match="klingon"):
        one("b.txt", "abc", encoding="klingon")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_separators_line_ends_and_large_cells(separator, line_end):
    rows = [*ROWS, ["5", "two\nlines, and more", "a"], ["6", "long text " * 20_000, "b"]]
    corpus = one("t.csv", csv_text(rows, delimiter=separator, lineterminator="\n").replace("\n", line_end))
    assert corpus.texts == [row[1] for row in rows[1:]]
    assert corpus.labels == [[row[2]] for row in rows[1:]]
    assert not corpus.notes


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["It rained, so we stayed in.", "She left, and he followed.", "No, thanks.", "Well, it works."],
        ["cheap, fast, and good", "slow, but fine", "no commas here", "one, two, three, four"],
        ["很好,下次再来", "太慢了,不推荐", "味道一般,价格偏贵", "服务周到,环境干净"],
        ["Fine; I will go.", "Stop; look around.", "Wait; then run."],
        ["Good product, works well", "Bad service, never again", "Nice text, clear print"],
    ],
)
def test_one_column_of_sentences_is_not_split(name, sentences):
    assert one(name, "\n".join(sentences)).texts == sentences
    assert one("t.csv", "\n".join(["text", *sentences])).texts == sentences
    assert one("t.csv", csv_text([["评论内容"], *([x] for x in sentences)])).texts == sentences


@pytest.mark.parametrize(
    "above",
    [
        [["Safety reports"]],
        [[], [], ["Safety reports, 2021", "", ""], []],
        [["Exported:", "2021-03-04"], ["By:", "the archive"]],
        [["Report", "Report", "Analysis"]],
        [["Comments"], []],
    ],
)
def test_the_header_is_found_below_other_rows(above):
    for name, content in (("t.csv", csv_text(above + ROWS)), ("t.xlsx", saved(workbook(a=above + ROWS)))):
        corpus = one(name, content)
        assert (corpus.texts, corpus.ids) == (ENGLISH, list("1234"))
        assert corpus.origin.report[0].header == len(above) + 1


def test_a_footer_is_no_document():
    corpus = one("t.csv", csv_text([*ROWS, [], ["Total: 4 rows"]]))
    assert (corpus.texts, keys(corpus.notes)) == (ENGLISH, ["below_table"])
    assert one("t.csv", "text,label\nfirst,a\nsecond,\n\nthird,\n").texts == ["first", "second", "third"]


def test_nul_padding_does_not_make_text_binary():
    assert one("t.txt", CHINESE[0].encode("gbk") + bytes(40)).texts[0].startswith(CHINESE[0])


def test_two_header_rows_and_repeated_names():
    rows = [["", "First", "First", "Second"], ["ACN", "Date", "Narrative", "Narrative"], []]
    rows += [[str(70 + n), "202103", x, "Also: " + x[:9]] for n, x in enumerate(ENGLISH)]
    corpus = one("t.csv", csv_text(rows))
    assert corpus.origin.layouts[0].columns == ("ACN", "Date", "Narrative", "Narrative (Second)")
    assert corpus.texts == ENGLISH
    joined = one("t.csv", csv_text(rows), text=["narrative", "Narrative (Second)"])
    assert joined.texts[0] == ENGLISH[0] + "\n\nAlso: The engin"


def test_blank_and_repeated_names():
    corpus = one(
        "t.csv", csv_text([["", "note", "note", ""], *([n, "x", x, ""] for n, x in enumerate(ENGLISH))])
    )
    assert corpus.origin.layouts[0].columns == ("column 1", "note", "note (2)")
    assert corpus.texts == ENGLISH


@pytest.mark.parametrize(
    "header",
    [
        ["Timestamp", "What went wrong on your last flight, in your own words?"],
        ["v1", "v2"],
        ["提交", "您的建议"],
    ],
)
def test_a_header_without_known_names(header):
    corpus = one("t.csv", csv_text([header, *([f"2021-03-0{n + 1}", x] for n, x in enumerate(ENGLISH))]))
    assert corpus.texts == ENGLISH
    assert str(corpus.dates[3]) == "2021-03-04"


@pytest.mark.parametrize("labels", [["pos", "neg"], ["1", "0"], ["comment", "question"]])
def test_a_table_without_a_header_keeps_its_first_row(labels):
    corpus = one("t.csv", csv_text([[labels[n % 2], x] for n, x in enumerate(ENGLISH)]))
    assert (corpus.texts, corpus.labels) == (ENGLISH, [[x] for x in labels * 2])


def test_header_and_separator_can_be_chosen():
    corpus = one("t.csv", csv_text(ROWS, delimiter="~"), separator="~", header=0, text="column 2")
    assert corpus.texts == ["text", *ENGLISH]
    with pytest.raises(TextvizError, match=r"no column “body”.*: id, text, label"):
        one("t.csv", csv_text(ROWS), text="body")


@pytest.mark.parametrize("line", [2, 4])
def test_a_cell_too_many_is_refused_by_line(line):
    lines = ["id,text,label", "1,first text,a", "2,second text,b", "3,third text,a"]
    lines[line - 1] = "9,cheap, and good,b"
    with pytest.raises(TextvizError, match=f"Line {line} has 4 cells where 3"):
        one("t.csv", "\n".join(lines))


def test_a_bare_comma_in_the_last_column_is_text():
    corpus = one("t.csv", "label,text\na,the first text\nb,cheap, and good\na,the third text\n")
    assert corpus.texts[1] == "cheap, and good"
    assert "line 3" in str(corpus.notes[0])


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"never closed', "plain", "last"], None),
        (['"opens here', "plain", 'a pipe of 5"'], None),
        (['"Great" food', "plain", "last"], None),
        (['"never closed', '"quoted, well"', "last"], ['"never closed', "quoted, well", "last"]),
        (['"a "dirty socks", sour smell"', "b", "c"], ['a "dirty socks", sour smell', "b", "c"]),
        (['"he said \\"no\\" twice"', "b", "c"], ['he said "no" twice', "b", "c"]),
        (['"two\nlines "and" a quote"', "b", "c"], ['two\nlines "and" a quote', "b", "c"]),
    ],
)
def test_a_stray_quote_merges_no_rows(cells, texts):
    corpus = one("t.csv", "id,text,label\n" + "".join(f"{n},{x},k{n}\n" for n, x in enumerate(cells, 1)))
    assert (corpus.texts, corpus.labels) == (texts or cells, [["k1"], ["k2"], ["k3"]])
    assert dict(corpus.notes[0].values)["lines"] == "2"


def test_cells_stay_text():
    rows = [["id", "text", "label", "code"], ["007", "NA", "null", "007"], ["008", "null", "NA", "1e3"]]
    for name, content in (("t.csv", csv_text(rows)), ("t.xlsx", saved(workbook(a=rows)))):
        corpus = one(name, content)
        assert (corpus.ids, corpus.texts, corpus.labels) == (
            ["007", "008"],
            ["NA", "null"],
            [["null"], ["NA"]],
        )
        assert corpus.metadata.to_dict("list") == {"code": ["007", "1e3"]}


def test_a_row_without_text_keeps_its_place():
    corpus = one("t.csv", "id,text\n1,first words\n2,\n\n3,third words\n")
    assert (corpus.texts, keys(corpus.notes)) == (["first words", "", "third words"], ["blank_texts"])


def test_an_empty_text_column_is_not_replaced_by_the_categories():
    with pytest.raises(TextvizError, match="“text” holds no words"):
        one("t.csv", "kind,text\n" + "noise,\nwater,\n" * 5)
    assert keys(one("t.csv", "id,kind\n" + "1,noise\n2,water\n" * 5).notes) == ["doubtful_text"]


def test_links_and_codes_are_not_the_text():
    rows = [["u", "v"], *([f"https://example.org/{n}/" + "page/" * 40, x] for n, x in enumerate(CHINESE))]
    assert one("t.csv", csv_text(rows)).texts == CHINESE


def test_excel_dates_numbers_and_merged_categories():
    days = [date(2021, 3, 4), datetime(2021, 3, 4, 15, 30), 44259, "2021年3月4日"]
    book = workbook(
        a=[["类别", "内容", "日期", "n"], *([None, x, y, 7.0] for x, y in zip(ENGLISH, days, strict=True))]
    )
    book.active["A2"], book.active["A5"] = "engine", "air"
    book.active.merge_cells("A2:A4")
    corpus = one("t.xlsx", saved(book))
    assert set(corpus.dates.astype(str)) == {"2021-03-04"}
    assert corpus.labels == [["engine"]] * 3 + [["air"]]
    assert set(corpus.metadata["n"]) == {"7"}


def test_sheets():
    first, second = ([["text"], *([x] for x in texts)] for texts in (ENGLISH, CHINESE))
    content = saved(workbook(About=[["key", "meaning"], ["a", "b"]], North=first, South=second))
    corpus = one("t.xlsx", content)
    assert (corpus.texts, keys(corpus.notes)) == (ENGLISH + CHINESE, ["other_sheets", "joined_sheets"])
    assert list(corpus.label_rows) == ["North", "South"]
    assert one("t.xlsx", content, sheet="South").texts == CHINESE
    with pytest.raises(TextvizError, match="About, North, South"):
        one("t.xlsx", content, sheet="West")


def test_xls_and_what_passes_for_it():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for n, row in enumerate(ROWS):
        for m, cell in enumerate(row):
            sheet.write(n, m, cell)
    page = "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in ROWS) + "</table>"
    for content in (saved(book), page, csv_text(ROWS, delimiter="\t"), saved(workbook(a=ROWS))):
        assert one("t.xls", content).texts == ENGLISH


def test_files_with_other_columns_keep_their_order():
    other = csv_text([["正文", "城区"], [CHINESE[0], "东"]])
    files = [("a.csv", csv_text(ROWS[:3])), ("b.csv", other), ("c.csv", csv_text(ROWS[:3]))]
    corpus = read_uploads([(name, text.encode()) for name, text in files])
    assert corpus.texts == [*ENGLISH[:2], CHINESE[0], *ENGLISH[:2]]
    assert list(corpus.metadata["file"]) == list("aabcc")
    assert len(set(corpus.ids)) == 5


def test_a_table_of_numbers_can_be_read_as_a_table():
    table = read_table(("j.tsv", b"query_id\tdoc_id\trelevance\n1\t007\t2\n"))
    assert table.to_dict("list") == {"query_id": ["1"], "doc_id": ["007"], "relevance": ["2"]}


def _grouped_by(**columns):
    texts = [f"{ENGLISH[n % 4]} Visit {n}." for n in range(200)]
    rows = [["text", *columns], *zip(texts, *columns.values(), strict=True)]
    return one("t.csv", csv_text(rows)).origin.layouts[0].labels


def test_a_column_in_which_nearly_all_rows_agree_is_the_last_choice_of_groups():
    shops = [f"shop {a}{b}" for a in "abcdef" for b in "abcdefghij"]
    shop, lopsided = (shops * 4)[:200], ["plain"] * 180 + ["gold"] * 20
    assert _grouped_by(card_type=lopsided, shop=shop) == ("shop",)
    assert _grouped_by(shop=shop, card_type=["plain", "gold"] * 100) == ("card_type",)
    assert _grouped_by(shop=shop, label=lopsided) == ("label",)
    assert _grouped_by(card_type=lopsided) == ("card_type",)


def test_a_column_with_many_blanks_gives_labels_only_where_its_whole_name_says_so():
    some = ["good", "bad", "", ""] * 50
    assert _grouped_by(theme_service=some, theme_rooms=some[::-1]) == ()
    assert _grouped_by(theme=some) == ("theme",)
