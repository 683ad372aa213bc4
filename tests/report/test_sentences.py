"""Each number of a finding is found again in the documents themselves."""

import re

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz import wording
from textviz.exhibits.ranking import Ranking
from textviz.exhibits.sources import Sources
from textviz.exhibits.topics import Topics
from textviz.export.pins import exhibit_json
from textviz.export.report.outline import build
from textviz.project.project import Pin
from textviz.wording import percent


def headings(project):
    """Each finding, by its exhibit."""
    return {x.anchor: x.heading.lower() for x in build(project)[0].sections if x.level == 1}


def summary(project):
    return [x.text for x in build(project)[0].sections[0].blocks]


def holding(project, words):
    return np.array([bool(re.search(words, x)) for x in project.corpus.texts])


def name_of(model, word):
    return model.names[model.topic_term[:, model.terms.word_ids[word]].argmax()]


def test_the_titles_are_the_findings(project):
    with_drivers = project.change(report={"sections": ["preset", "drivers"]})
    found, luggage = headings(with_drivers), holding(project, "suitcase|luggage|baggage|tag")
    name, ratings = name_of(project.model, "luggage"), project.corpus.numbers("rating")
    assert all(x in found["topics"] for x in (name, percent(luggage.mean())))
    assert all(
        x in found["drivers"] for x in (name, f"{ratings[luggage].mean():.2f}", f"{ratings.mean():.2f}")
    )
    name, before, year, quarter, now = re.search(
        r"“(.+)”.* (\S+%) before (\d+) q(\d) to (\S+%) since", found["trends"]
    ).groups()
    is_delay = name == name_of(project.model, "delay")
    own = holding(project, "delay|late|gate|storm|hours" if is_delay else "meal|wine|snack|tasty|fresh")
    since = project.corpus.dates >= np.datetime64(year, "M") + 3 * (int(quarter) - 1)
    assert (before, now) == (percent(own[~since].mean()), percent(own[since].mean()))


def test_the_rating_is_also_set_against_last_time(project):
    def month(name, rating):
        texts = [f"The meal on {name}{row} was tasty." for row in range(40)]
        return tv.read(pd.DataFrame({"text": texts, "rating": [rating, rating - 1] * 20}), text="text")

    first = summary(project.add(month("may", 5)).add(month("june", 2)))[0]
    assert "fallen to 1.50" in first and "alone it was 4.50" in first


def test_a_tie_has_no_winner():
    texts = ["cats purr softly", "dogs bark loudly"] * 10
    tied = tv.Project(tv.Corpus.from_texts(texts), topics=tv.TopicSettings(n_topics=2))
    assert "are the largest topics: 50% and 50%" in headings(tied)["topics"]


@pytest.mark.parametrize(
    ("counts", "title"),
    [
        ([60, 30, 5], "“a” is the largest topic: 60% of the documents"),
        ([48, 42, 5], "“a” and “b” are the largest topics: 48% and 42% of the documents"),
        ([32, 30, 30], "“a”, “b” and “c” are the largest topics: 32%, 30% and 30% of the documents"),
        ([0, 0, 0], ""),
    ],
)
def test_a_lead_within_chance_is_shared(counts, title):
    counts = pd.Series(counts)
    assert Ranking.of_counts("exhibits.topics_largest", "abc", counts, counts / 100).title() == title


@pytest.fixture(scope="module")
def cafes():
    """Reviews of three branches. Only those of the harbour often complain of the coffee."""
    rng, rows = np.random.default_rng(0), []
    for row in range(600):
        branch = ("harbour", "station", "market")[row % 3]
        is_bad = rng.random() < (0.7 if branch == "harbour" else 0.1)
        drink, staff = rng.choice(["coffee", "espresso"], p=[0.7, 0.3]), rng.choice(["rude", "friendly"])
        verdict = "terrible" if is_bad else "excellent"
        rows.append((f"The {drink} was {verdict} at {row}. The staff were {staff} at {row}.", branch))
    corpus = tv.read(pd.DataFrame(rows, columns=["review", "branch"]), text="review", labels="branch")
    return tv.Project.of(tv.code(tv.preprocess(corpus), {"Coffee": "coffee, espresso", "Staff": "staff"}))


