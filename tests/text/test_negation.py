"""A negated word is a word of its own."""

import pytest

import textviz as tv
from textviz.text.negation import plain_word


@pytest.mark.parametrize("written", ["不新鲜", "不太新鲜", "不够新鲜", "不怎么新鲜", "不是很新鲜", "不新鮮"])
def test_a_negation_is_one_word_in_its_place(prepare, written):
    terms = prepare(f"苹果{written}，香蕉新鲜")
    assert terms.tokens(0) == ["苹果", "不新鲜", "香蕉", "新鲜"]
    assert terms.spans(0)[1] == ("不新鲜", 2, 2 + len(written))
    assert (terms.count(terms.corpus.texts) != terms.all_counts).nnz == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("喜欢不喜欢", "喜欢 喜欢"),
        ("不喜欢不喜欢", "不喜欢 不喜欢"),
        ("不得不承认", "承认"),
        ("不是正品，没有发票", "不是正品 没发票"),
        ("不，新鲜", "新鲜"),
        ("苹果不可以，不知道", "苹果"),
        ("苹果不", "苹果"),
        ("没有wifi", "没wifi"),
        ("苹果烂了，房间脏，猫", "苹果 烂 房间 脏"),
        ("苹果不够甜，没有烂", "苹果 不甜 没烂"),
    ],
)
def test_what_is_joined(words, text, expected):
    assert words(text) == expected.split()


def test_settings_and_lists(words):
    text = "苹果不太新鲜，香蕉新鲜"
    assert words(text, negation=False) == ["苹果", "新鲜", "香蕉", "新鲜"]
    assert words("不要买火龙果", min_length=3) == ["火龙果"]
    assert words(text, stop_words=["新鲜"]) == ["苹果", "香蕉"]
    assert words(text, stop_words=["不新鲜"]) == ["苹果", "香蕉", "新鲜"]
    assert words(text, synonyms={"新鲜": "鲜美"}) == ["苹果", "不鲜美", "香蕉", "鲜美"]
    assert words(text, synonyms={"不新鲜": "变质"}) == ["苹果", "变质", "香蕉", "新鲜"]
    assert words("苹果 不 新鲜", unit="segmented") == ["苹果", "新鲜"]


def test_search_tells_a_word_from_its_negation(prepare):
    index = tv.index(prepare("苹果不太新鲜", "苹果新鲜", "酒店干净"))
    assert list(index.search("不新鲜", "bm25").doc) == [0, 1]
    assert list(index.search("新鲜").doc) == [1, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The food was not good and the staff weren't helpful. I can't recommend it.",
            "food|not good|staff|not helpful|not recommend",
        ),
        (
            "快递没有送到，不能退款，不是正品，无法开机，未收到货",
            "快递|没送到|不能退款|不是正品|无法开机|未收到",
        ),
        ("It wasn’t at all clean or quiet, and I didn't feel very safe", "not clean|not quiet|not safe"),
        ("No wifi; never received it; it was not\ncleaned", "no wifi|not receive|not clean"),
        ("Not only cheap. No. Price is fine\nNo\nSeats", "cheap|price|fine|seat"),
        ("non-smoking room, flight no 12", "non smoking|room|flight"),
        ("也不干净，登录不了，没给我退款", "不干净|无法登录|没退款"),
        ("不是不喜欢，有没有发票", "喜欢|发票"),
        ("No hot water, no shower facilities available", "no hot water|no shower"),
        ("Nobody helped; nothing special; I didn't like it", "no help|not special|not like"),
        ("I can't recommend it so I left. Never clean enough", "not recommend|left|not clean"),
        ("Never had lunch so we left; couldn't get enough sleep", "not lunch|left|not sleep"),
        ("没有想象中好，手感不是很好，不要买", "不好|手感|不好|不要买"),
        ("不可以不承认，找不到网络", "承认|找不到|网络"),
        ("从来没收到退款，会不会过期", "没收到|退款|过期"),
        ("Das Essen ist nicht sehr gut und wir hatten keine Handtücher", "essen|nicht gut|kein handtuch"),
    ],
)
def test_a_negated_word_is_never_its_plain_self(words, text, expected):
    assert words(text) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I have never been so angry", "angry"),
        ("Never been treated so badly", "treat badly"),
        ("We couldn't be happier", "happier"),
        ("They could not have been more helpful", "helpful"),
        ("I can't recommend this hotel enough", "recommend hotel"),
        ("从来没这么差", "差"),
        ("从来没有如此失望过", "失望"),
    ],
)
def test_an_emphatic_idiom_negates_nothing(words, text, expected):
    assert words(text) == expected.split()


def test_english_negations_follow_the_lists(words):
    text = "not cleaned, never clean, clean"
    assert words(text, stop_words=["isn't cleaning"]) == ["clean"]
    assert words(text, synonyms={"not clean": "dirty"}) == ["dirty", "dirty", "clean"]
    assert words(text, negation=False) == ["clean"] * 3


def test_plain_words():
    negated = ["not good", "no wifi", "无法开机", "不是正品", "不甜", "不错", "notice"]
    assert list(map(plain_word, negated)) == ["good", "wifi", "开机", "正品", "甜", "不错", "notice"]
