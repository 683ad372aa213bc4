from pathlib import Path

import pandas as pd
import pytest

from textviz.analysis.search import METHODS
from textviz.cli import main
from textviz.commands import search


@pytest.fixture
def run(mixed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    corpus = mixed.terms.corpus
    table = {"text": corpus.texts, "label": [x[0] for x in corpus.labels], "date": corpus.dates}
    pd.DataFrame(table).to_csv("in.csv", index=False)
    Path("query.txt").write_text("Was the quokka hungry?", encoding="utf-8")
    Path("judged.csv").write_text("query,doc_id\nquokka,9\n", encoding="utf-8")

    def run(*arguments):
        code = main(["search", "in.csv", "--text", "text", "--labels", "label", "--date", "date", *arguments])
        return code, *capsys.readouterr()

    return run


def test_it_offers_every_ranking():
    assert tuple(search.METHODS.split()) == METHODS


@pytest.mark.parametrize(
    ("arguments", "first_row"),
    [
        (["-q", "離婚"], "1\t7\tlaw\t"),
        (["-q", "jury", "--where", '"not guilty"'], "1\t3\t"),
        (["-q", "data", "--label", "home", "--since", "2023"], "1\t9\t"),
        (["-q", "jury", "--not-relevant", "3", "--method", "bm25", "--method", "tree"], "bm25\t1\t4\t"),
        (["--query-file", "query.txt"], "1\t9\t"),
        (["--like", "#3"], "1\t4\t"),
        (["--concordance", "quokka"], "9\tA\tquokka\tate the data"),
        (["--collocates", "quokka"], "eat\t0\t1\t14.000"),
        (["--over-time", "models", "--forms"], "2020-01-01\t2\t"),
        (["--compare", "3", "6"], "3\t1.000\t0.000"),
        (["--duplicates", "0.6", "--no-negation"], "4\t3\t"),
        (["--evaluate", "judged.csv"], "blend\t1.000\t1.000\t0.100"),
    ],
)
def test_each_job(run, arguments, first_row):
    code, printed, _ = run(*arguments)
    assert code == 0
    assert printed.splitlines()[1].startswith(first_row)


def test_it_writes_csv(run):
    assert run("-q", "jury", "--top", "2", "--out", "hits.csv")[0] == 0
    assert set(pd.read_csv("hits.csv").id) == {3, 4}


@pytest.mark.parametrize(
    "arguments",
    [
        ["-q", ""],
        ["-q", "zzzz"],
        ["-q", "jury", "--where", "(a"],
        ["--like", "77"],
        ["--concordance", "jury", "--label", "law"],
        ["-q", "jury", "--out", "in.csv"],
    ],
)
def test_bad_input_gets_one_message(run, arguments):
    code, printed, complaint = run(*arguments)
    assert (code, printed) == (1, "")
    assert complaint.splitlines()[-1].startswith("textviz: ")
