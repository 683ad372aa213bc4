import re

import numpy as np
import pytest

import textviz as tv
from textviz.cli import main
from textviz.models.codebook.coder import Coder
from textviz.models.codebook.counting import codes_of, rejections
from textviz.models.codebook.suggestions import uncovered_codes
from textviz.models.passages import LEARNED, RULE, USER
from textviz.text.word_index import WordIndex

TEXTS = [
    "The seats were narrow. The belt was broken.",
    "My seat belt was broken, but the leg room was fine.",
    "No legroom at all; the Wi-Fi didn't work.",
    "Check in was slow. The children were cleaning their knees.",
    "Nothing was on.",
    "座椅很硬，空間不大。",
    "味道还好 用完再说",
]


def terms_of(texts, **options):
    return tv.preprocess(tv.Corpus.from_texts(texts), **{"min_docs": 1, **options})


@pytest.fixture(scope="module")
def terms():
    return terms_of(TEXTS, stop_words=["knee"], synonyms={"sluggish": "slow"})


@pytest.fixture(scope="module")
def reviews():
    return tv.preprocess(tv.sample("reviews"))


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("seat", [0, 1]),
        ('"seat"', [1]),
        ("child", [3]),
        ("leg room", [1, 2]),
        ("room leg", []),
        ("wi fi, check-in", [2, 3]),
        ("clea*", [3]),
        ("knee", [3]),
        ("was on", [4]),
        ("sluggish", [3]),
        ("work", [2]),
        ("seat AND broken", [1]),
        ("seat NOT belt", [0]),
        ("seat, legroom, NOT seat belt", [0, 2]),
        ("(seat OR belt) AND (narrow OR slow)", [0]),
        ("空间", [5]),
        ("座椅AND硬", [5]),
        ("好用", []),
    ],
)
def test_what_a_rule_finds(terms, words, rows):
    assert np.flatnonzero(tv.code(terms, {"A": words}, learn=False).members).tolist() == rows


def test_the_index_finds_what_a_regular_expression_does():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(["a", "ab", "B", "-", "c\u200b"], rng.integers(9))) for _ in range(2500)]
    joined = "|".join(texts)
    expected = [x.start() for x in re.finditer(r"\bab(?=[ -]+B\b)", joined)]
    assert sorted(WordIndex(texts, str).find(["ab", "b"])) == expected != []


def test_a_name_counts_unless_a_condition_or_the_user_says_otherwise(terms):
    codes = [
        tv.Code("2. Seats and legroom"),
        tv.Code("Seat", "seat NOT belt"),
        tv.Code("Belt", "slow", by_name=False),
    ]
    assert tv.code(terms, codes, learn=False).sizes.tolist() == [3, 1, 1]


def test_a_topic_lists_the_words_that_its_name_counts(terms):
    model = tv.code(terms, [tv.Code("2. Seats and legroom", "knee")], learn=False)
    assert model.codes[0].words == ("Seats", "legroom", "knee")


def test_faulty_rules_and_absent_words_are_named_and_the_rest_run(terms):
    model = tv.code(terms, "name,words\nLegs,legroom;lgeroom\nSeat,(belt OR;narrow")
    faulty, _, unmatched = map(str, model.notes)
    assert model.names == ["Legs", "Seat"] and model.members[[2, 0], [0, 1]].all()
    assert "Row 3" in faulty and "(belt OR" in faulty and "lgeroom → legroom?" in unmatched


def test_learning_only_adds_and_each_code_learns_alone(reviews):
    book = {"Price": "cheap, cost", "Breakfast": "", "Noise": "loud, NOT music"}
    rules, learned = tv.code(reviews, book, learn=False), tv.code(reviews, book)
    assert set(rules.mentions.found_by) == {RULE} and (learned.members >= rules.members).all()
    assert (learned.mentions.found_by == RULE).sum() == len(rules.mentions)
    added = learned.mentions.take(learned.mentions.found_by == LEARNED)
    assert any("expensive" in text for text in added.take(added.topics == 0).texts(reviews))
    assert not any("music" in text for text in added.take(added.topics == 2).texts(reviews))
    assert (tv.code(reviews, {"Price": book["Price"]}).members[:, 0] == learned.members[:, 0]).all()


def test_learning_does_not_take_half_a_condition_for_the_whole():
    texts = ["The seat was broken.", "The seating was lovely.", "Tea was hot.", "The bar was shut."]
    assert tv.code(terms_of(texts), {"Seat": "seat AND broken"}).sizes == 1
    assert tv.code(terms_of(texts), {"A": "seat OR broken"}).sizes == 2


