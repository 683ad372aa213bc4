from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.analysis.topics.groups import group_rows
from textviz.analysis.topics.trends import period_rows, period_starts, usual_period, worth_drawing
from textviz.models.fitted import Fit
from textviz.plots.theme import source_of


def two_topics(weights, labels=None, **fields):
    """A model whose first topic has these weights; NaN makes an empty document."""
    weights = np.asarray(weights, float)
    terms = tv.Terms.from_tokens([[] if np.isnan(x) else ["a", "b"] for x in weights], labels)
    terms = replace(terms, corpus=replace(terms.corpus, **fields))
    doc_topic = np.nan_to_num(np.column_stack([weights, 1 - weights]))
    return tv.TopicModel.of(Fit(terms, tv.TopicSettings(), np.eye(2), doc_topic, np.ones(2)))


def days(*dates):
    return np.array(dates, "datetime64[D]")


@pytest.mark.parametrize(
    ("period", "every", "starts"),
    [
        ("week", 1, ["2021-08-09", "1899-12-25"]),
        ("month", 1, ["2021-08-01", "1899-12-01"]),
        ("quarter", 1, ["2021-07-01", "1899-10-01"]),
        ("year", 5, ["2020-01-01", "1895-01-01"]),
        ("decade", 1, ["2020-01-01", "1890-01-01"]),
    ],
)
def test_periods_start_where_a_calendar_starts_them(period, every, starts):
    assert period_starts(days("2021-08-15", "1899-12-31"), period, every).astype(str).tolist() == starts


def test_yearly_dates_are_shown_by_year():
    assert usual_period(days(*[f"{year}-01-01" for year in range(2001, 2006)] * 50)) == "year"


def test_trends_leave_out_undated_and_empty_documents():
    dates = days("2020-01-05", "2020-06-01", "2020-07-01", "2021-01-01", "NaT")
    model = two_topics([0.2, 0.4, np.nan, 0.9, 1.0], dates=dates)
    first = tv.trends(model, "year").query("topic == 0")
    assert first["share"].tolist() == pytest.approx([0.3, 0.9])
    assert first["documents"].tolist() == [2, 1]
    assert period_rows(model, "2020-01-01", "year").tolist() == [0, 1]


def test_trends_can_follow_the_documents_that_are_counted():
    dates = np.datetime64("2020-01-01") + np.arange(200) // 100 * 366
    model = two_topics(np.repeat([0.9, 0.5, 0.9, 0.5], [20, 80, 60, 40]), dates=dates)
    assert tv.movers(model)["change"].tolist() == pytest.approx([0.4, 0], abs=1e-6)
    assert tv.plot.trends(model, [0], period="year").data[0].y == (0.2, 0.6)


