from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.analysis.topics.events import excess
from textviz.analysis.topics.periods import period_breaks, period_names

# A topic is made of blocks of words. "ab" splits, "c" and "d" merge, "n" is born and "e" ends.
YEARS = {
    2011: ["s", "t", "ab", "c", "d", "e"],
    2012: ["s", "t", "a", "b", "c", "d", "n"],
    2013: ["s", "t", "a", "b", "cd", "n"],
}


def dated(terms, dates):
    return replace(terms, corpus=replace(terms.corpus, dates=np.array(dates, "datetime64[D]")))


def planted(seed=0, length=50, alpha=0.05):
    rng, docs = np.random.default_rng(seed), []
    for topics in YEARS.values():
        for mixture in rng.dirichlet([alpha] * len(topics), 300):
            chosen = rng.choice(len(topics), length, p=mixture)
            blocks = [
                topics[k][half % len(topics[k])]
                for k, half in zip(chosen, rng.integers(2, size=length), strict=True)
            ]
            blocks = np.where(rng.random(length) < 0.2, "z", blocks)
            docs.append([f"{x}{n}" for x, n in zip(blocks, rng.integers(20, size=length), strict=True)])
    return dated(tv.Terms.from_tokens(docs), np.repeat([f"{year}-06-01" for year in YEARS], 300))


def shuffled(terms, seed):
    return dated(terms, np.random.default_rng(seed).permutation(terms.corpus.dates))


def told(found):
    """Each event, with its topic's blocks."""
    events = set()
    for x in found.topics.itertuples():
        words = found.models[found.periods.index(x.period)].top_words(x.topic, 30)
        initials = pd.Series([word[0] for word in words]).value_counts()
        blocks = "".join(sorted(set(initials.index[initials > 7]) - {"z"}))
        events |= {(x.period, blocks, "is", x.origin), (x.period, blocks, "then", x.fate)}
    return {x for x in events if x[-1] not in ("first", "continuing", "last")}


@pytest.fixture(scope="module")
def terms():
    return planted()


@pytest.fixture(scope="module")
def found(terms):
    return tv.evolution(terms, breaks=["2012", "2013"])


@pytest.mark.parametrize(
    ("shape", "method"),
    [({}, "lda"), ({"length": 15}, "lda"), ({"alpha": 0.2}, "lda"), ({}, "semantic"), ({}, "nmf")],
)
def test_planted_events_appear_and_shuffled_dates_show_none(shape, method):
    terms, settings = planted(1, **shape), tv.TopicSettings(method)
    assert told(tv.evolution(terms, settings=settings)) == {
        ("2011", "e", "then", "ended"),
        ("2012", "n", "is", "new"),
        ("2011", "ab", "then", "split"),
        ("2012", "a", "is", "split"),
        ("2012", "b", "is", "split"),
        ("2012", "c", "then", "merged"),
        ("2012", "d", "then", "merged"),
        ("2013", "cd", "is", "merged"),
    }
    assert not told(tv.evolution(shuffled(terms, 0), settings=settings))


@pytest.mark.parametrize("name", ["zh_laws", "lounges"])
def test_a_real_corpus_with_shuffled_dates_shows_none(shared, name):
    terms = tv.preprocess(tv.read(shared / "corpora" / f"{name}.jsonl.gz", text="text"))
    assert not any(sum(tv.evolution(shuffled(terms, seed)).events.values()) for seed in range(3))


def test_copies_confirm_no_event_and_whatever_goes_on_has_a_link():
    terms = shuffled(planted(length=15, alpha=0.3), 0)
    copies = tv.Terms.from_tokens([text.split() for text in terms.corpus.texts[::5]] * 4)
    found = tv.evolution(dated(copies, np.tile(terms.corpus.dates[::5], 4)), n_topics=10)
    assert not any(found.events.values())
    for end, ends, way in (("origin", ("first", "new"), "next_"), ("fate", ("last", "ended"), "")):
        linked = found.topics.loc[~found.topics[end].isin(ends), ["period", "topic"]]
        assert set(map(tuple, linked.values)) == set(
            map(tuple, found.flows[[f"{way}period", f"{way}topic"]].values)
        )


