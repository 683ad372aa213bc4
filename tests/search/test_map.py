import re
from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.manifold import TSNE, trustworthiness

import textviz as tv
from textviz import progress
from textviz.analysis.maps import layout as layouts
from textviz.analysis.maps.clusters import cluster_table, clusters
from textviz.analysis.maps.groups import Groups, by_label, local_words, regions
from textviz.analysis.maps.layout import neighbourhoods, plane
from textviz.analysis.maps.neighbours import find, nearest_documents, nearest_words
from textviz.analysis.maps.synonyms import synonym_groups
from textviz.arrays import unit_rows
from textviz.models.space import DocumentSpace
from textviz.plots.maps.figure import map_figure, topic_map
from textviz.plots.theme import source_of

SUBJECTS = np.arange(300) % 3


@pytest.fixture(scope="module")
def sampled(planted):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layouts, "ARRANGED", 150)
        return neighbourhoods(planted.space)


def test_documents_outside_the_sample_land_among_their_own(sampled):
    assert len(sampled.drawn) == 300 and "other 150" in str(sampled.notes[0])
    rest = np.setdiff1d(np.arange(300), sampled.fitted)
    distances = np.linalg.norm(sampled.docs[rest, None] - sampled.docs[sampled.fitted], axis=2)
    assert (SUBJECTS[sampled.fitted[distances.argmin(1)]] == SUBJECTS[rest]).all()


def test_regions_and_queries_lie_among_their_documents(planted, sampled):
    def subject_at(point):
        return SUBJECTS[np.linalg.norm(sampled.docs - point, axis=1).argmin()]

    found = regions(sampled, by_label(planted.terms.corpus))
    assert [(group, subject_at(point)) for group, point in found] == [(0, 0), (1, 1), (2, 2)]
    assert subject_at(sampled.place(find(planted, "c1 c2").point[None])[0]) == 2


def test_a_name_lies_on_the_largest_region_not_on_a_dense_island(sampled):
    points = np.random.default_rng(0).uniform(0, 3, (300, 2))
    points[:60] = 6
    ((_, place),) = regions(replace(sampled, docs=points), Groups(np.zeros(300, int), ["all"]))
    assert place.max() < 4


def test_a_lasso_selects_from_all_documents(sampled):
    (x, y), far = sampled.docs.T, 1000
    corner = np.array([[-far, -far], [far, -far], [far, 0], [0, 0], [0, far], [-far, far]])  # not convex
    assert list(sampled.inside(corner)) == list(np.flatnonzero((x < 0) | (y < 0)))
    triangle = np.array([[-far, -far], [far, far], [far, -far]])
    assert list(sampled.inside(triangle)) == list(np.flatnonzero(x > y))


def test_a_local_word_lies_among_the_documents_that_use_it(planted, sampled):
    found = local_words(sampled)
    assert {word[0] for word, _, _ in found} == {"a", "b", "c"}
    for word, *point in found:
        assert "abc"[SUBJECTS[np.linalg.norm(sampled.docs - point, axis=1).argmin()]] == word[0]


def test_a_large_map_draws_every_document_in_webgl(planted, sampled, monkeypatch):
    monkeypatch.setattr("textviz.plots.maps.figure.VECTOR_POINTS", 100)
    (points,) = map_figure(sampled, by_label(planted.terms.corpus), words=False).data
    assert points.type == "scattergl" and sorted(points.customdata) == list(range(300))
    assert (points.marker.color == SUBJECTS[points.customdata]).all()


@dataclass(frozen=True, eq=False)
class LetterSpace(DocumentSpace):
    """A space that places no words: a text is its counts of three letters."""

    terms: tv.Terms

    @property
    def doc_points(self):
        return self.transform(self.terms.corpus.texts)

    def transform(self, texts):
        texts = [texts] if isinstance(texts, str) else texts
        return np.array([[len(re.findall(rf"{x}\d", text)) for x in "abc"] for text in texts], np.float32)


def test_any_document_space_serves_search_and_the_map(planted):
    space = LetterSpace(planted.terms)
    index = tv.index(planted.terms, space)
    for method in ("blend", "lsi"):
        assert set(index.search("b1 b2", method, 100).doc % 3) == {1}
        assert len(index.rank(4, method).described(None)) >= 99
    focus = find(index, "c1")
    assert set(nearest_documents(space, focus).doc % 3) == {2} and nearest_words(space, focus).empty
    assert len(set(zip(clusters(space, 3), SUBJECTS, strict=True))) == 3
    assert len(map_figure(neighbourhoods(space), focus=focus).data[0].x) == 300
    assert synonym_groups(space) == [] and index.suggestion().startswith("all")
    with pytest.raises(tv.TextvizError, match="LsiSpace"):
        plane(space)


def test_find_and_neighbours(planted):
    word, document = find(planted, "b3"), find(planted, "#5")
    assert (word.name, document.row) == ("b3", 4)
    for focus in (word, document):
        assert {x[0] for x in nearest_words(planted.space, focus).word} == {"b"}
        assert set(nearest_documents(planted.space, focus).doc % 3) == {1}
    assert "b3" not in set(nearest_words(planted.space, word).word)
    for text in ("#999", "zzzz"):
        with pytest.raises(tv.TextvizError, match=text[1:]):
            find(planted, text)


