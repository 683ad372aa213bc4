"""Corpora in several languages."""

import random

import pytest

import textviz as tv
from textviz.text.languages import detect

SENTENCES = {
    "fr": [
        "J'ai attendu trois jours pour recevoir ma carte.",
        "Le but est de mettre les frais au plus bas.",
        "Les conseillers ne sont pas aimables avec nous.",
    ],
    "nl": [
        "Ik ben blij met de app en met de snelle hulp.",
        "Mijn kaart kwam pas gisteren met de post.",
        "Het duurde een week om een rekening te openen.",
    ],
    "en": [
        "I have met the manager and I have had no answer.",
        "We put our savings there but the fees are high.",
        "They lost my papers twice.",
    ],
}


def mixed(**sizes):
    texts = [text for code, n in sizes.items() for text in SENTENCES[code] * n]
    return random.Random(0).sample(texts, len(texts))


def test_each_document_has_its_own_stop_words_and_forms(prepare):
    texts = mixed(fr=8, nl=4, en=3)
    terms = prepare(*texts)
    words = {text: terms.tokens(row) for row, text in enumerate(texts)}
    assert terms.lists.languages == ["fr", "nl", "en"]
    assert words[SENTENCES["en"][0]] == ["meet", "manager", "no answer"]
    assert words[SENTENCES["fr"][1]] == ["but", "mettre", "frais", "bas"]
    assert "but" not in words[SENTENCES["en"][1]]
    assert words[SENTENCES["nl"][1]][-1] == "post"
    assert not [word for word in words[SENTENCES["nl"][1]] if word.startswith(("met", "pas"))]
    assert "pas aimable" in words[SENTENCES["fr"][2]]
    assert (terms.count(texts)[:, : terms.n_words] != terms.counts).nnz == 0


def test_a_typed_word_means_the_one_that_counts(prepare):
    german = ["Der Krieg war lang und die Leute sind müde.", "Die Schule war gestern nicht offen."]
    texts = ["The war was long and many people die in it.", "Schools are closed in the war."] * 3 + german * 9
    terms = prepare(*texts)
    assert terms.doc_frequency[terms.column("war")] == 6
    assert "war" not in prepare(*texts, stop_words=["war"]).lexicon
    assert "schule" not in prepare(*texts, stop_words=["Schulen"]).lexicon


@pytest.mark.parametrize("codes", [("en", "nl"), ("fr", "en"), ("nl", "fr")])
def test_a_tenth_of_short_texts_is_found(codes):
    assert detect(mixed(**dict(zip(codes, (27, 3), strict=True)))) == list(codes)


def test_non_answers_have_no_language():
    corpus = tv.Corpus.from_texts(["食堂的菜太贵了", "宿舍晚上很吵", "N/A", "none", "No comment"] * 10)
    assert tv.preprocess(corpus).lists.languages == ["zh"]
    assert not corpus.is_mixed


@pytest.mark.parametrize("method", [tv.lda, tv.semantic])
def test_a_smaller_language_has_topics_of_its_own(method):
    draw = random.Random(0)
    english = [
        "soup waiter menu dinner salty",
        "flight pilot luggage airport gate",
        "card refund bank fee loan",
    ]
    chinese = ["电梯 楼道 物业 维修 故障", "学校 老师 作业 考试 学生"]
    themes = [theme for theme in english for _ in range(80)] + [theme for theme in chinese for _ in range(30)]
    texts = [" ".join(draw.choices(theme.split(), k=6)) for theme in themes]
    model = method(tv.preprocess(tv.Corpus.from_texts(texts)), n_topics=6)
    first, second, others = (set(model.leading[x]) for x in (slice(240, 270), slice(270, 300), slice(240)))
    assert len(first) == len(second) == 1 and len(first | second | others) == 6
    assert "English (英语): 4, Chinese (汉语): 2" in str(model.notes[-1])
