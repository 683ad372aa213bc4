import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.analysis.topics.news import rows_with
from textviz.cli import main
from textviz.wording import say

WORDS = [[f"{a}{b}{c}x" for b in "bcdfg" for c in "aeiou"] for a in "jkqvz"]


def texts(sizes, seed):
    """So many documents of each planted subject, in that order."""
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS[k], 12)) for k, size in enumerate(sizes) for _ in range(size)]


def later_with(sizes, method="lda"):
    first = tv.Project(tv.Corpus.from_texts(texts([200] * 4, 0)), topics={"n_topics": 4, "method": method})
    return first.add(tv.Corpus.from_texts(texts(sizes, 1)))


@pytest.mark.parametrize("method", ["lda", "nmf", "semantic"])
def test_a_planted_subject_is_found_though_the_topics_know_none_of_its_words(method):
    later = later_with([50, 50, 50, 50, 30], method)
    news = tv.whats_new(later)
    assert news.unfamiliar.tolist() == list(range(1000, 1030))
    assert set(news.themes["words"][0].split(", ")) <= set(WORDS[4])
    assert set(news.words["word"]) <= set(WORDS[4])
    first = news.words.iloc[0]
    assert first.is_new
    assert first.now == sum(first.word in text for text in later.corpus.texts)
    assert len(rows_with(later.terms, first.word, news.latest)) == first.now
    assert sorted(news.documents(later.corpus)["text"]) == sorted(later.corpus.texts[1000:])


def test_a_fall_that_is_only_room_for_a_new_subject_is_said_to_be():
    changes = tv.whats_new(later_with([50, 50, 50, 50, 200])).changes
    assert changes[["changed", "explained_by"]].to_numpy().tolist() == [[True, "(new subject)"]] * 4


def test_a_batch_like_the_rest_has_nothing_new():
    news = tv.whats_new(later_with([60] * 4))
    assert news.findings() == [say("news.nothing")]
    assert not len(news.unfamiliar)


def test_more_of_a_known_topic_is_a_change_and_no_theme():
    later = later_with([200, 20, 20, 20])
    news = tv.whats_new(later)
    rise = news.changes.iloc[0]
    assert (rise.topic, rise.before, rise.now, rise.changed) == (later.model.leading[0], 200, 200, True)
    assert news.themes.empty
    assert tv.plot.news(later).data[1].x[0] == 200 / 260


def test_a_changed_rating_comes_first():
    frames = [
        pd.DataFrame({"text": texts([50] * 4, n), "rating": np.resize([n + 1, 3, 5], 200)}) for n in (0, 2)
    ]
    news = tv.whats_new(tv.Project(tv.read(frames[0]), topics={"n_topics": 4}).add(frames[1]))
    assert news.rating[["before", "now"]].to_numpy().tolist() == [[x["rating"].mean() for x in frames]]
    assert news.findings() == [say("news.found_rating", column="rating", before="2.99", now="3.66")]


@pytest.mark.parametrize("n_longer", [60, 199])
def test_a_longer_scale_is_no_rise_in_the_rating(n_longer):
    ratings = np.r_[np.resize([1, 3, 5], 400 - n_longer), np.resize([10, 2, 6], n_longer)]
    days = pd.date_range("2020-01-01", periods=400)
    frame = pd.DataFrame({"text": texts([100] * 4, 0), "date": days, "rating": ratings})
    project = tv.Project(tv.read(frame[:200]), topics={"n_topics": 4}).add(frame[200:])
    news = tv.whats_new(project)
    assert news.rating["changed"].tolist() == ([False] if n_longer == 60 else [])
    assert f"{n_longer} ratings that go up to 10, not 5, cannot be used" in news.findings()[0]
    assert tv.drivers(project.model)["overall_mean"][0] == pytest.approx(ratings[:-n_longer].mean())


def test_a_theme_that_was_made_a_topic_is_explained_and_stays_through_the_next_batch():
    later = later_with([50, 50, 50, 50, 30])
    rows = tv.whats_new(later).theme_rows[0]
    made = later.change(edits=[tv.TopicEdit.of(later.model, "new", name="Fresh", rows=rows)])
    assert made.model.titles == [*later.model.titles, "5. Fresh"]
    assert made.model.members[rows, 4].all()
    np.testing.assert_array_equal(made.model.doc_topic[:800, :4], later.model.doc_topic[:800])
    assert tv.whats_new(made).themes.empty
    third = made.add(tv.Corpus.from_texts(texts([20] * 4, 2)))
    for project in (third, third.change(topics={"seed": 1}).change(topics={"seed": 0})):
        np.testing.assert_array_equal(project.model.doc_topic[:1030], made.model.doc_topic)
    assert third.take_out(1).model.titles == later.model.titles


def test_the_pieces_of_one_document_are_no_evidence_of_a_change():
    frame = pd.DataFrame({"text": [*texts([100] * 4, 0), "\n".join(texts([40, 0, 0, 0, 40], 1))]})
    first = tv.Project(tv.read(frame[:400]), refinement={"split": "line"}, topics={"n_topics": 4})
    assert tv.whats_new(first.add(frame[400:])).findings() == [say("news.too_few")]


def test_without_batches_the_latest_period_is_compared():
    dates = ["2024-01-15"] * 400 + ["2024-02-15"] * 400 + ["2024-03-15"] * 260
    documents = [*texts([100] * 4, 0), *texts([100] * 4, 1), *texts([200, 20, 20, 20], 2)]
    news = tv.whats_new(tv.lda(tv.preprocess(tv.Corpus.from_texts(documents, dates=dates)), n_topics=4))
    assert (news.name, news.latest[0], news.changes["now"][0]) == ("2024-03-01", 800, 200)
    with pytest.raises(tv.TextvizError, match="nothing to compare"):
        tv.whats_new(tv.Project(tv.Corpus.from_texts(documents)))


def test_the_command_adds_a_file_and_says_what_is_new(tmp_path, capsys):
    first = tv.Project(tv.read(pd.DataFrame({"text": texts([200] * 4, 0)})), topics={"n_topics": 4})
    titles, paths = (
        first.model.titles,
        [str(tmp_path / x) for x in ("p.textviz", "new.csv", "q.textviz", "out")],
    )
    tv.save_project(first, paths[0])
    pd.DataFrame({"body": first.loaded.texts[-5:] + texts([50, 50, 50, 50, 30], 1)}).to_csv(
        paths[1], index=False
    )
    arguments = ["add", *paths[:2], "--save", paths[2], "--out", paths[3]]
    assert main(arguments) == 1
    assert main([*arguments, "--column", "body=text"]) == 0
    said = capsys.readouterr()
    assert "already has them: 5" in said.err
    assert "is a new subject, in 30 documents" in said.out
    assert tv.open_project(paths[2]).model.titles == titles
    assert len(pd.read_csv(tmp_path / "out" / "annotated.csv")) == 1030
