"""Praise and complaint by topic."""

import pandas as pd
import pytest

import textviz as tv
from textviz.exhibits.costs import Costs
from textviz.exhibits.tone import Tone

REVIEWS = {
    "Great bed but rude staff.": 6,
    "The bed was lovely. The bed was dirty though.": 7,
    "We asked the staff. There is a bed.": 9,
    "Friendly staff.": 9,
}


@pytest.fixture(scope="module")
def project():
    rows = [(f"{text} Visit {n}.", rating + n % 3 - 1) for text, rating in REVIEWS.items() for n in range(30)]
    codes = [tv.Code("Bed"), tv.Code("Staff")]
    corpus = tv.read(pd.DataFrame(rows, columns=["text", "rating"]))
    return tv.Project(corpus, topics={"method": "codebook", "codes": codes, "learn": False})


def counts(model):
    return tv.tone_table(model)[["documents", "positive", "negative", "mixed", "neutral"]].to_numpy().tolist()


def test_a_document_counts_once_under_each_topics_tone_and_a_correction_moves_it(project):
    model = project.model
    assert counts(model) == [[90, 30, 0, 30, 30], [90, 30, 30, 0, 30]]
    corrected = tv.steer(model, tv.TopicEdit.of(model, "tone", mentions=[0], tone=-1))
    assert counts(corrected) == [[90, 29, 1, 30, 30], [90, 30, 30, 0, 30]]


def test_a_complaint_costs_points_of_the_users_scale(project):
    made = Costs.of(project)
    assert made.table.sort_values("topic")["effect"].tolist() == pytest.approx([7 - 7.75, 6 - 7.75])
    assert "“Staff”, the rating is 1.75 points lower" in made.about_topic(1)
    assert Tone.of(project).headline().count("“") == 2  # a tie names both


def test_complaints_alone_are_counted_under_names_that_say_so(project):
    counted = project.change(tables={"tone": "negative"}).result("counted")
    assert dict(zip(counted.names, counted.sizes, strict=True)) == {
        "Bed (complaints)": 30,
        "Staff (complaints)": 30,
    }
    assert counted.n_answered == 120


def test_text_without_opinion_has_no_exhibit_and_another_language_gets_a_message():
    assert not Tone.is_offered(tv.Project(tv.sample("nine_titles")))
    terms = tv.preprocess(
        tv.Corpus.from_texts(["Das Zimmer war sauber", "Zimmer sauber und ruhig"]), language="de"
    )
    with pytest.raises(tv.TextvizError, match="are in German"):
        tv.tone_table(tv.code(terms, {"Zimmer": "zimmer"}))
