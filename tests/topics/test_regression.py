import gzip
import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.linalg import sqrtm
from scipy.stats import hypergeom, t

import textviz as tv
from benchmarks.intervals import model_of, rates
from textviz.analysis.topics.covariates import numbers, rating_column
from textviz.analysis.topics.effects import term_rows
from textviz.analysis.topics.regression import corrected, overlap_chance, regress
from textviz.exhibits.drivers import Drivers
from textviz.exhibits.effects import Effects, term_wording
from textviz.wording import in_words, speaking

N = 300
WEIGHTS = np.random.default_rng(0).dirichlet([0.4] * 3, N)
STARS = np.rint(1 + 4 * WEIGHTS[:, 0]).astype(int)
NOISE = np.random.default_rng(1).normal(size=N)
PARTY = np.resize(["red", "red", "blue"], N)


def said(table):
    return " ".join(map(str, tv.notes_of(table)))


def test_errors_and_freedom_are_those_of_the_textbook_formula():
    sources = np.repeat(range(8), [2, 3, 4, 5, 6, 10, 10, 20])
    x, y = np.column_stack([np.ones(60), WEIGHTS[:60, :2]]), NOISE[:60]
    inverse = np.linalg.pinv(x)
    maker = np.eye(60) - x @ inverse
    parts = []
    for rows in (sources == source for source in range(8)):
        parts.append(maker[:, rows] @ np.linalg.inv(sqrtm(maker[np.ix_(rows, rows)])) @ inverse[1, rows])
    values = np.linalg.eigvalsh(np.array(parts) @ np.transpose(parts))
    margin = np.linalg.norm(np.array(parts) @ y) * t.ppf(0.975, values.sum() ** 2 / (values @ values))
    found = regress(y[:, None], x, sources, np.eye(3)[[1]]).iloc[0]
    assert [found["estimate"], found["high"] - found["estimate"]] == pytest.approx([inverse[1] @ y, margin])


def test_a_column_can_name_the_sources():
    speeches = np.arange(N) // 10
    named = np.where(speeches < 29, speeches.astype(str), "")  # the last ten rows each stand alone
    sources = np.where(speeches < 29, speeches, np.arange(N))
    model = model_of(WEIGHTS, {"age": NOISE, "stars": STARS, "speech": named})
    effect = regress(WEIGHTS, np.column_stack([np.ones(N), NOISE]), sources, np.eye(2)[[1]])
    assert tv.effects(model, "age", source="speech")["low"].tolist() == pytest.approx(effect["low"], abs=1e-6)
    by_column = tv.drivers(model, "stars", source="speech")
    pd.testing.assert_frame_equal(by_column, tv.drivers(model_of(WEIGHTS, {"stars": STARS}, sources=sources)))


def test_the_correction_for_many_tests_is_statsmodels():
    p = np.append(np.random.default_rng(0).random(9) ** 4, [0, 1, np.nan])
    expected = sm.stats.multipletests(p[:-1].clip(0, 1 - 1e-12), method="holm-sidak")[1]
    assert corrected(pd.DataFrame({"p": p}))["p_adjusted"][:-1].tolist() == pytest.approx(expected)


def test_an_interaction_is_statsmodels_and_is_put_in_words():
    dates = np.datetime64("2001-01-01") + 10 * np.arange(N)
    found = tv.effects(model_of(WEIGHTS, {"party": PARTY}, dates=dates), "date * party")
    blue, years = PARTY == "blue", 10 * np.arange(N) / 365.25
    fit = sm.OLS(WEIGHTS[:, 0], np.column_stack([np.ones(N), blue, years, blue * years])).fit(cov_type="HC2")
    row = found.iloc[2]
    assert (row["term"], row["estimate"]) == ("party: blue × date", pytest.approx(fit.params[3]))
    assert row["high"] - row["low"] == pytest.approx(np.ptp(fit.conf_int()[3]), rel=0.02)
    assert (
        term_wording(found)[row["term"]]
        == "the extra change with date a year later, for party: blue against red"
    )


def test_topics_that_share_documents_are_held_equal():
    rng = np.random.default_rng(0)
    members = rng.random((N, 3)) < rng.random((N, 1))
    model = model_of(WEIGHTS, {"rating": 8 - 3 * members[:, 0] + NOISE / 10})
    vars(model)["members"] = members
    found = tv.drivers(model, "rating").sort_values("topic")
    assert found["effect"].tolist() == pytest.approx([-3, 0, 0], abs=0.05)
    assert found["significant"].tolist() == [True, False, False]


