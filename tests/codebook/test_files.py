import io

import pandas as pd
import pytest
import xlsxwriter

import textviz as tv
from textviz.models.codebook.code import MOST_CODES, split_rules
from textviz.models.codebook.files import as_codes, parse_codebook, read_codebook

FLAT = [("", "Legroom", ("leg space", "knees")), ("", "Food", ("meal", "snack"))]
THEMED = [("Seat", "Legroom", ("leg space", "knees")), ("Seat", "Width", ("narrow",)), ("Meals", "Food", ())]


def plain(codes):
    return [(code.theme, code.name, code.words) for code in codes]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("a b; c | d/e f\ng、h，i", ["a b", "c", "d/e f", "g", "h", "i"]),
        ("wifi/internet, 24/7, 1,000 miles", ["wifi", "internet", "24/7", "1,000 miles"]),
        ('"clean, quiet", seat AND (hard OR flat)', ['"clean, quiet"', "seat AND (hard OR flat)"]),
        ("快递 发货　送货", ["快递", "发货", "送货"]),
        ("座椅 AND 硬", ["座椅 AND 硬"]),
    ],
)
def test_lists_take_any_separator(text, rules):
    assert split_rules(text) == rules


@pytest.mark.parametrize(
    "text",
    [
        "Legroom: leg space, knees\nFood: meal; snack",
        "- Legroom：leg space、knees\n\n- Food = meal / snack\n",
        'name,words\nLegroom,"leg space, knees"\nFood,"meal, snack"',
        "name,words\nLegroom,leg space,knees\nFood,meal,snack",
        "sep=;\nOur codes;\n;\nCode;Keywords\nLegroom;leg space, knees\nFood;meal, snack\n;",
        "序号\t编码名称\t定义\t关键词\n1\tLegroom\tRoom\tleg space、knees\n2\tFood\tAll\tmeal、snack",
        "Legroom\tleg space, knees\nFood\tmeal, snack",
        "Legroom,leg space,knees\nFood,meal,snack",
        "Legroom,Food\nleg space,meal\nknees,snack",
        "Legroom,leg space\nLegroom,knees\nFood,meal\nFood,snack",
        "Code,Label,Keywords\nA1,Legroom,leg space\n,,knees\nA2,Food,meal|snack",
        "Issue,Keywords,Owner\nLegroom,leg space;knees,Ann\nFood,meal;snack,Ann",
    ],
)
def test_a_flat_codebook_in_any_layout(text):
    assert plain(parse_codebook(text)) == FLAT


@pytest.mark.parametrize(
    "text",
    [
        "Seat > Legroom: leg space, knees\nSeat > Width: narrow\nMeals > Food",
        "Theme,Code,Words\nSeat,Legroom,leg space;knees\n,Width,narrow\nMeals,Food,",
        "一级编码,二级编码,关键词\nSeat,,\n,Legroom,leg space、knees\n,Width,narrow\nMeals,,\n,Food,",
        "Seat\tLegroom\tleg space, knees\nSeat\tWidth\tnarrow\nMeals\tFood\t",
        "```\n|Theme|Code|Words|\n|-|-|-|\n|Seat|Legroom|leg space,knees|\n|SEAT|Width|narrow|\n|Meals|Food|",
        "Words,Subcategory,Category\nleg space;knees,Legroom,Seat\nnarrow,Width,Seat\n,Food,Meals",
    ],
)
def test_two_levels_in_any_layout(text):
    assert plain(parse_codebook(text)) == THEMED


def test_a_workbook_with_instructions_a_title_and_merged_themes():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet("Read me").write_column(0, 0, ["How to use this file", "Fill in the next sheet."])
        sheet = book.add_worksheet("Codes")
        sheet.write(0, 0, "Cabin survey")
        rows = [("主题", "名称", "关键词"), *((x, y, "、".join(z)) for x, y, z in THEMED)]
        sheet.merge_range(3, 0, 4, 0, "Seat")
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, number == 4, row[number == 4 :])
    codes = read_codebook(("codes.xlsx", content.getvalue()))
    assert plain(codes) == THEMED and [code.row for code in codes] == [4, 5, 6]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_chinese_file_in_any_encoding(encoding):
    text = "名称,关键词\r\n物流,快递、发货、送货速度\r\n价格,便宜、实惠、划算、性价比\r\n"
    assert [code.words[0] for code in read_codebook(("码.csv", text.encode(encoding)))] == ["快递", "便宜"]


def test_a_column_for_each_code_is_told_by_its_gaps():
    codes = parse_codebook("价格,物流\n便宜,快递\n,发货")
    assert [(x.name, x.words) for x in codes] == [("价格", ("便宜",)), ("物流", ("快递", "发货"))]


def test_python_forms():
    frame = pd.DataFrame({"name": ["Legroom", "Food"], "words": [["leg space", "knees"], "meal, snack"]})
    assert plain(as_codes(frame)) == plain(as_codes(frame.set_index("name"))) == FLAT
    nested = {"Seat": {"Legroom": ["leg space", "knees"], "Width": "narrow"}, "Meals": {"Food": None}}
    assert plain(as_codes(nested)) == THEMED
    assert plain(as_codes(["Food", "Seat"])) == plain(parse_codebook("Food\nSeat"))


def test_words_that_look_like_headings_stay_words():
    assert plain(parse_codebook("Price: cost, quote, note\nTags: label"))[0][2] == ("cost", "quote", "note")
    assert len(parse_codebook("Group,tour,party\nPrice,cost,fee")) == len(parse_codebook("Name\nA\nB")) == 2


def test_each_theme_may_have_its_other():
    codes = parse_codebook("Seat > Other: lumpy\nFood > Other: fork")
    assert [code.name for code in codes] == ["Other (Seat)", "Other (Food)"]


@pytest.mark.parametrize(
    ("codebook", "cause"),
    [
        ({}, "no codes"),
        ("name,words\n", "no codes"),
        ("name,words\n,meal\nSeat,chair", "Row 2 .* no name"),
        ("价格,物流,包装\n便宜,快递,盒子\n实惠,发货,", "each row .* or each column"),
        (["Food", "Food"], "Two codes"),
        ([f"code {x}" for x in range(MOST_CODES + 1)], "1,000 codes"),
        pytest.param("Food,meal\n" * 30_000, "20,000 rules", id="rows"),
        ("missing.csv", "missing.csv"),
        ({"Food": 3}, "words"),
    ],
)
def test_a_codebook_that_cannot_be_used_says_why(codebook, cause):
    with pytest.raises(tv.TextvizError, match=cause):
        as_codes(codebook)
