"""The user's own table comes back whole, with each result on the right row."""

import io
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import textviz as tv
from textviz.cli import main
from textviz.export.annotate import annotated_bytes
from textviz.models.passages import Mentions

SUBJECTS = {
    "fruit": "apple pear plum cherry melon grape",
    "tools": "hammer chisel wrench pliers drill spanner",
}
OURS = ["topic_number", "topic_name", "topic_weight", "topic_clear", "topic_note"]


def sheet(n=60):
    rng, kinds = np.random.default_rng(0), np.resize(["fruit", "tools", "tools"], n)
    texts = [" ".join(rng.choice(SUBJECTS[kind].split(), 9)) for kind in kinds]
    return pd.DataFrame({"kind": kinds, "comment": texts, "stars": np.arange(n) % 5 - 1})


def project_of(source, **choices):
    corpus = tv.read(source, text="comment", labels="")
    return tv.Project(corpus, topics=tv.TopicSettings(n_topics=2), **choices)


def cells(content):
    return list(openpyxl.load_workbook(io.BytesIO(content)).worksheets[0].values)


def test_a_frame_keeps_its_index_types_and_names():
    frame = sheet().assign(topic_name="mine", when=pd.Timestamp("2024-05-01", tz="UTC"), p=1.234567891e-12)
    frame = frame.astype({"kind": "category"}).set_axis(pd.Index([9, 9, *range(58, 0, -1)], name="key"))
    before, project = frame.copy(), project_of(frame)
    table = tv.annotate(project.model)
    pd.testing.assert_frame_equal(table[before.columns], before)
    pd.testing.assert_frame_equal(frame, before)
    assert list(table)[6:] == [x.replace("name", "name (2)") for x in OURS] + project.model.names
    assert table.groupby("kind")["topic_number"].unique().map(list).to_dict() == {"fruit": [2], "tools": [1]}
    assert table[table.topic_clear].topic_number.value_counts().tolist() == project.model.sizes.tolist()
    first = cells(annotated_bytes(project.model, project.loaded, "xlsx"))[1]
    assert (first[0], *first[3:7]) == (9, -1, "mine", "2024-05-01 00:00:00+00:00", 1.234567891e-12)


def test_rows_without_a_topic_are_there_and_say_why():
    frame = sheet()
    frame.loc[[1, 2, 4], "comment"] = ["", "zebra", frame.comment[3]]
    refinement = tv.Refinement(filters=[tv.Filter("stars", ["-1"], exclude=True)], drop_duplicates=True)
    project = project_of(frame, refinement=refinement)
    table = tv.annotate(project)
    assert table.topic_note[:5].tolist() == ["left out", "empty", "no known words", "", "left out; duplicate"]
    assert table.topic_number.notna().equals(table.topic_note == "")
    pd.testing.assert_frame_equal(tv.annotate(project.model), table)
    # The first release kept no link from the documents in use to their rows.
    unlinked = replace(project.corpus, whole=None, whole_rows=np.zeros(0, int))
    old = replace(project, results={"corpus": unlinked})
    pd.testing.assert_frame_equal(tv.annotate(old), table)