def test_effects_of_whole_documents_are_statsmodels_hc2():
    dates = np.datetime64("2001-01-01") + 10 * np.arange(N)
    model = model_of(WEIGHTS, {"party": PARTY, "age": NOISE}, dates=dates)
    found = tv.effects(model, ["party", "age", "date"]).query("topic == 1")
    x = np.column_stack([np.ones(N), PARTY == "blue", NOISE, 10 * np.arange(N) / 365.25])
    fit = sm.OLS(WEIGHTS[:, 1], x).fit(cov_type="HC2", use_t=True)
    assert found[["term", "against", "unit"]].to_numpy().tolist() == [
        ["party: blue", "red", ""],
        ["age", "", ""],
        ["date", "", "year"],
    ]
    assert found["estimate"].tolist() == pytest.approx(fit.params[1:])
    assert (found["high"] - found["low"]).tolist() == pytest.approx(np.ptp(fit.conf_int(), 1)[1:], rel=0.02)


def test_intervals_hold_the_planted_truth():
    for covered, _ in rates(60, 10, 60).values():
        assert 0.92 <= covered <= 0.98


def test_a_small_group_that_lacks_a_rare_topic_is_no_finding():
    rare = np.where(np.arange(N) % 10 == 0, 0.9, 0.0) * (np.arange(N) > 9)
    model = model_of(np.column_stack([rare, 1 - rare]), {"shop": np.where(np.arange(N) < 10, "new", "old")})
    found = tv.effects(model, "shop").iloc[0]
    assert found["high"] < 0
    assert not found["significant"]


def test_the_drivers_of_real_reviews_agree_with_a_direct_calculation(shared):
    with gzip.open(shared / "corpora" / "lounges.jsonl.gz") as file:
        frame = pd.read_json(file, lines=True)
    model = tv.lda(tv.preprocess(tv.read(frame, text="text")), n_topics=10)
    rating = numbers(model.terms.corpus, "rating")  # without those that were given on another scale
    found = tv.drivers(model).sort_values("topic")
    assert found["effect"].tolist() == pytest.approx(found["mean"] - np.nanmean(rating), abs=1e-5)
    assert found["mean"].tolist() == pytest.approx([np.nanmean(rating[x]) for x in model.members.T])
    assert found["documents"].tolist() == model.sizes.tolist()


@pytest.mark.parametrize(
    "written",
    ["{}.0".format, "{} stars".format, "{}分".format, lambda n: "★" * n, lambda n: " 一二三四五"[n] + "星"],
)
def test_a_rating_is_read_however_it_is_written(written):
    cells = ["", "N/A", "see text", *map(written, STARS[3:])]
    model = model_of(WEIGHTS, {"Q7": cells})
    found, means = tv.drivers(model, "q7"), np.array([STARS[3:][x].mean() for x in model.members[3:].T])
    assert found["effect"].tolist() == pytest.approx((means - STARS[3:].mean())[found["topic"]])
    assert "3 documents" in said(found)
    assert found.iloc[-1][["topic", "significant", "column"]].tolist() == [0, True, "Q7"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"age": STARS + 20, "starRating": STARS}, "starRating"),
        ({"food_rating": STARS, "Overall rating": STARS}, "Overall rating"),
        ({"评分人数": STARS, "评分": STARS}, "评分"),
        ({"Q3": [f"{x} stars" for x in STARS]}, "Q3"),
        ({"score": STARS**3, "rating_count": STARS, "operating hours": STARS, "rating": "5"}, None),
    ],
)
def test_only_a_plain_rating_is_taken_unasked(columns, expected):
    model = model_of(WEIGHTS, columns)
    assert rating_column(model.terms.corpus) == expected
    assert (tv.Project.of(model).result("drivers") is None) == (expected is None)


def test_a_rating_that_is_the_label_is_still_a_number():
    texts = np.where(STARS > 2, "kind staff warm welcome", "cold food stale bread")
    corpus = tv.read(pd.DataFrame({"text": texts, "stars": STARS}), text="text", labels="stars")
    project = tv.Project(corpus, topics={"n_topics": 2, "method": "lda"})
    assert project.result("drivers").attrs["mean"] == pytest.approx(STARS.mean())
    assert set(tv.effects(project.model, "labels")["term"]) == {"stars"}
    assert project.result("effects") is None


