"""Edits, themes and added documents, where documents are counted by their mentions."""

import numpy as np
import pytest

import textviz as tv
from textviz.models.added import extended
from textviz.models.codebook.code import Code
from textviz.models.codebook.coder import Coder
from textviz.models.fitted import Fit
from textviz.models.passages import Mentions

TEXTS = [
    "The bed was soft. The staff were rude.",
    "A hard pillow, but the breakfast was tasty.",
    "The bed creaked, and the pillow was flat.",
    "Friendly staff. The lift was broken.",
    "N/A",
    "Lovely.",
]
CODES = [
    Code("Bed", "bed", "Room"),
    Code("Pillow", "pillow", "Room"),
    Code("Staff"),
    Code("Food", "breakfast"),
]


def coded(terms):
    settings = tv.TopicSettings("codebook", codes=CODES, learn=False)
    mentions = Coder(terms, settings.codes, learn=False).mentions(terms)
    return tv.TopicModel.of(Fit.of_codes(terms, settings, settings.codes, mentions))


@pytest.fixture(scope="module")
def model():
    return coded(tv.preprocess(tv.Corpus.from_texts(TEXTS), min_docs=1))


def rows_of(model):
    return {name: np.flatnonzero(x).tolist() for name, x in zip(model.names, model.members.T, strict=True)}


def place_of(model, words):
    return np.flatnonzero(tv.mention_table(model)["text"].str.contains(words))


def test_a_document_counts_once_under_each_topic_and_theme(model):
    assert rows_of(model) == {"Bed": [0, 2], "Pillow": [1, 2], "Staff": [0, 3], "Food": [1]}
    assert rows_of(model.by_theme) == {"Room": [0, 1, 2], "Staff": [0, 3], "Food": [1]}
    assert model.document_shares.tolist() == [0.4, 0.4, 0.4, 0.2]
    assert np.flatnonzero(model.unclear).tolist() == [5]
    assert rows_of(tv.steer(model, tv.TopicEdit.of(model, "merge", [0, 1])))["Bed + Pillow"] == [0, 1, 2]


def test_the_table_gives_each_passage_as_written_with_its_tone(model):
    table = tv.mention_table(model)
    assert table["text"].tolist() == [TEXTS[x.doc][x.start : x.end] for x in table.itertuples()]
    assert table["tone"][1] < 0
    changed = tv.steer(model, tv.TopicEdit.of(model, "tone", mentions=[1], tone=1))
    assert np.flatnonzero(changed.tones != model.tones).tolist() == [1]
    assert rows_of(model.keeping(np.arange(len(table)) == 1))["Staff"] == [0]


def test_mentions_are_moved_rejected_and_made_a_topic(model):
    edits, seen = [], model
    for action, topic, name, chosen in [
        ("move", 3, "", lambda x: {"mentions": place_of(x, "soft")}),
        ("reject", (), "", lambda x: {"mentions": place_of(x, "rude")}),
        ("new", (), "Lift", lambda x: {"passages": [(3, 16, 36)]}),
        ("merge", [0, 1], "", lambda x: {}),
        ("move", 1, "", lambda x: {"rows": [5]}),
    ]:
        edits.append(tv.TopicEdit.of(seen, action, topic, name, **chosen(seen)))
        seen = tv.steer(seen, edits[-1])
    expected = {"Bed + Pillow": [1, 2], "Staff": [3, 5], "Food": [0, 1], "Lift": [3]}
    assert rows_of(seen) == rows_of(tv.steer(model, edits)) == expected
    assert seen.transform(["The bed was soft.", "The bed sank."]).argmax(1).tolist() == [2, 0]


def test_a_split_shares_out_the_mentions(model):
    merged = tv.steer(model, tv.TopicEdit.of(model, "merge", [0, 2]))
    halved = tv.steer(merged, tv.TopicEdit.of(merged, "split", 0))
    assert sorted(np.flatnonzero(halved.members[:, k]).tolist() for k in (0, 3)) == [[0, 2], [0, 3]]


def test_added_documents_are_coded_as_the_first_were(model):
    first = coded(model.terms.take(np.arange(3)))
    first = tv.steer(first, tv.TopicEdit.of(first, "reject", mentions=place_of(first, "creaked")))
    assert rows_of(extended(first, model.terms)) == rows_of(model) | {"Bed": [0]}


def test_overlap_is_that_of_a_slow_reference():
    rng = np.random.default_rng(0)
    starts = rng.integers(0, 30, (2, 40))
    a, b = (Mentions.of(rng.integers(0, 4, 40), x, x + rng.integers(1, 6, 40), x % 3) for x in starts)
    expected = [
        any((b.rows == row) & (b.topics == topic) & (b.starts < end) & (start < b.ends))
        for row, start, end, topic in zip(a.rows, a.starts, a.ends, a.topics, strict=True)
    ]
    assert a.among(b).tolist() == expected


def test_themes_of_main_subjects_count_only_what_their_topics_count(plant):
    model = tv.lda(plant(6, alpha=0.5), 6)
    themed = tv.steer(model, tv.TopicEdit.of(model, "theme", [0, 1], "Both")).by_theme
    assert (themed.names[0], themed.sizes.tolist()) == ("Both", [model.sizes[:2].sum(), *model.sizes[2:]])


def test_two_topics_cannot_share_a_name(model):
    with pytest.raises(tv.TextvizError, match="Another topic"):
        tv.TopicEdit.of(model, "rename", 0, "Staff")


def test_a_topic_alone_in_its_proposed_theme_keeps_the_name_that_it_was_given():
    model = tv.mentions(tv.preprocess(tv.sample("reviews")))
    alone = next(k for k, topic in enumerate(model.topics) if topic.theme == model.names[k])
    assert "Mine" in tv.steer(model, tv.TopicEdit.of(model, "rename", alone, "Mine")).by_theme.names
