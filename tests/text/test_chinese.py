"""Segmentation and tags against jieba itself."""

import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.text import chinese
from textviz.text.characters import simplified
from textviz.text.segment import segment

RUN = re.compile("[\u4e00-\u9fd5]+")


@pytest.fixture(scope="module")
def jieba(tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = tmp_path_factory.mktemp("jieba")
    return tokenizer


def assert_same_cut(jieba, texts):
    text = " ".join(simplified(simplified(run)) for text in texts for run in RUN.findall(text))
    stream = segment([text], "words", ())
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


def test_tags_are_those_of_jiebas_dictionary(jieba):
    with jieba.get_dict_file() as file:
        entries = [line.decode().split() for line in file if int(line.split()[1]) > 20_000]
    assert chinese.tags([word for word, _, _ in entries]) == [tag for _, _, tag in entries]
    assert chinese.tags(["model"]) == [""]