def test_the_test_has_the_variance_of_shuffled_sources():
    rng = np.random.default_rng(0)
    sources = np.repeat(range(40), 5)
    values = rng.normal(size=40)[sources] + rng.normal(size=200)
    firsts = [rng.permutation(40)[sources] < 15 for _ in range(4000)]
    scores = [excess([values[x], values[~x]], [sources[x], sources[~x]]) for x in firsts]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.08)


def test_each_topic_leads_to_the_documents_that_it_counts(terms, found):
    assert found.flows["kind"].value_counts().to_dict() == {"continuing": 9, "split": 2, "merged": 2}
    for x in found.topics.itertuples():
        rows = found.rows(x.period, x.topic)
        assert len(rows) == x.documents == round(300 * x.share)
        assert {str(day)[:4] for day in terms.corpus.dates[rows]} == {x.period}
    new = next(found.topics.query("origin == 'new'").itertuples())
    assert all(" n" in terms.corpus.texts[row] for row in found.rows(new.period, new.topic))


def test_the_diagram_has_a_bar_for_each_topic_and_a_ribbon_for_each_flow(found):
    chart = tv.plot.evolution(found)
    bars = [x for x in chart.data if x.type == "bar"]
    places = [(found.periods.index(x.period), x.topic) for x in found.topics.itertuples()]
    nodes = {
        places[at[0]]: (top, top + y)
        for x in bars
        for at, top, y in zip(x.customdata, x.base, x.y, strict=True)
    }
    assert len(nodes) == len(found.topics)
    for flow, ribbon in zip(found.flows.itertuples(), chart.data, strict=False):
        place = found.periods.index(flow.period)
        for node, y in (((place, flow.topic), ribbon.y[0]), ((place + 1, flow.next_topic), ribbon.y[20])):
            assert nodes[node][0] - 1e-3 <= y < nodes[node][1]
    assert {x.name: len(x.y) for x in bars} == {
        "Continuing": 14,
        "New": 1,
        "Split": 2,
        "Merged": 1,
        "Ended": 1,
    }


@pytest.mark.parametrize("breaks", [[2012, 2013], "2013，2012", "2012 2013", [date(2012, 1, 1), "2013-01"]])
def test_breaks_are_read_however_they_are_given(terms, breaks):
    dates = terms.corpus.dates
    assert period_names(dates, period_breaks(dates, breaks)) == ("2011", "2012", "2013")


def test_the_usual_periods_have_like_sizes_and_round_ends():
    years = np.arange("2010-01-01", "2018-01-01", dtype="datetime64[D]")
    assert period_names(years, period_breaks(years)) == ("2010–2011", "2012–2013", "2014–2015", "2016–2017")
    assert period_names(years[:365], period_breaks(years[:365]))[1] == "2010-05 – 2010-08"


def test_far_too_many_topics_come_down_to_those_that_are_there(terms):
    assert [model.n_topics for model in tv.evolution(terms, n_topics=120).models] == [6, 7, 6]


def test_undated_documents_are_left_out_with_a_note(terms):
    dates = terms.corpus.dates.copy()
    dates[::10] = np.datetime64("NaT")
    found = tv.evolution(dated(terms, dates))
    assert sum(map(len, found.documents)) == 810
    assert "90" in str(found.notes[0])


def test_what_cannot_be_cut_into_periods_is_refused(terms):
    for dates in (["NaT"] * 900, ["2011-01-01"] * 900):
        with pytest.raises(tv.TextvizError, match="two periods"):
            tv.evolution(dated(terms, dates))
    with pytest.raises(tv.TextvizError, match="Period 3 would have 0 documents"):
        tv.evolution(terms, ["2012", "2020"])
    with pytest.raises(tv.TextvizError, match="soon"):
        tv.evolution(terms, ["soon"])
