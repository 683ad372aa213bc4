"""Segmentation and tags against jieba itself."""

import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.text import chinese
from textviz.text.characters import simplified
from textviz.text.segment import Tokeniser

RUN = re.compile("[\u4e00-\u9fd5]+")
REPEAT = re.compile(r"(.)\1\1|(.{2,6})\2")  # jieba lets unknown words straddle these


@pytest.fixture(scope="module")
def jieba(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = tmp_path_factory.mktemp("jieba")
    tokenizer.initialize()
    for word in [x for x, count in tokenizer.FREQ.items() if x[0] == "很" and len(x) > 2 and count <= 3]:
        tokenizer.FREQ[word] = 0
    return tokenizer


def assert_same_cut(jieba, texts):
    runs = (simplified(simplified(run)) for text in texts for run in RUN.findall(text))
    text = " ".join(run for run in runs if not REPEAT.search(run))
    stream = Tokeniser("words").segment([text])
    assert [stream.forms[i] for i in stream.batches[0][:-1]] == [x for x in jieba.cut(text) if x != " "]


def test_the_sample_is_cut_as_jieba_cuts_it(jieba):
    assert_same_cut(jieba, [*tv.sample("hotline").texts, "他来到了网易杭研大厦", "结婚的和尚未结婚的"])


@given(
    st.text(
        st.sampled_from("的了中国人大学生研究命起源小明")
        | st.characters(min_codepoint=0x4E00, max_codepoint=0x9FD5)
    )
)
def test_any_characters_are_cut_as_jieba_cuts_them(jieba, text):
    assert_same_cut(jieba, [text])


@pytest.mark.parametrize(("name", "step"), [("sogou", 20), ("zh_reviews", 30)])
def test_real_text_is_cut_as_jieba_cuts_it(jieba, real, name, step):
    assert_same_cut(jieba, real(name).texts[::step])


@pytest.mark.parametrize("opening", ["", "给", "必须", "就是个", "差"])
def test_repeats_make_no_new_words(words, opening):
    assert words(opening + "差评" * 9)[-8:] == ["差评"] * 8
    assert words(opening + "。" + "差" * 9, min_length=1)[-9:] == ["差"] * 9


def test_repeats_are_not_suggested_as_phrases(prepare):
    terms = prepare(*tv.sample("hotline").texts, *["不近人情" * n + "垃圾产品" * n for n in range(9, 11)])
    assert not [word for word in tv.suggest_phrases(terms).word if "不近人情" in word or "产品" in word]


def test_tags_are_those_of_jiebas_dictionary(jieba):
    with jieba.get_dict_file() as file:
        entries = [line.decode().split() for line in file if int(line.split()[1]) > 20_000]
    assert chinese.tags([word for word, _, _ in entries]) == [tag for _, _, tag in entries]
    assert chinese.tags(["model"]) == [""]
    parts = map(chinese.part_of_speech, chinese.tags(["我们", "从", "的", "不干净"]))
    assert list(parts) == ["pronoun", "preposition", "particle", "adjective"]