@pytest.mark.parametrize(
    "texts",
    [
        ["The shower was cold.", "The shower was icy cold.", "The bed was soft.", "A bed of roses."],
        ["淋浴水温太低。", "淋浴水温实在太低。", "床很舒服。", "床头有花。"],
    ],
)
def test_accepted_passages_teach_and_rejected_ones_never_count(texts):
    terms = terms_of([*texts, *(f"{x} {x}" for x in ("tea", "lift", "park", "view", "desk", "bar"))])
    found = Coder(terms, [tv.Code("A", "bed, 床")], [texts[:1]], [texts[3:]]).mentions(terms)
    assert (found.rows.tolist(), found.found_by.tolist()) == ([0, 1, 2], [USER, LEARNED, RULE])


def test_a_text_has_the_same_codes_in_any_batch_and_may_bring_a_new_word(reviews):
    codes = [tv.Code("Price"), tv.Code("Staff"), tv.Code("Pests", "bedbug")]
    project = tv.Project(
        tv.Corpus.from_texts(reviews.corpus.texts), topics={"method": "codebook", "codes": codes}
    )
    before = project.model
    after = project.add(
        tv.Corpus.from_texts([*(f"{x}!" for x in reviews.corpus.texts[:60]), "Two bedbugs!"])
    ).model
    assert (after.members[-61:-1] == before.members[:60]).all() and after.members[-1, 2]
    assert "bedbug" in str(before.notes[0]) and not after.notes


def test_a_codebook_comes_back_from_its_table_with_the_users_edits(reviews, tmp_path):
    book = {"Room": {"Bed": "pillow", "Shower": "bath*"}, "Price": '"value, too", cheap'}
    model = tv.code(reviews, book, learn=False)
    model = tv.steer(model, tv.TopicEdit.of(model, "merge", [0, 1]))
    tv.codebook(model).to_csv(tmp_path / "codes.csv", index=False)
    again = tv.code(reviews, tmp_path / "codes.csv", learn=False)
    assert again.names == ["Bed + Shower", "Price"] and (again.members == model.members).all()
    assert [topic.theme for topic in again.topics] == ["Room", ""]


def test_found_topics_become_codes_with_the_same_counts_and_rejections(reviews):
    found = tv.mentions(reviews, 8)
    edits = [tv.TopicEdit.of(found, "reject", mentions=[0, 1, 2])]
    model = tv.steer(found, edits)
    coded = tv.steer(tv.code(reviews, codes_of(model), learn=False), rejections(model, edits))
    assert (coded.members == model.members).all() and (model.members != found.members).any()


def test_any_models_topics_become_codes_that_find_its_documents():
    texts = [f"{x} {y}" for x in ("lost bag", "slow wifi", "cold meal") for y in ("today", "again", "there")]
    model = tv.lda(terms := terms_of(texts * 3, drop_boilerplate=False), 3)
    assert (tv.code(terms, tv.codebook(model), learn=False).members == model.members).all()


def test_a_suggestion_adds_as_many_documents_as_it_says(reviews):
    model = tv.code(reviews, {"Food": "breakfast"}, learn=False)
    word, n, example = tv.suggested_words(model, 0).iloc[0]
    assert tv.code(reviews, {"Food": ["breakfast", word]}, learn=False).sizes[0] == model.sizes[0] + n
    assert word[:4] in example.lower()
    code, n, _ = uncovered_codes(model)[0]
    assert "breakfast" not in code.words and tv.code(reviews, [code], learn=False).sizes[0] == n


def test_the_commands_take_a_codebook(tmp_path, capsys):
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS[:5]), encoding="utf-8")
    (tmp_path / "codes.csv").write_text("name,words\nSeat,belt\nLegs,legroom", encoding="utf-8")
    given = [str(tmp_path / "texts.txt"), "--split", "line", "--codebook", str(tmp_path / "codes.csv")]
    main(["topics", *given, "--no-learn", "--out", str(tmp_path), "--save", str(tmp_path / "p.textviz")])
    assert re.search(r"1\. +2 +40.0% +Seat", capsys.readouterr().out)
    assert tv.open_project(tmp_path / "p.textviz").topics.codes[1].words == ("legroom",)
    main(["report", *given, "--preset", "paper", "--out", str(tmp_path / "r.html")])
    assert "Legs, legroom" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kept", [False, True])
def test_a_name_that_is_addressed_counts_only_if_names_are_kept(kept):
    texts = ["@Hotel my bag is lost", "@Bob the hotel lost my bag"]
    model = tv.code(
        tv.preprocess(tv.Corpus.from_texts(texts), mentions=kept), {"Hotel": "hotel"}, learn=False
    )
    assert model.members[:, 0].tolist() == [kept, True]
