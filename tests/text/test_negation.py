"""A negated Chinese word is a word of its own."""

import pytest

import textviz as tv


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
    assert words(text, stop_words=["新鲜"]) == ["苹果", "香蕉"]
    assert words(text, stop_words=["不新鲜"]) == ["苹果", "香蕉", "新鲜"]
    assert words(text, synonyms={"新鲜": "鲜美"}) == ["苹果", "不鲜美", "香蕉", "鲜美"]
    assert words(text, synonyms={"不新鲜": "变质"}) == ["苹果", "变质", "香蕉", "新鲜"]
    assert words("苹果 不 新鲜", unit="segmented") == ["苹果", "新鲜"]


def test_search_tells_a_word_from_its_negation(prepare):
    index = tv.index(prepare("苹果不太新鲜", "苹果新鲜", "酒店干净"))
    assert list(index.search("不新鲜", "bm25").doc) == [0]
    assert list(index.search("新鲜").doc) == [1, 0]
