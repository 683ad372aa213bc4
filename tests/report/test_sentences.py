"""Each number of a finding is found again in the documents themselves."""

import re

import numpy as np

import textviz as tv
from textviz import wording
from textviz.export.report.outline import build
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
    assert all(x in found["topics"] for x in (name, percent(luggage.mean()), str(luggage.sum())))
    assert all(
        x in found["drivers"] for x in (name, f"{ratings[luggage].mean():.2f}", f"{ratings.mean():.2f}")
    )
    name, *points = re.search(
        r"“(.+)”.* (\S+%) in (\d+) q(\d) to (\S+%) in (\d+) q(\d)", found["trends"]
    ).groups()
    own = holding(
        project,
        "delay|late|gate|storm|hours"
        if name == name_of(project.model, "delay")
        else "meal|wine|snack|tasty|fresh",
    )
    for share, year, quarter in (points[:3], points[3:]):
        start = np.datetime64(year, "M") + 3 * (int(quarter) - 1)
        assert share == percent(
            own[(project.corpus.dates >= start) & (project.corpus.dates < start + 3)].mean()
        )


def test_a_tie_has_no_winner():
    texts = ["cats purr softly", "dogs bark loudly"] * 10
    tied = tv.Project(tv.Corpus.from_texts(texts), topics=tv.TopicSettings(n_topics=2))
    assert "ties for the largest" in headings(tied)["topics"]


def test_what_is_new_in_a_batch(project):
    texts = [f"The delay at the gate took hours, late in the storm of flight{i}." for i in range(80)]
    before = holding(project, "delay|late|gate|storm|hours").mean()
    title = headings(project.add(tv.Corpus.from_texts(texts)))["news"]
    assert all(x in title for x in (name_of(project.model, "delay"), percent(before), "100%"))


def test_what_shows_nothing_gets_a_line_and_no_slide(reviews):
    project = reviews(planted=False)
    assert headings(project).keys().isdisjoint({"rating", "drivers", "news", "trends", "groups"})
    assert sum("chance" in line or "clear" in line for line in summary(project)) >= 4


def test_a_section_that_is_not_ticked_has_no_sentence(project):
    only = project.change(report={"sections": ["summary", "trends"]})
    assert list(headings(only)) == ["summary", "trends", "appendix"] and len(summary(only)) == 1


def test_chinese_has_the_same_numbers(project):
    def numbers():
        return [sorted(re.findall(r"\d+(?:\.\d+)?", line)) for line in summary(project)]

    with wording.speaking("zh"):
        chinese = numbers()
    assert chinese == numbers()