def test_pieces_add_up_to_their_row():
    frame = sheet()
    frame.loc[0, "comment"] = f"{SUBJECTS['fruit']}\n{SUBJECTS['fruit']}\nhammer chisel drill"
    project = project_of(frame, refinement={"split": "line"})
    table, weights = tv.annotate(project), project.model.doc_topic
    assert table.comment.tolist() == frame.comment.tolist()
    assert table.topic_weight[0] == pytest.approx(np.average(weights[:3], 0, [6, 6, 3]).max(), abs=1e-5)
    assert table.topic_number[0] == table.topic_number[3] != table.topic_number[1]
    scored = tv.orientation(project.terms, ["apple"], ["hammer"], n_topics=2)
    expected = np.average(scored.doc_scores[:3], 0, [6, 6, 3])
    assert tv.annotate(scored).orientation[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_results_stay_on_their_rows_past_blank_ones(tmp_path, suffix):
    frame, path = sheet(400).astype(object), tmp_path / f"sheet.{suffix}"
    frame.loc[[0, 6, 7, 300]] = None
    frame.loc[9, "comment"] = "apple pear\nplum"
    getattr(frame, "to_csv" if suffix == "csv" else "to_excel")(path, index=False)
    labeller = tv.train_labeller(tv.preprocess(tv.read(sheet(), text="comment", labels="kind")))
    table = tv.annotate(labeller, documents=tv.read(path, text="comment"))
    assert table.predicted.fillna("").tolist() == frame.kind.fillna("").tolist()
    assert table.index[table.predicted_note == "blank or totals row"].tolist() == [0, 6, 7, 300]
    main(["topics", str(path), "--text", "comment", "-k", "2", "--out", str(tmp_path)])
    back = (pd.read_csv if suffix == "csv" else pd.read_excel)(tmp_path / f"annotated.{suffix}")
    assert back.comment.fillna("").tolist() == frame.comment.fillna("").tolist()
    assert (
        back.topic_number.map({1: "tools", 2: "fruit"}).fillna("").tolist() == frame.kind.fillna("").tolist()
    )
    part = tv.read(path, text="comment").take([5, 50, 200])  # its gaps are no blank rows
    assert len(tv.annotate(labeller, documents=part)) == 3


def test_only_unlabelled_rows_get_a_prediction():
    frame = sheet()
    frame.loc[[3, 4], "kind"] = None
    table = tv.annotate(tv.Project(tv.read(frame, text="comment", labels="kind")), add="labels")
    assert table.predicted.dropna().to_dict() == {3: "fruit", 4: "tools"}
    assert table.predicted_note[2:5].tolist() == ["has a label", "", ""]


def test_a_files_numbers_and_dates_are_typed_only_where_nothing_changes(tmp_path):
    columns = {
        "zip": ["007", "120"], "card": ["1234567890123456789", "1"], "section": ["1.10", "1.9"],
        "price": ["1.50", "-2.25"], "score": ["4", ""], "day": ["1790-01-08", "2024-02-29"],
    }  # fmt: skip
    frame = sheet().assign(**{name: np.resize(x, 60) for name, x in columns.items()})
    frame.to_csv(tmp_path / "a.csv", index=False)
    project = project_of(tmp_path / "a.csv")
    first, second = (row[2:9] for row in cells(annotated_bytes(project.model, project.loaded, "xlsx"))[1:3])
    assert first == (-1, "007", "1234567890123456789", "1.10", 1.5, 4, "1790-01-08")
    assert second == (0, "120", "1", "1.9", -2.25, None, datetime(2024, 2, 29))
    csv = io.BytesIO(annotated_bytes(project.model, project.loaded, "csv"))
    assert pd.read_csv(csv, dtype=str, keep_default_na=False)[list(frame)].equals(frame.astype(str))


@pytest.mark.parametrize("letter", ["a", "长", "😀"])
def test_a_text_too_long_for_a_cell_goes_on_in_further_columns(letter):
    frame = sheet().assign(extra=None)
    frame.loc[1, "extra"] = letter * 70_000
    project = project_of(frame)
    headings, short, long, *_ = cells(annotated_bytes(project.model, project.loaded, "xlsx"))
    assert headings[4:12] == (*OURS, *project.model.names, "extra (continued 1)")
    assert "".join([long[3], *long[11:]]) == frame.extra[1] and not any([short[3], *short[11:]])
    assert max(len(x.encode("utf-16-le")) // 2 for x in [long[3], *long[11:]]) <= 32_767


def test_added_rows_follow_the_first():
    frame = sheet(90)
    table = tv.annotate(project_of(frame[:60]).add(frame[60:]))
    assert table.comment.tolist() == frame.comment.tolist()
    assert table.topic_number.tolist() == frame.kind.map({"tools": 1, "fruit": 2}).tolist()


def test_rows_that_a_later_file_repeats_are_not_taken_for_blank_ones(tmp_path):
    frame = sheet(90)
    frame[:60].to_csv(tmp_path / "january.csv", index=False)
    frame.to_csv(tmp_path / "so_far.csv", index=False)
    table = tv.annotate(project_of(tmp_path / "january.csv").add(tmp_path / "so_far.csv"))
    assert table.comment.dtype == frame.comment.dtype and table.topic_number.notna().all()
    assert table.comment.drop_duplicates().tolist() == frame.comment.tolist()


def test_a_row_lists_every_topic_that_it_is_counted_under():
    model = project_of(sheet()).model
    model = model.with_mentions(Mentions.joined(model.passages, Mentions.of(0, 0, 1, 0)))
    table = tv.annotate(model)
    assert table.topic_all[:2].tolist() == ["1; 2", "1"]
    assert table.topic_all.str.get_dummies("; ").sum().tolist() == model.sizes.tolist()


def test_options_that_do_not_apply_are_refused():
    model = project_of(sheet()).model
    with pytest.raises(tv.TextvizError, match="Project"):
        tv.annotate(model, add="labels")
    with pytest.raises(tv.TextvizError, match=r"project\.add"):
        tv.annotate(model, documents=model.terms.corpus)