def test_tiny_and_unused_topics_get_no_interval_and_spoil_no_other():
    weights = np.column_stack([WEIGHTS, np.zeros((N, 2))])
    weights[:2] = [0, 0, 0, 1, 0]
    model = model_of(weights, {"rating": STARS})
    found = tv.drivers(model)
    assert found.loc[found["low"].isna(), "topic"].tolist() == [3, 4]
    assert found["significant"].sum() == 3
    assert "topics 4, 5" in said(found)
    assert len(tv.plot.drivers(model, "rating").data[0].x) == 3


def test_useless_columns_are_named_and_change_nothing():
    ids = [f"u{row}" if row % 2 else "" for row in range(N)]
    columns = {"party": PARTY, "same": "x", "none": "", "user": ids, "copy": (PARTY == "red") * 2}
    model = model_of(WEIGHTS, columns)
    found = tv.effects(model, list(columns))
    pd.testing.assert_frame_equal(found, tv.effects(model, "party"))
    assert [name for name in columns if name in said(found)] == ["same", "none", "user", "copy"]
    found.to_parquet(io.BytesIO())


def test_a_category_within_another_is_not_set_against_the_wrong_value():
    leaders = np.char.add(PARTY, np.where(np.arange(N) % 2, "-1", "-2"))
    model = model_of(WEIGHTS, {"party": PARTY, "leader": leaders})
    found = tv.effects(model, ["party", "leader"])
    pd.testing.assert_frame_equal(found, tv.effects(model, "party"))
    assert "“leader”" in said(found)


def test_rare_values_are_taken_together_and_lead_to_their_documents():
    shops = ["a"] * 100 + ["b"] * 50 + [f"s{row}" for row in range(150)]
    model = model_of(WEIGHTS, {"shop": shops})
    found = tv.effects(model, "shop")
    assert found["term"].unique().tolist() == ["shop: b", "shop: (…)"]
    assert found["estimate"][1] == pytest.approx(WEIGHTS[150:, 0].mean() - WEIGHTS[:100, 0].mean())
    assert "150 rarest" in said(found)
    rare, usual = term_rows(model.terms.corpus, found, "shop: (…)")
    assert (rare.tolist(), usual.tolist()) == (list(range(150, N)), list(range(100)))


def test_several_labels_codes_and_other_dates_each_have_their_terms():
    labels = [[["x"], ["y"], ["x", "y"]][row % 3] for row in range(N)]
    columns = {"shop": np.arange(N) % 2, "sent": np.datetime64("2024-03-01") + np.arange(N) % 7}
    found = tv.effects(model_of(WEIGHTS, columns, labels=labels), ["labels", *columns], categories="shop")
    assert found["term"].unique().tolist() == ["labels: x", "labels: y", "shop: 1", "sent"]
    assert found["unit"][3] == "day"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_names_stay_text(language):
    name = "<b>{x} ~ Q('a') + __import__"
    model = model_of(WEIGHTS, {name: STARS, "<i>": np.where(STARS > 2, "<a>", "{0}")})
    drivers, effects = tv.drivers(model, name), tv.effects(model, [name, "<i>"])
    with speaking(language):
        assert in_words(name) in Drivers.showing(drivers).findings()[0]
        assert in_words(name) in " ".join(Effects.showing(effects).findings())
        charts = tv.plot.drivers(model, name), tv.plot.effects(model, [name, "<i>"])
    for chart in charts:
        assert not any(tag in str(chart.to_dict()) for tag in ("<b>", "<i>", "<a>"))


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (tv.drivers, "plainly a rating"),
        (lambda model: tv.drivers(model, "party"), "does not hold numbers"),
        (lambda model: tv.drivers(model, "same"), "the same"),
        (lambda model: tv.drivers(model, "few"), "Only 2 documents"),
        (lambda model: tv.effects(model, ["same"]), "No column is left"),
        (lambda model: tv.effects(model, []), "No column is left"),
        (lambda model: tv.effects(model, ["nope"]), "no column “nope”"),
        (lambda model: tv.effects(model, 3.5), "Iterable"),
    ],
)
def test_what_cannot_be_done_is_named(work, message):
    with pytest.raises(tv.TextvizError, match=message):
        work(model_of(WEIGHTS, {"party": PARTY, "same": "1", "few": ["1", "2", *[""] * (N - 2)]}))


@pytest.mark.parametrize(
    "case", [(0, 10, 0, 3), (3, 50, 10, 8), (40, 9000, 45, 700), (5, 10, 9, 8), (4, 20, 3, 9)]
)
def test_the_chance_of_an_overlap_is_fishers(case):
    assert overlap_chance(*case) == pytest.approx(hypergeom.sf(case[0] - 1, *case[1:]), rel=1e-6)
