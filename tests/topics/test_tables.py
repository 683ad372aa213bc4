from dataclasses import replace

import numpy as np
import pytest

import textviz as tv
from textviz.analysis.topics.compare import topic_distances, topic_map, topic_tree
from textviz.analysis.topics.tables import word_table
from textviz.plots.theme import colour
from textviz.plots.topics import convergence, map_figure, share_bars, tree_figure, word_bars


def test_hidden_topics_leave_the_table_and_the_rest_keep_their_numbers(model):
    assert tv.topic_table(model)["documents"].sum() + model.unclear.sum() == 400
    assert tv.topic_table(model.with_topics([1], hidden=True))["number"].tolist() == [1, 3, 4, 5, 6]


def test_an_empty_document_keeps_its_row():
    model = tv.lda(tv.Terms.from_tokens([["a", "b"], [], ["c", "d"]], ["x", ["y", "z"], None]), 2)
    table = tv.document_table(model)
    assert table["labels"].tolist() == ["x", "y; z", ""]
    assert table["leading_topic"].isna().tolist() == [False, True, False]
    assert table[model.titles].sum(axis=1).tolist() == pytest.approx([1, 0, 1])
    assert 1 not in tv.leading_documents(model, 0)["doc"].tolist()


def test_leading_documents_are_the_planted_topics(model, truth):
    for topic, planted in enumerate(truth(model)):
        rows = tv.leading_documents(model, topic)["doc"]
        assert {model.terms.corpus.labels[row][0] for row in rows} == {f"label {planted}"}
    assert set(tv.leading_documents(model, range(6), rows=[5, 9])["doc"]) == {5, 9}


def test_leading_documents_stop_at_a_floor_and_give_duplicates_once():
    texts = ["river boat", "river boat", "river loan", "loan bank", "bank boat"]
    model = tv.lda(tv.preprocess(tv.Corpus.from_texts(texts)), 3)
    weights = [[0.9, 0.1, 0], [0.9, 0.1, 0], [0.5, 0.4, 0.1], [0.15, 0.79, 0.06], [0.01, 0.98, 0.01]]
    model = replace(model, doc_topic=np.array(weights))
    assert tv.leading_documents(model, 0, None)["doc"].tolist() == [0, 2]
    assert tv.leading_documents(model, 0, rows=[1, 3])["doc"].tolist() == [1]
    assert tv.leading_documents(model, 2, None)["doc"].tolist() == [2, 3]  # it fills no document


def test_documents_have_their_dates_where_there_are_any(model):
    corpus = tv.Corpus.from_texts(["river boat"] * 2, dates=["2021-03-04", None])
    assert tv.document_table(tv.lda(tv.preprocess(corpus), 1))["date"].tolist() == ["2021-03-04", ""]
    assert "date" not in tv.document_table(model)


def test_a_words_topics(model, truth):
    own = tv.word_topics(model, "3:0")
    assert truth(model)[own["topic"][0]] == 3
    assert own["share"][0] > 0.95
    assert tv.word_topics(model, "-:0")["share"].max() < 0.3
    with pytest.raises(tv.TextvizError, match="not among"):
        tv.word_topics(model, "absent")


def test_a_typed_word_is_read_as_the_corpus_was():
    model = tv.lda(tv.preprocess(tv.Corpus.from_texts(["models 机器"] * 2 + ["rivers flow"] * 2)), 2)
    assert [tv.word_topics(model, x)["word"][0] for x in ("Models", "機器")] == ["model", "机器"]


def test_the_map_and_the_tree_put_like_topics_together(model):
    topic_term = model.topic_term[:3].copy()
    topic_term[2] = 0.8 * topic_term[0] + 0.2 * topic_term[2]
    three = replace(model, topics=model.topics[:3], topic_term=topic_term, doc_topic=model.doc_topic[:, :3])
    places = topic_map(three)[["x", "y"]].to_numpy()
    assert np.linalg.norm(places[:, None] - places, axis=2) == pytest.approx(topic_distances(three), abs=1e-5)
    assert [branch.topics for branch in topic_tree(three)[3:]] == [(0, 2), (0, 1, 2)]
    assert list(tree_figure(three).data[1].customdata[3]) == [0, 2]


def test_compare_matches_planted_topics_and_shows_fusions(model, truth):
    other = tv.plsa(model.terms, 6, seed=1)
    table = tv.compare(model, other)
    assert [truth(other)[k] for k in table["second"]] == truth(model)
    fused = tv.steer(model, [tv.TopicEdit.of(model, "merge", [4, 5])])
    assert tv.compare(model, fused)["second"].tolist() == [1, 2, 3, 4, 0, 0]
    assert tv.compare(fused, model)["first"].tolist() == [0, 0, 1, 2, 3, 4]


