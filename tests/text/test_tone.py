import tomllib
from collections import Counter

import numpy as np
import pytest

import textviz as tv
from textviz.paths import DATA
from textviz.text import tone
from textviz.text.tone import NEUTRAL, holds_opinion, is_opinion, tones

PRAISE = [
    "The bed was great.", "No problems at all", "not bad", "High quality", "LOVED IT",
    "It couldn’t be better", "not too expensive", "物流很快", "一点都不油腻", "油耗不高", "性价比高",
    "房間很乾淨", "非常好",
]  # fmt: skip
COMPLAINTS = [
    "The staff were rude.", "The room was not very clean", "It didn't work", "high prices",
    "It could be cleaner", "Disappointingly small", "too sweet", "不太满意", "油耗高",
    "性价比不高", "没有效果", "再便宜点就好了",
]  # fmt: skip
NEITHER = [
    "We arrived on Monday.",
    "A goodwill visit to Greater Manchester",
    "好像差不多",
    "快递员是贵州人",
    "",
]


def whole(texts, language="en"):
    terms = tv.preprocess(tv.Corpus.from_texts([*texts, "some words", "some words"]), language=language)
    lengths = np.array([len(text) for text in texts])
    return tones(terms, np.arange(len(texts)), 0 * lengths, lengths)


@pytest.mark.parametrize(("texts", "side"), [(PRAISE, 1), (COMPLAINTS, -1), (NEITHER, 0)])
def test_praise_is_told_from_complaint(texts, side):
    found = whole(texts)
    assert dict(zip(texts, np.sign(found) * (abs(found) >= NEUTRAL), strict=True)) == dict.fromkeys(
        texts, side
    )


def test_each_passage_has_its_own_tone_and_its_document_alone_makes_none():
    text = "Great bed but rude staff. We had breakfast. Lovely, lovely, perfect view!"
    terms = tv.preprocess(tv.Corpus.from_texts([text, text]))
    bed, staff, breakfast = tones(terms, np.ones(3, int), np.array([0, 10, 26]), np.array([9, 24, 43]))
    assert bed > NEUTRAL > breakfast > 0 > -NEUTRAL > staff


def test_a_tone_does_not_depend_on_the_other_documents(monkeypatch):
    texts = ["It was not", "good", *PRAISE, *COMPLAINTS]
    together = whole(texts)
    assert together[1] == whole(["good"])[0]
    monkeypatch.setattr(tone, "_BLOCK", 30)
    assert whole(texts[::-1]).tolist() == together[::-1].tolist()


def test_other_languages_have_no_tone():
    assert np.isnan(whole(["Das Bad war fast sauber"], "de")).all()


def test_reviews_hold_opinion_and_speeches_do_not():
    assert holds_opinion(tv.preprocess(tv.Corpus.from_texts(PRAISE * 2)))
    assert holds_opinion(tv.preprocess(tv.Corpus.from_texts(["The bed was comfortable, the staff rude"] * 2)))
    assert not holds_opinion(tv.preprocess(tv.sample("sotu").take(np.arange(200))))


def test_bare_opinion_is_told_from_opinion_that_names_a_subject():
    assert is_opinion(["great", "not good", "disappointment", "很不错", "好的"]).all()
    assert not is_opinion(["dirty", "good bed", "goodwill", "not", "便宜", "好像", "好吃", ""]).any()


@pytest.mark.parametrize("language", tone.LANGUAGES)
def test_no_entry_has_two_weights(language):
    lists = tomllib.loads((DATA / "words" / f"tone_{language}.toml").read_text(encoding="utf-8"))
    del lists["roles"]
    entries = Counter(
        word for groups in lists.values() for words in groups.values() for word in words.split()
    )
    assert not [word for word, times in entries.items() if times > 1]


@pytest.mark.parametrize("text", ["希望效果好", "还没有使用", "看看效果怎么样", "I hope it is good"])
def test_a_hope_or_an_untried_thing_is_neutral(text):
    terms = tv.preprocess(tv.Corpus.from_texts([text]))
    assert abs(tones(terms, np.array([0]), np.array([0]), np.array([len(text)]))[0]) < NEUTRAL
