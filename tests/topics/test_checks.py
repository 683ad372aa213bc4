"""Counts that are checked by reading."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import textviz as tv
from textviz.analysis.topics.agreement import agreement_row, corrected_count, wilson

CODES = {"Bed": "bed", "Staff": "staff", "Wifi": "wifi"}
SAYINGS = ["the bed was soft", "rude staff", "slow wifi", "a lumpy mattress"]  # the codes miss the last


@pytest.fixture(scope="module")
def frame():
    said = np.random.default_rng(0).random((600, 4)) < 0.3
    texts = [". ".join([f"Stay {row}", *np.array(SAYINGS)[x]]) for row, x in enumerate(said)]
    return pd.DataFrame({"text": texts})


def truth_of(model, rows=slice(None)):
    texts = pd.Series(model.terms.corpus.texts)
    return np.column_stack([texts.str.contains(x) for x in ("bed|mattress", "staff", "wifi")])[rows]


def coded(frame):
    codes = [tv.Code(name, (word,)) for name, word in CODES.items()]
    return tv.Project(tv.read(frame), topics={"method": "codebook", "codes": codes, "learn": False})


def read(project, n, topic=None):
    """The project once the first `n` of a sample have true answers."""
    model = project.model
    rows, topics = tv.check_sample(model, topic, n), [0, 1, 2] if topic is None else [topic]
    check = tv.TopicCheck.on(model, rows, topics, truth_of(model, rows)[:, topics])
    return project.change(topic_checks=[*project.topic_checks, check])


def edited(project, *args, **kwargs):
    return project.change(edits=[*project.edits, tv.TopicEdit.of(project.model, *args, **kwargs)])


@pytest.fixture(scope="module")
def checked(frame):
    return read(coded(frame[:400]), 100)


@pytest.mark.parametrize("right", [0, 7, 20])
def test_the_interval_is_wilsons_and_a_census_has_none(right):
    assert wilson(right, 20, 10**9) == pytest.approx(
        tuple(binomtest(right, 20).proportion_ci(method="wilson")), abs=1e-6
    )
    assert wilson(right, 20, 20) == pytest.approx((right / 20, right / 20))


@pytest.mark.parametrize(
    ("share", "recall", "false"), [(0.03, 0.8, 0.003), (0.4, 0.85, 0.05), (0.5, 0.5, 0.5)]
)
def test_intervals_cover_and_are_no_wider_than_the_samples_own(share, recall, false):
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < share
    counted = rng.random(2000) < np.where(truth, recall, false)
    samples = [rng.choice(2000, 100, replace=False) for _ in range(300)]
    estimate, low, high = np.array(
        [corrected_count(truth[x], counted[x], counted.sum(), 2000) for x in samples]
    ).T
    assert ((low <= truth.sum()) & (truth.sum() <= high)).mean() > 0.92
    assert estimate.mean() == pytest.approx(truth.sum(), rel=0.05)
    assert (high - low <= [2000 * np.ptp(wilson(truth[x].sum(), 100, 2000)) + 1e-5 for x in samples]).all()


def test_reading_as_many_more_as_it_says_reaches_the_margin():
    truth, counted = np.arange(100) % 2 == 0, np.arange(100) % 4 == 0
    n = 100 + int(agreement_row(truth, counted, 2500, 10_000)["more_to_read"])
    _, low, high = corrected_count(np.resize(truth, n), np.resize(counted, n), 2500, 10_000)
    assert (high - low) / 2 / 10_000 == pytest.approx(0.05, rel=0.05)


def test_agreement_is_scikit_learns_and_the_estimate_is_ppi_plus_plus(checked):
    model, rows = checked.model, tv.check_sample(checked.model, n=100)
    table = tv.agreement(model, rows, truth_of(model, rows))
    truth, counted = truth_of(model, rows)[:, 0], model.members[rows, 0]
    scores = metrics.precision_score, metrics.recall_score, metrics.cohen_kappa_score
    assert table.loc[0, ["precision", "recall", "kappa"]].tolist() == pytest.approx(
        [x(truth, counted) for x in scores]
    )
    weight = np.cov(truth, counted)[0, 1] / counted.var(ddof=1)
    assert table["estimate"][0] == pytest.approx(
        400 * (truth.mean() + weight * (model.sizes[0] / 400 - counted.mean()))
    )
    assert model.sizes[0] < table["low"][0] < truth_of(model)[:, 0].sum() < table["high"][0]
    assert checked.result("agreement").equals(table)
    census = tv.agreement(model, np.arange(400), pd.DataFrame({"Bed": truth_of(model)[:, 0]}))
    assert census[["estimate", "low", "high"]].to_numpy().tolist() == [[truth_of(model)[:, 0].sum()] * 3]


@pytest.mark.parametrize(
    ("rows", "truth", "message"),
    [
        ([0, 1], [[1, 0, 0]], "shape"),
        ([0], [["y", 0, 0]], "True and False"),
        ([0, 0], np.ones((2, 3)), "twice"),
    ],
)
def test_bad_answers_are_refused(checked, rows, truth, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.agreement(checked.model, rows, truth)


def test_a_sample_that_taught_the_model_does_not_flatter_it(checked):
    model, rows = checked.model, tv.check_sample(checked.model, n=100)
    missed = rows[truth_of(model, rows)[:, 0] & ~model.members[rows, 0]]
    taught = edited(checked, "move", 0, rows=missed)
    assert taught.model.members[missed, 0].all()
    assert taught.result("agreement")["recall"][0] == checked.result("agreement")["recall"][0] < 0.8
    with pytest.raises(tv.TextvizError, match="flatter"):
        tv.agreement(taught.model, rows, truth_of(model, rows))


def test_answers_serve_a_merge_and_a_theme_but_not_a_split_topic(checked):
    either = truth_of(checked.model)[:, :2].any(1).sum()
    for project in (edited(checked, "merge", [0, 1]), edited(checked, "theme", [0, 1], "Both")):
        table = project.change(tables={"level": "themes"}).result("agreement")
        both = table[table["topic_title"].str.contains("Both|Bed")].iloc[0]
        assert table["read"].tolist() == [100, 100] and both["low"] < either < both["high"]
    merged = edited(checked, "merge", [0, 1])
    split = edited(merged, "split", 0)
    assert split.result("agreement")["topic_title"].str.endswith("Wifi").tolist() == [True]


def test_after_a_file_is_added_only_its_share_of_the_sample_needs_reading(checked, frame):
    later = checked.add(frame[400:])
    assert later.result("agreement").equals(checked.result("agreement"))
    assert "before 200 comments were added" in tv.report(later)
    assert (
        later.result("checks")["added_since"].tolist() == (later.model.sizes - checked.model.sizes).tolist()
    )
    sample = tv.check_sample(later.model, n=None)
    assert sample[sample < 400][:100].tolist() == tv.check_sample(checked.model, n=100).tolist()
    assert read(later, 160).result("agreement")["base"].tolist() == [600] * 3


def test_a_topics_own_sample_gives_its_precision_and_outlasts_a_correction(model):
    rows = tv.check_sample(model, 2)
    assert model.members[rows, 2].all() and len(set(rows)) == 20
    check = tv.TopicCheck.of(model, 2, np.arange(20) > 2)
    found = tv.check_table(tv.steer(model, tv.TopicEdit.of(model, "rename", 2, "Mine")), check)
    assert found.iloc[0, :6].tolist() == [2, "3. Mine", model.sizes[2], 20, 17, 0.85]
    assert tv.check_table(tv.correct(model, rows[:1], 0), check)["precision"][0] == pytest.approx(
        0.85, abs=0.03
    )
    assert tv.check_table(model.with_topics([2], hidden=True), check).empty
    with pytest.raises(tv.TextvizError, match="500 marks"):
        tv.TopicCheck.of(model, 2, [True] * 500)


def test_a_column_that_was_coded_earlier_serves_as_the_sample(frame):
    truth = truth_of(coded(frame).model, slice(80))
    cells = ["； ".join(np.array(["bed", "STAFF", "3. Wifi"])[x]) or "none" for x in truth]
    project = coded(frame.assign(mine=pd.Series(cells), other="x")).change(tables={"coded_column": "mine"})
    assert project.result("agreement").equals(tv.agreement(project.model, np.arange(80), truth))
    with pytest.raises(tv.TextvizError, match="names a topic"):
        project.change(tables={"coded_column": "other"}).result("agreement")


def test_answers_are_saved_and_a_paper_states_the_method(checked, tmp_path):
    tv.save_project(checked, tmp_path / "a.textviz")
    opened = tv.open_project(tmp_path / "a.textviz")
    assert opened.result("agreement").equals(checked.result("agreement"))
    paper = tv.report(opened.change(report={"preset": "paper"}))
    assert (
        "random sample of 100 documents" in paper and "Angelopoulos" in paper and "not validated" not in paper
    )
    assert opened.change(topics={"method": "lda"}).result("checks").empty