def test_the_group_that_complains_most_is_named(cafes):
    complains, at_harbour = holding(cafes, "terrible"), np.arange(600) % 3 == 0
    shares = percent(complains[at_harbour].mean()), percent(complains[~at_harbour].mean())
    assert all(x in headings(cafes)["hotspots"] for x in ("coffee", "harbour", *shares))


def test_a_closer_look_counts_the_documents_that_use_each_word(cafes):
    section = next(x for x in build(cafes)[0].sections if "mention “Coffee”, often" in x.heading)
    chart = section.blocks[0].chart
    drawn = dict(zip(chart.categories, chart.series[0].values, strict=True))
    assert drawn["espresso"] == pytest.approx(holding(cafes, "espresso").mean())


def test_findings_call_reviews_reviews(cafes):
    assert "Base: 600 reviews." in tv.report(cafes)
    assert "Base: 600 documents." in tv.report(cafes, preset="paper")
    with wording.speaking("zh"):
        assert "基数：600 条评论。" in tv.report(cafes)


def test_what_is_new_in_a_batch(project):
    texts = [f"The delay at the gate took hours, late in the storm of flight{i}." for i in range(80)]
    before = holding(project, "delay|late|gate|storm|hours").mean()
    title = headings(project.add(tv.Corpus.from_texts(texts)))["news"]
    assert all(x in title for x in (name_of(project.model, "delay"), percent(before), "100%"))


def test_what_shows_nothing_gets_a_line_and_no_slide(reviews):
    project = reviews(planted=False)
    assert headings(project).keys().isdisjoint({"rating", "drivers", "news", "trends", "groups"})
    assert len(re.findall("chance|clear", " ".join(summary(project)))) >= 4


def test_a_section_that_is_not_ticked_has_no_sentence(project):
    only = project.change(report={"sections": ["summary", "trends"]})
    assert list(headings(only)) == ["summary", "trends", "appendix"] and len(summary(only)) == 1


def test_chinese_has_the_same_numbers(project):
    def numbers():
        return [sorted(re.findall(r"\d+(?:\.\d+)?", line)) for line in summary(project)]

    with wording.speaking("zh"):
        chinese = numbers()
    assert chinese == numbers()


def test_complaints_are_not_set_against_labels_of_sentiment(cafes):
    frame = cafes.corpus.source_table().assign(sentiment=np.where(holding(cafes, "terrible"), "neg", "pos"))
    assert tv.Project(tv.read(frame, text="review", labels="sentiment")).result("group_column") == "branch"


def test_a_paper_prints_a_pinned_section_once(project):
    pin = Pin("exhibit", "", exhibit_json(Topics.of(project)))
    paper = project.change(pins=[pin], report={"preset": "paper", "sections": ["topics", "pins"]})
    assert [x.anchor for x in build(paper)[0].sections] == ["results", "topics"]
    other = paper.change(topics={"n_topics": 4})
    assert "pins" in [x.anchor for x in build(other)[0].sections]


def test_a_paper_has_its_pins_beside_a_network(project):
    pin = Pin("exhibit", "", exhibit_json(Topics.of(project)))
    paper = project.change(pins=[pin], report={"preset": "paper", "sections": ["coword", "pins"]})
    assert {"coword", "pins"} <= {x.anchor for x in build(paper)[0].sections}


def test_a_tie_among_sources_is_no_ranking():
    assert "level at the top" in Sources.commonest(pd.Series(40, list("abcde")), 200).findings()[0]
    found = Sources.commonest(pd.Series([50, 40, 40, 40], list("abcd")), 170).findings()[0]
    assert "“a”" in found and "“b”" not in found


def test_a_rating_in_words_says_what_they_count_as(project):
    frame = project.corpus.source_table()
    frame["rating"] = np.where(frame["rating"] > 2, "好评", "差评")
    worded = tv.Project(tv.read(frame, text="text"), topics={"n_topics": 3})
    assert "差评 = 1, 好评 = 2" in tv.report(worded, sections=["drivers"])
