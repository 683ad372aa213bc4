"""Each topic's passages, and the user's own workbook with its new columns."""

import html
import io
from datetime import time

import docx
import openpyxl
import pandas as pd
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

import textviz as tv
from tests.ingest.making import one, saved, workbook
from textviz.exhibits.course import Course
from textviz.exhibits.people import People
from textviz.export.annotate import annotated_bytes
from textviz.export.passages import passages_bytes

CODES = pd.DataFrame(
    {"theme": ["Meals", "Meals", ""], "name": ["Food", "Drinks", "Seat"], "words": ["food", "wine", "seat"]}
)
SAID = [
    "The food was great, but the wine was awful. We left at noon.",
    "A terrible seat. The food was excellent.",
    "We flew to Oslo.",
    "N/A",
]


def coded(corpus):
    return tv.code(tv.preprocess(corpus, min_docs=1), CODES, learn=False)


def test_a_row_has_1_or_0_and_a_tone_for_each_code_and_theme():
    frame = pd.DataFrame({"text": SAID, "Seat": "mine"}, index=list("wxyz"))
    model = coded(tv.read(frame, labels=""))
    table = tv.annotate(model)
    assert table[["Food", "Drinks", "Seat (2)", "Theme: Meals"]].fillna(-1).values.tolist() == [
        [1, 1, 0, 1], [1, 0, 1, 1], [0, 0, 0, 0], [-1, -1, -1, -1],
    ]  # fmt: skip
    assert table["Theme: Meals: tone"].fillna("").tolist() == ["mixed", "praise", "", ""]
    assert table["Drinks: tone"].iloc[0] == "complaint"
    assert table["topic_note"].tolist() == ["", "", "no topic mentioned", "empty"]
    assert tv.document_table(model).index.tolist() == list("wxyz")


def test_passages_come_with_their_speaker_place_and_question():
    turns = (f"Jo  {n}:00\nAnd then {n}?\n\nP{n % 2}  {n}:30\n{text}\n\n" for n, text in enumerate(SAID))
    answers = tv.Refinement(filters=[tv.Filter("speaker", "Jo", exclude=True)])
    model = coded(tv.refine(one("talk.txt", "".join(turns)), answers))
    sheet = pd.read_excel(io.BytesIO(passages_bytes(model, "xlsx")), engine="openpyxl")
    assert sheet[["Topic", "Speaker", "Place", "Question", "Passage"]].values.tolist()[:2] == [
        ["1. Food", "P0", "talk · 0:30", "And then 0?", "The food was great, but the wine was awful."],
        ["1. Food", "P1", "talk · 1:30", "And then 1?", "The food was excellent."],
    ]
    assert len(sheet) == model.sizes.sum()
    lines = [x.text for x in docx.Document(io.BytesIO(passages_bytes(model, "docx"))).paragraphs]
    assert lines[2:6] == [
        "3. Seat",
        "1 passage; speakers: 1",
        "A terrible seat.",
        "P1 · talk · 1:30 · Asked: And then 1?",
    ]


def test_the_user_s_workbook_comes_back_with_only_new_columns():
    rows = [[n, text, n > 1, time(0, n), f"=A{n + 3}*2"] for n, text in enumerate(SAID, 1)]
    head = ["Id", "Comment", "Member", "Waited", "Twice"]
    book = workbook(Notes=[["At the desk."]], Answers=[["Spring"], [], head, *rows, [], ["Total", None, 3]])
    book["Answers"]["E3"].font = Font(bold=True)
    book["Answers"].add_table(Table(displayName="Answers", ref="A3:E7"))
    chart = BarChart()
    chart.add_data(Reference(book["Answers"], 1, 4, 1, 7))
    book["Notes"].add_chart(chart)
    content = saved(book)
    model = coded(one("a.xlsx", content))

    def back(*files):
        made = annotated_bytes(model, model.terms.corpus, "xlsx", files=files)
        return openpyxl.load_workbook(io.BytesIO(made))

    own = back(("a.xlsx", content))
    sheet = own["Answers"]
    assert [row[:5] for row in sheet.values] == list(book["Answers"].values)
    columns = {column[2]: column[3:] for column in zip(*sheet.values, strict=True)}
    assert columns["Food"] == (1, 1, 0, None, None, None)
    assert sheet["F3"].font.bold and len(own["Notes"]._charts) == 1
    assert sheet.tables["Answers"].column_names == list(columns)
    book["Answers"]["B4"] = "The file has changed since it was read."
    for rebuilt in (back(), back(("a.xlsx", saved(book)))):
        assert rebuilt.worksheets[0]["C2"].value is False
        assert "row 3 of your file" in rebuilt.worksheets[1]["A2"].value


def test_joined_sheets_each_get_their_columns():
    head = ["Comment", "Stars"]
    content = saved(workbook(a=[head, [SAID[0], 1], [SAID[2], 2]], b=[["June"], [], head, [SAID[1], 3]]))
    model = coded(one("a.xlsx", content))
    made = io.BytesIO(annotated_bytes(model, model.terms.corpus, "xlsx", files=[("a.xlsx", content)]))
    assert pd.read_excel(made, "a", engine="openpyxl")["Seat"].tolist() == [0, 0]
    assert pd.read_excel(made, "b", header=2, engine="openpyxl")["Seat"].tolist() == [1]


def test_topics_by_speaker_and_along_the_minutes():
    said = ["The food was cold."] * 4 + ["My seat was hard.", "We flew to Oslo."] * 2
    turns = (f"P{n % 2}  {n // 4}:0{n}\n{text} {n}\n\n" for n, text in enumerate(said))
    codes = [tv.Code("Food", ("food",)), tv.Code("Seat", ("seat",))]
    topics = tv.TopicSettings(method="codebook", codes=tuple(codes), learn=False)
    project = tv.Project(one("talk.txt", "".join(turns)), topics=topics)
    people, course = People.of(project), Course.of(project)
    assert people.table[["people", "documents"]].values.tolist() == [[2, 4], [1, 2]]
    assert people.headline() == "2 of 2 speakers raise “Food”, in 4 passages"
    assert [x.values for x in course.chart().series] == [[1, 0], [0, 0.5]]
    assert course.behind(project, course.chief_point())[0].rows.tolist() == [0, 1, 2, 3]
    assert not course.headline()  # four turns prove nothing
    assert course.findings()[0] in html.unescape(tv.report(project, preset="paper", sections=["course"]))


def test_a_peak_that_many_speakers_share_is_a_finding():
    said = ["The food was cold.", "We flew to Oslo.", "It rained.", "We went home."]
    turns = (f"P{n}  {k}:0{n}\n{text} {n}\n\n" for k, text in enumerate(said) for n in range(10))
    topics = tv.TopicSettings(method="codebook", codes=(tv.Code("Food", ("food",)),), learn=False)
    course = Course.of(tv.Project(one("talk.txt", "".join(turns)), topics=topics))
    assert course.findings() == ["“Food” is in 100% of the documents at minute 0, against 25% throughout."]