def test_a_rise_is_named_but_not_from_three_sources():
    weights = np.linspace(0.2, 0.6, 300) + np.repeat([0.05, -0.1, 0.05], 100)
    dates = np.datetime64("2020-01-01") + np.arange(300)
    found = tv.movers(two_topics(weights, dates=dates), counted=False)
    assert found["direction"].tolist() == ["rising", "falling"]
    since = dates >= found["from_period"][0].to_datetime64()
    assert found["change"][0] == pytest.approx(weights[since].mean() - weights[~since].mean())
    few = two_topics(weights, dates=dates[np.arange(300) // 100 * 100], sources=np.arange(300) // 100)
    assert set(tv.movers(few, counted=False)["direction"]) == {"steady"}


def monthly(counts, size=200, **fields):
    """A model whose first topic counts so many of each month's documents."""
    months = np.datetime64("2020-01") + np.repeat(range(len(counts)), size)
    is_counted = np.concatenate([np.arange(size) < n for n in counts])
    return two_topics(np.where(is_counted, 0.9, 0.5), dates=months.astype("datetime64[D]"), **fields)


@pytest.mark.parametrize(
    ("counts", "direction", "months"),
    [
        ([8, 9, 7, 38, 8, 10, 7, 8], "peak", (4, 4)),
        ([60, 62, 58, 20, 22, 61, 59, 63], "dip", (4, 5)),
        ([20, 22, 18, 21, 19, 20, 21, 55], "rising", (8, 8)),
        ([82, 70, 61, 50, 38, 30, 17, 8], "falling", (5, 8)),
        ([95, 58, 62, 60, 61, 59, 30, 31, 29, 30], "falling", (7, 10)),  # the first is high by chance
        ([20, 26, 17, 22, 28, 19, 15, 24], "steady", (5, 8)),
    ],
)
def test_a_change_has_its_shape_and_the_shares_inside_and_outside_it(counts, direction, months):
    model, (first, last) = monthly(counts), months
    found = tv.movers(model).set_index("topic").loc[0]
    assert (found["direction"], found["from_period"].month, found["to_period"].month) == (direction, *months)
    shares = np.mean(counts[: first - 1] + counts[last:]) / 200, np.mean(counts[first - 1 : last]) / 200
    assert (found["from_share"], found["to_share"]) == pytest.approx(shares)
    if direction != "steady":
        assert sorted(set(tv.plot.trends(model).data[-1].y)) == pytest.approx(sorted(shares))


@pytest.mark.parametrize(("later_rate", "column"), [(0.5, "product"), (0.1, "")])
def test_a_change_in_the_mix_is_named(later_rate, column):
    rng, is_later = np.random.default_rng(0), np.arange(2000) >= 1000
    is_kettle = rng.random(2000) < np.where(is_later, 0.2 if column else 0.8, 0.8)
    broken = is_kettle & (rng.random(2000) < np.where(is_later, later_rate, 0.5))
    cells = {"month": np.where(is_later, "b", "a"), "shop": rng.choice(list("xyz"), 2000)}
    metadata = pd.DataFrame(cells | {"product": np.where(is_kettle, "kettle", "mug")})
    dates = days("2020-01-01", "2020-02-01")[is_later.astype(int)]
    model = two_topics(np.where(broken, 0.9, 0.5), dates=dates, metadata=metadata)
    found = tv.movers(model).set_index("topic").loc[0]
    assert (found["direction"], found["explained_by"]) == ("falling", column)
    assert tv.whats_new(model).changes.set_index("topic")["explained_by"][0] == column


def test_blank_is_no_group():
    model = two_topics([0.9, 0.9, 0.9, 0.1, 0.1, 0.1], [["x"], ["x"], ["y"], ["y"], [], []])
    assert tv.contrast(model, "x").set_index("topic")["second"][0] == 0.5
    assert tv.group_shares(model)["others_share"].tolist() == [0.5, 0.5, 1, 0]


def test_a_group_that_stands_out_is_marked():
    is_counted = np.concatenate([np.arange(200) < n for n in (80, 40, 42, 38)])
    table = tv.group_shares(two_topics(np.where(is_counted, 0.9, 0.5), np.repeat(list("abcd"), 200).tolist()))
    assert table.loc[table["significant"], ["group", "topic"]].to_numpy().tolist() == [["a", 0]]


def test_a_stray_date_stretches_neither_the_change_nor_the_figure():
    dates = np.append(np.datetime64("2020-01-01") + np.arange(300), days("1920-01-01"))
    model = two_topics([*np.linspace(0.2, 0.6, 300), 0.4], dates=dates)
    assert tv.movers(model, counted=False)["change"][0] == pytest.approx(0.2, abs=0.01)
    chart = tv.plot.trends(model, period="month")
    assert (chart.layout.xaxis.ticktext[0], len(chart.data[0].x)) == ("2020-01", 10)
    assert "Not drawn: 1 of the documents" in source_of(chart).exhibit.base


def test_a_thin_last_period_is_not_drawn():
    dates = np.append(np.datetime64("2020-01-01") + np.arange(300), days("2020-11-01"))
    model = two_topics([0.5] * 300 + [0], dates=dates)
    assert len(tv.plot.trends(model, period="month").data[0].x) == 10


def test_groups_by_label_and_by_column():
    metadata = pd.DataFrame({"stars": ["10", "9", "", "9"]})
    model = two_topics([0.2, 0.4, 0.9, np.nan], [["x"], ["x", "y"], [], ["y"]], metadata=metadata)
    first = tv.group_shares(model).query("topic == 0")
    assert first[["group", "documents"]].to_numpy().tolist() == [["x", 2], ["y", 1]]
    assert first["share"].tolist() == pytest.approx([0.3, 0.4])
    assert {x: rows.tolist() for x, rows in group_rows(model, "stars").items()} == {"9": [1], "10": [0]}


def test_ratings_are_grouped_by_their_numbers():
    metadata = pd.DataFrame({"rating": ["10 stars", "4 stars", "4.0", "N/A", "9 stars"]})
    groups = group_rows(two_topics([0.5] * 5, metadata=metadata), "rating")
    assert [(x, rows.tolist()) for x, rows in groups.items()] == [
        ("4 stars", [1, 2]),
        ("9 stars", [4]),
        ("10 stars", [0]),
    ]


def test_many_numbers_are_cut_into_bands():
    groups = group_rows(two_topics([0.5] * 80, metadata=pd.DataFrame({"n": map(str, range(80))})), "n")
    assert list(groups)[::7] == ["0 – 9", "70 – 79"]


@pytest.mark.parametrize("n", [200, 6000])
def test_a_contrast_of_independent_documents_is_welchs(n):
    from scipy.stats import ttest_ind

    weights = np.random.default_rng(0).beta(1, 3, n)
    found = tv.contrast(two_topics(weights, ["x", "y"] * (n // 2)), "x", counted=False)
    found = found.set_index("topic").loc[0]
    low, high = ttest_ind(weights[::2], weights[1::2], equal_var=False).confidence_interval()
    assert [found["low"], found["high"]] == pytest.approx([low, high], abs=0.05 * (high - low))


def test_intervals_hold_when_pieces_of_a_source_are_alike():
    rng, sources = np.random.default_rng(0), np.arange(240) // 20
    labels = np.where(sources % 2, "x", "y").tolist()
    misses = {"by source": 0, "by piece": 0}
    for _ in range(100):
        weights = rng.uniform(0.2, 0.8, 12)[sources] + rng.uniform(-0.1, 0.1, 240)
        for way, units in zip(misses, (sources, np.arange(240)), strict=True):
            found = tv.contrast(two_topics(weights, labels, sources=units), "x", "y").iloc[0]
            misses[way] += found["low"] > 0
    assert misses["by source"] <= 8
    assert misses["by piece"] >= 40


def test_one_source_gives_no_interval():
    model = two_topics([0.1, 0.2, 0.8, 0.9], list("xxyy"), sources=np.array([0, 0, 1, 2]))
    found = tv.contrast(model, "x")
    assert found["difference"].tolist() == pytest.approx([1, -1])
    assert found[["low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (tv.trends, "date column"),
        (lambda model: tv.group_shares(model, "nope"), "no column"),
        (lambda model: tv.contrast(model, "x"), "two different groups"),
        (lambda model: tv.contrast(model, "z"), "spelling"),
    ],
)
def test_what_is_missing_is_named(work, message):
    with pytest.raises(tv.TextvizError, match=message):
        work(two_topics([0.1, 0.9], ["x", "x"]))


def test_a_heat_map_of_many_topics_draws_the_strongest_and_says_so(monkeypatch):
    monkeypatch.setattr("textviz.exhibits.groups._MOST_TOPICS", 3)
    model = tv.lda(tv.preprocess(tv.sample("hotline")), n_topics=8)
    table = tv.group_shares(model)
    chart = tv.plot.groups(model)
    strongest = table.groupby("topic")["document_share"].max().nlargest(3).index
    assert {table["topic"][point] for x in chart.data[1:] for (point,) in x.customdata} == set(strongest)
    assert "3 of 8 topics" in source_of(chart).exhibit.base


def test_periods_and_groups_count_documents_and_show_their_sizes():
    dates = days("2020-01-01", "2020-02-01", "2020-03-01", "2021-01-01")
    model = two_topics([0.9, 0.8, 0.5, 0.1], list("xxxy"), dates=dates)
    trends, groups = tv.trends(model, "year"), tv.group_shares(model)
    assert trends["topic_documents"].tolist() == groups["topic_documents"].tolist() == [2, 0, 0, 1]
    assert tv.plot.trends(model, [0], period="year", measure="count").data[0].y == (2, 0)
    heat = tv.plot.groups(model, measure="count")
    assert np.ravel(heat.data[0].z).tolist() == [2, 0, 0, 1]
    assert heat.layout.xaxis.ticktext == ("x (3) ", "y (1) ")


def test_the_surest_change_is_told_first():
    moves = {"topic": range(4), "direction": ["rising", "falling", "peak", "steady"], "explained_by": ""}
    moves |= {"change": [0.3, -0.1, 0.2, 0.4], "p_adjusted": [0.04, 0.0001, 0.01, 0.5]}
    assert worth_drawing(pd.DataFrame(moves)) == [1, 2, 0]
