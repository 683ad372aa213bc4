from itertools import product

import numpy as np

import textviz as tv
from textviz.models.names import phrase_names

FILLERS = ["apple", "river", "stone", "cloud", "tiger", "piano", "lemon", "glass"]


def names(*groups):
    terms = tv.preprocess(tv.Corpus.from_texts([text for group in groups for text in group]), min_docs=1)
    ends = np.cumsum([len(group) for group in groups])
    return phrase_names(terms, np.split(np.arange(ends[-1]), ends[:-1]))


def filled(*patterns, fillers=FILLERS):
    return [pattern.format(word) for pattern, word in product(patterns, fillers)]


def test_a_name_is_a_whole_phrase_as_written():
    found = names(filled("The United Nations, {}"), filled("{}: value for money?"), filled("{}, on hold"))
    assert found == ["United Nations", "value for money", "on hold"]


def test_a_chinese_name_is_no_fragment():
    fillers = ["苹果", "裤子", "手机", "酒店", "牛奶", "电脑"]
    found = names(
        filled("{}，辅导员在大学生中", fillers=fillers), filled("{}，以图书馆为例", fillers=fillers)
    )
    assert found[0] in ("辅导员", "大学生")
    assert found[1] == "图书馆"


def test_a_phrase_that_few_have_does_not_name_them_all():
    cards = [*filled("virtual card, {}"), *filled("{}, lost card", "card delivery, {}", "{} card")]
    assert names(cards, filled("{}, transfer") * 4) == ["card", "transfer"]


def test_two_groups_of_the_same_words_have_different_names():
    first, second = names(filled("bread, {}"), filled("bread, {}"), filled("{}") * 4)[:2]
    assert set(first.split(" · ")) != set(second.split(" · "))


def test_a_phrase_does_not_cross_punctuation_and_a_date_names_nothing():
    assert names(filled("bread, butter. {}"), filled("{}"))[0] in ("bread", "butter")
    fillers = ["苹果", "裤子", "手机", "酒店"]
    assert (
        names(filled("4月26日电，足球，{}", fillers=fillers), filled("{}，股票", fillers=fillers))[0]
        == "足球"
    )


def test_a_group_of_several_subjects_is_named_by_several():
    subjects = [
        f"{x} {y}" for x, y in zip(FILLERS, reversed(["north", "south", "east", "west"] * 2), strict=True)
    ]
    (name, _) = names([*subjects * 4, *["okay"] * 20], ["tennis"] * 30)
    assert len(name.split(" · ")) > 1
    assert set(name.split(" · ")) <= {*subjects, "north", "south", "east", "west"}


def test_many_names_are_short_distinct_and_in_the_text_like_the_sentences():
    model = tv.lda(tv.preprocess(tv.sample("sotu")), n_topics=60)
    assert len(set(model.names)) == 60
    assert max(map(len, model.names)) <= 40
    table, texts = tv.topic_table(model), model.terms.corpus.texts
    for topic, found in table[table["documents"] > 0].iterrows():
        own = " ".join(" ".join(texts[row] for row in np.flatnonzero(model.members[:, topic])).split())
        assert all(part.lower() in own.lower() for part in found["name"].split(" · "))
        assert found["sentence"].rstrip("…") in own
