import re

import pandas as pd
import pytest

import textviz as tv
from textviz.cli import main
from textviz.exhibits.confusion import Confusion


@pytest.fixture
def file(terms, tmp_path):
    """Every tenth document is unlabelled, and one label reads as a formula."""
    labels = [
        names[0].replace("sea", "=sea") if row % 10 else "" for row, names in enumerate(terms.corpus.labels)
    ]
    pd.DataFrame({"text": terms.corpus.texts, "label": labels}).to_csv(tmp_path / "in.csv", index=False)
    return str(tmp_path / "in.csv")


def test_scores_are_printed_and_the_unlabelled_are_labelled(file, tmp_path, capsys):
    assert (
        main(
            ["classify", file, "--features", "tfidf", "--features", "lda", "-k", "3", "--out", str(tmp_path)]
        )
        == 0
    )
    assert "Random split (seed 0)" in capsys.readouterr().out
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert set(scores["features"]) == {"tfidf", "lda"}
    assert scores["micro_f1"][0] == 1
    assert (
        pd.read_csv(tmp_path / "labelled.csv")["predicted"][::10].tolist()
        == ["'=sea"] * 6 + ["farm"] * 6 + ["sky"] * 6
    )


def test_a_new_file_keeps_its_columns(file, tmp_path):
    (tmp_path / "new.csv").write_text("body,pages\nthe cow is in the barn,007\na rocket to the moon,12\n")
    new = ["--predict", str(tmp_path / "new.csv"), "--predict-text", "body"]
    assert main(["classify", file, *new, "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "labelled.csv", dtype=str)
    assert table[["predicted", "pages"]].to_numpy().tolist() == [["farm", "007"], ["sky", "12"]]


def test_a_saved_projects_choices_hold_unless_overridden(file, tmp_path, capsys):
    chosen = {"features": "lsi", "classifier": "knn", "seed": 7, "share": 0.5}
    tv.save_project(tv.Project(tv.read(file), classify=chosen), tmp_path / "p.textviz")
    assert main(["classify", str(tmp_path / "p.textviz"), "--classifier", "bayes"]) == 0
    assert re.search(r"\(seed 7\).* 81 tested.*lsi +bayes", capsys.readouterr().out, re.DOTALL)


def test_no_labels_is_one_message(tmp_path, capsys):
    (tmp_path / "plain.txt").write_text("cows graze in fields")
    assert main(["classify", str(tmp_path / "plain.txt")]) == 1
    assert capsys.readouterr().err.startswith("textviz: No document has a label")


def test_the_matrix_keeps_labels_as_text_and_each_cell_knows_its_row():
    cells = {"given": ["<b>", "007", "007"], "predicted": ["<b>", "007", "<b>"], "documents": [5, 3, 1]}
    exhibit = Confusion(table=pd.DataFrame(cells))
    assert [column.points for column in exhibit.chart().series] == [[1, -1], [2, 0]]
    assert "<b>" not in str(exhibit.figure().layout.yaxis.ticktext)


def test_the_default_matches_a_tfidf_svm_on_20_newsgroups(shared):
    terms = tv.preprocess(tv.read(shared / "corpora" / "20ng.jsonl.gz"))
    assert tv.classify(terms, test="split").micro_f1 >= 0.857


def test_a_new_file_is_labelled_from_the_column_that_was_learned(tmp_path, capsys):
    rows = [("cow barn hay", "farm"), ("star moon comet", "sky")] * 10
    pd.DataFrame(rows, columns=["title", "kind"]).to_csv(tmp_path / "old.csv", index=False)
    body = "The star and the moon were seen beside a comet, and we wrote a long report."
    pd.DataFrame({"body": [body, f"{body} Twice."], "title": "cow"}).to_csv(tmp_path / "new.csv", index=False)
    given = ["--text", "title", "--labels", "kind", "--predict", str(tmp_path / "new.csv")]
    main(["classify", str(tmp_path / "old.csv"), *given, "--out", str(tmp_path)])
    assert pd.read_csv(tmp_path / "labelled.csv")["predicted"].tolist() == ["farm", "farm"]
    assert "from the column “title”" in capsys.readouterr().out