def test_compare_takes_the_matching_end_of_an_lsi_dimension(model, truth):
    space = tv.lsi(model.terms, 6)
    table, flipped = (
        tv.compare(model, x).dropna()
        for x in (space, replace(space, word_vectors=-space.word_vectors, doc_vectors=-space.doc_vectors))
    )
    assert table["second_words"].tolist() == flipped["second_words"].tolist()
    for row in table[table["similarity"] > 0.5].itertuples():
        assert f"{truth(model)[row.first]}:0" in row.second_words
    assert (table["similarity"] > 0.5).sum() >= 4


def test_users_text_is_escaped_in_figures():
    terms = tv.Terms.from_tokens([["<i>a", "b"], ["<i>c", "d"]] * 3, ["<i>x", "y"] * 3)
    model = tv.lda(terms, 2)
    for chart in (
        word_bars(word_table(model, 0), 0),
        share_bars(model, [0, 1], model.shares),
        map_figure(model),
        tree_figure(model),
        tv.plot.groups(model),
        tv.plot.contrast(model, "<i>x"),
    ):
        assert "&lt;i&gt;" in str(chart.to_dict())
        assert "<i>" not in str(chart.to_dict())


def test_bubbles_have_their_topics_colours_and_do_not_overlap(model):
    bubbles = map_figure(replace(model, topic_term=model.topic_term[[0, 0, 0, 0, 4, 5]])).data[0]
    assert list(bubbles.marker.color) == [colour(k) for k in range(6)]
    places, sizes = np.column_stack([bubbles.x, bubbles.y]), np.array(bubbles.marker.size)
    gaps = np.linalg.norm(places[:, None] - places, axis=2) - np.add.outer(sizes, sizes) / 2
    assert gaps[np.triu_indices(6, 1)].min() > 0


def test_a_lesson_shows_no_later_step():
    assert convergence([-3, -2, -1], first=0, now=1).data[0].y == pytest.approx((-3, -2, np.nan), nan_ok=True)


@pytest.mark.parametrize(
    "docs", [[["a"]], [["a", "b"], ["a", "b"]], [["a", "b"], [], ["c"], ["a"], ["d", "c"]]]
)
def test_tiny_corpora_give_finite_results(docs):
    model = tv.lda(tv.Terms.from_tokens(docs))
    assert np.isfinite(tv.topic_quality(model).select_dtypes("number")).all(axis=None)
    assert set(tv.topic_quality(model)["verdict"]) == {"untested"}
    assert np.isfinite(map_figure(model).data[0].x).all()
    assert len(tree_figure(model).data[1].x) == 2 * model.n_topics - 1
    assert set(tv.compare(model, tv.lsi(model.terms))["first"]) >= set(model.shown)
    assert tv.steer(model, [tv.TopicEdit.of(model, "rename", 0, "Mine")]).names[0] == "Mine"


def test_a_topic_lists_no_word_that_it_never_uses():
    model = tv.lda(tv.Terms.from_tokens([["gear", "flap"] * 3, ["tax", "loan"] * 3] * 5), n_topics=2)
    assert sorted(sorted(model.top_words(k)) for k in range(2)) == [["flap", "gear"], ["loan", "tax"]]


def test_a_word_of_a_hidden_topic_names_that_topic(model):
    hidden = model.with_topics([2], hidden=True)
    table = tv.word_topics(hidden, model.top_words(2, 1, relevance=0.3)[0])
    assert table.loc[0, ["topic", "topic_title", "hidden"]].tolist() == [2, model.titles[2], True]
    assert table["share"].sum() == pytest.approx(1)
    assert share_bars(hidden, [2], [0.9]).layout.yaxis.ticktext[0].startswith("Hidden: 3.")


@pytest.mark.parametrize(
    ("typed", "message"),
    [(" ", "Type a word"), ("1:0 2:0", "several words: 1:0, 2:0"), ("1:0 zz", "“zz” is not")],
)
def test_no_word_or_two_words_give_no_other_words_answer(model, typed, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.word_topics(model, typed)


def test_every_topic_column_has_its_title_beside_it():
    model = tv.lda(tv.preprocess(tv.sample("sotu")), 4)
    tables = [
        tv.trends(model),
        tv.movers(model),
        tv.group_shares(model),
        tv.contrast(model, "Democratic"),
        tv.word_topics(model, "tax"),
        topic_map(model),
        tv.orientation(model.terms, n_topics=5).topics(model),
    ]
    pairs = tv.compare(model, model)
    for table, name in [*((x, "topic") for x in tables), (pairs, "first"), (pairs, "second")]:
        assert table.iloc[:, list(table).index(name) + 1].tolist() == [model.titles[k] for k in table[name]]
        assert f"{name}_title" in table


def test_non_answers_belong_to_no_topic_and_are_counted_apart():
    texts = ["river boat trip", "loan bank rate", "N/A", "No comment", ""] * 4
    model = tv.lda(tv.preprocess(tv.Corpus.from_texts(texts)), 2)
    assert (model.leading >= 0).tolist() == [True, True, False, False, False] * 4
    assert tv.topic_table(model)["documents"].sum() == 8
    assert "12 of the 20 documents are blank or give no answer" in str(model.notes[-1])