def test_clusters_and_near_synonyms(planted, nine):
    found = clusters(planted.space, 3)
    assert len(set(zip(found, SUBJECTS, strict=True))) == 3
    assert sorted(words[0] for words in cluster_table(planted.space, found).words) == ["a", "b", "c"]
    groups = synonym_groups(tv.lsi(nine, weighting="count"), 0.9)
    assert sorted(map(sorted, groups)) == [["dads", "rich"], ["estate", "real"]]


def test_the_figure_holds_rows_and_keeps_text_as_text():
    terms = tv.Terms.from_tokens([["<b>x", "y"], [], ["y", "z"], ["z", "<b>x"]], ["<i>", "b", "b", "<i>"])
    layout = plane(tv.lsi(terms))
    chart = map_figure(layout, by_label(terms.corpus))
    assert sorted(x for trace in chart.data for x in trace.customdata) == [-3, -2, -1, 0, 2, 3]
    assert {"&lt;i&gt;", "&lt;b&gt;x"} <= {x.text for x in chart.layout.annotations}
    assert "<b>" not in str(chart.to_dict())
    assert "no words" in str(layout.notes[0])


def test_the_finished_map_can_leave_the_text_out(planted):
    model = tv.lda(planted.terms, 3)
    opening = planted.terms.corpus.texts[0]
    assert opening in topic_map(model).to_json()
    chart = topic_map(model, quotes=False)
    assert opening[:12] not in chart.to_json()
    assert sorted(x.text.split(".")[0] for x in chart.layout.annotations) == ["1", "2", "3"]


@pytest.mark.parametrize(
    "docs", [["x y"], ["x", "x"], ["x y", "z"], ["x y"] * 5, ["x", "", "y z", "x z", "z"]]
)
def test_tiny_corpora(docs):
    index = tv.index(tv.Terms.from_tokens([doc.split() for doc in docs]))
    for layout in (plane(index.space), neighbourhoods(index.space)):
        assert np.isfinite(layout.docs).all(1).tolist() == [bool(doc) for doc in docs]
        chart = map_figure(layout, "date", focus=find(index, "x"))
        assert np.isfinite([*chart.layout.xaxis.range, *chart.layout.yaxis.range]).all()
    assert (clusters(index.space) >= 0).tolist() == [bool(doc) for doc in docs]
    assert all(len(group) > 1 for group in synonym_groups(index.space))


def test_t_sne_reports_each_step_and_stops_when_cancelled():
    heard = []

    def cancel_at_a_tenth(fraction, _):
        heard.append(fraction)
        if fraction >= 0.1:
            raise progress.Cancelled

    with progress.listening(cancel_at_a_tenth), pytest.raises(progress.Cancelled):
        layouts.tsne(np.random.default_rng(0).normal(size=(50, 5)))
    assert len(heard) == 51


@pytest.mark.parametrize("n", [20, 45, 120, 700])
def test_t_sne_is_as_faithful_as_scikit_learns(n):
    rng = np.random.default_rng(0)
    points = unit_rows(rng.normal(size=(6, 12))[np.arange(n) % 6] + rng.normal(size=(n, 12)))
    peer = TSNE(perplexity=min(30, (n - 1) / 3), max_iter=500, random_state=0).fit_transform(points)
    ours = layouts.tsne(points)
    assert trustworthiness(points, ours) > trustworthiness(points, peer) - 0.02
    assert np.ptp(ours, axis=0).min() > 1


def test_a_cluster_says_how_many_of_its_documents_its_words_cover():
    docs = [["a", "b", "c"], ["a", "b", "c"], ["d"], ["e"], ["x", "y"], ["x", "y"]]
    table = cluster_table(tv.lsi(tv.Terms.from_tokens(docs)), np.array([0, 0, 0, 0, 1, 1]))
    assert table["covered"].tolist() == [0.5, 1]


@pytest.mark.parametrize("weighting", ["tfidf", "count"])
def test_every_point_of_a_small_map_has_its_label(weighting):
    terms = tv.preprocess(tv.sample("nine_titles"), lemmas=False, stop_words=["little", "edition"])
    space = tv.lsi(terms, weighting=weighting)
    labels = {label.text for label in map_figure(plane(space)).layout.annotations}
    assert labels == {*space.terms.vocabulary, *(f"#{x}" for x in space.terms.corpus.ids)}


def test_the_planes_axes_name_the_words_at_their_ends(planted):
    space = planted.space
    title = map_figure(plane(space, (1, 2))).layout.xaxis.title.text
    low, high = title.split("Dimension 2")
    assert space.end(1, -1, 1)[0].word[0] in low and space.end(1, 1, 1)[0].word[0] in high


def test_a_map_of_a_sample_says_so_and_leaves_room_for_it(sampled):
    figure = map_figure(replace(sampled, most_drawn=100), words=False)
    assert len(figure.data[0].x) == 100 and "100 of 300" in figure.layout.title.text
    assert figure.layout.margin.t >= 2 * figure.layout.title.font.size


def test_a_zoomed_map_is_printed_as_it_was_seen(planted):
    layout = tv.plane(planted.space)
    x, y = layout.docs[0].tolist()
    ranges = [[x - 0.05, x + 0.05], [y - 0.05, y + 0.05]]
    printed = source_of(tv.map_figure(layout, words=False, ranges=ranges, tags=[("near", [x, y])])).redraw(
        500
    )
    assert [list(axis.range) for axis in (printed.layout.xaxis, printed.layout.yaxis)] == ranges
    assert [label.text for label in printed.layout.annotations] == ["near"]
