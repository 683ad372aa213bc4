"""What a paper opens with, and the names of each period's topics."""

from collections import Counter

import pandas as pd
import pytest

import textviz as tv
from textviz.exhibits import exhibit_class
from textviz.exhibits.tally import Tally
from textviz.export.report.outline import build


@pytest.fixture(scope="module")
def papers():
    corpus = tv.sample("hotline")
    rows = range(len(corpus))
    return pd.DataFrame(
        {
            "title": [f"{text[:12]}{row}" for row, text in enumerate(corpus.texts)],
            "abstract": corpus.texts,
            "year": [(2019, 2020, 2020, 2022)[row % 4] for row in rows],
            "keywords": [f"k{row % 3}; k{row % 7}; rare{row}" for row in rows],
            "source": [f"Journal {min(row % 5, 3)}" for row in rows],
        }
    )


@pytest.fixture(scope="module")
def project(papers):
    corpus = tv.read(papers, text=["title", "abstract"], date="year")
    return tv.Project(corpus, topics={"method": "lda", "n_topics": 6}, report={"preset": "paper"})


def table(project, name):
    return exhibit_class(name).of(project).table


def test_it_opens_with_the_files_own_counts(project, papers):
    report, _ = build(project.change(report={"sections": ["preset", "-sweep", "-quality", "-evolution"]}))
    assert [x.anchor for x in report.sections if x.level == 2 and x.anchor][:3] == [
        "years",
        "keywords",
        "sources",
    ]
    assert table(project, "years").to_numpy().tolist() == [
        ["2019", 80],
        ["2020", 160],
        ["2021", 0],
        ["2022", 80],
    ]
    keywords = Counter(x for cell in papers["keywords"] for x in set(cell.split("; ")))
    assert all(keywords[name] == n for name, n in table(project, "keywords").to_numpy())
    assert dict(table(project, "sources").to_numpy()) == Counter(papers["source"])


def test_typical_titles_are_counted_under_their_topic_and_are_source_text(project, papers):
    titles = table(project, "titles")
    assert project.model.members[
        pd.Index(papers["title"]).get_indexer(titles["heading"]), titles["topic"]
    ].all()
    assert titles["heading"][0] not in tv.report(project, sections=["titles"], quotes=False)


def test_the_commonest_do_not_end_within_a_tie():
    assert len(Tally.commonest(pd.Series([9, 8, *[2] * 20]), 50).table) == 2


def test_a_codebook_is_printed_with_its_rules(project):
    coded = project.change(
        topics={"method": "codebook", "codes": [tv.Code("Heat", ("暖气", "供暖"), "Home")]}
    )
    (printed,) = build(coded.change(report={"sections": ["codes"]}))[0].sections[1].blocks[1:]
    assert printed.rows[0][:2] == ("1. Heat", "Home") and "暖气, 供暖" in printed.rows[0][2]


def test_a_periods_topic_takes_the_users_name_and_can_be_renamed(project, tmp_path):
    heating = int(project.model.topic_term[:, project.terms.word_ids["暖气"]].argmax())
    named = project.change(edits=[tv.TopicEdit.of(project.model, "rename", heating, "Heating")])
    topics = table(named, "evolution")
    own = topics[topics["topic_title"].str.endswith("Heating")]
    assert len(own) and own["words"].str.contains("暖").all()
    period, title = topics[["period", "topic_title"]].drop(own.index).iloc[0]
    tv.save_project(
        named.change(tables={"period_names": ((period, title.partition(". ")[2], "Mine"),)}),
        tmp_path / "p.textviz",
    )
    renamed = exhibit_class("evolution").of(tv.open_project(tmp_path / "p.textviz"))
    assert renamed.table["topic_title"].str.endswith("Mine").sum() == 1
    assert renamed.flows["topic_title"].str.endswith("Mine").any()


def test_changed_settings_are_named_in_words(project):
    page = tv.report(project.change(tables={"breaks": "2021"}), sections=["settings"])
    assert "New periods begin in" in page and "n_topics" not in page and "tables." not in page
