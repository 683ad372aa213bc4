import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.models.settings import choose_method
from textviz.models.subjects import Subjects, names_a_subject

ENGLISH = [
    ["The pool was great", "a terrible pool", "we loved the pool"],
    ["Too expensive", "the price is excellent", "it was cheap"],
    ["There is no leg room", "the leg room was awful", "good leg room"],
]
CHINESE = [
    ["快递很快", "物流不错", "发货太差"],
    ["很便宜", "价格满意", "挺实惠"],
    ["屏幕不错", "屏幕很差", "喜欢屏幕"],
]


def reviews(matters=ENGLISH, filler="Highly recommended", stop=". "):
    """Texts that each raise some of the matters, and (texts, matters): which."""
    rng = np.random.default_rng(0)
    raised = rng.random((90, 3)) < [0.7, 0.5, 0.3]
    texts = [stop.join([*(rng.choice(matters[k]) for k in np.flatnonzero(row)), filler]) for row in raised]
    return texts, raised


def terms_of(texts):
    return tv.preprocess(tv.Corpus.from_texts(texts), drop_boilerplate=False, new_words=False)


@pytest.mark.parametrize(
    ("given", "names"),
    [((), ["pool", "price", "leg room"]), ((CHINESE, "五星好评", "，"), ["物流", "价格", "屏幕"])],
)
def test_a_document_counts_under_each_matter_and_opinion_is_no_topic(given, names):
    texts, raised = reviews(*given)
    model = tv.mentions(terms_of(texts))
    assert model.names == names
    assert (model.members == raised).all()
    assert (names_a_subject(model.terms) == raised.any(1)).all()
    assert "models.few_subjects" in [x.key for x in model.notes]
    assert all(texts[x.doc][x.start : x.end] == x.text for x in tv.mention_table(model).itertuples())
    assert ((model.transform(texts) > 0) == raised).all()


def test_fewer_topics_are_the_same_topics_and_their_codebook_counts_the_same():
    terms = tv.preprocess(tv.sample("reviews"))
    model, few = tv.mentions(terms), tv.mentions(terms, 5)
    assert few.names == model.names[:5]
    assert (few.members == model.members[:, :5]).all()
    assert (tv.code(terms, tv.codebook(model), learn=False).members == model.members).all()
    themes = {name: topic.theme for name, topic in zip(model.names, model.topics, strict=True)}
    assert themes["shower"] == themes["bathroom"] != themes["price"]


def test_the_thing_that_is_reviewed_is_no_topic():
    texts, _ = reviews()
    texts = [f"I love this hotel. {text}" if row % 2 else text for row, text in enumerate(texts)]
    assert tv.mentions(terms_of(texts)).names == ["pool", "price", "leg room"]


def test_a_subject_of_nearly_every_document_is_counted():
    texts = [f"{text}. The breakfast was good" for text in reviews()[0]]
    model = tv.mentions(terms_of(texts))
    assert (model.names[0], model.sizes[0]) == ("breakfast", len(texts))


def test_seed_words_make_a_topic_and_bring_their_kind():
    texts, raised = reviews()
    model = tv.mentions(terms_of(texts), 2, seed_words=[["cheap"]])
    assert model.names == ["pool", "cheap"]
    assert (model.members[:, model.seeded[0]] == raised[:, 1]).all()
    with pytest.raises(tv.TextvizError, match="zebra"):
        tv.mentions(model.terms, seed_words=["zebra"])


def test_a_word_does_not_count_inside_a_common_word_on_another_subject():
    texts = ["很干净，卫生不错", "卫生间太小，淋浴不好", "卫生间漏水，失望"] * 25
    model = tv.mentions(terms_of(texts))
    assert model.sizes[model.names.index("卫生")] == 25


def test_a_network_has_only_the_clauses_that_mention_its_topic():
    model = tv.mentions(terms_of(reviews()[0]))
    pairs = tv.pl_lda(model.terms, model=model)
    assert set(pairs.top_words(0)["word"]) == {"pool", "great", "terrible", "love"}
    assert list(pairs.documents(0)) == list(np.flatnonzero(model.members[:, 0]))


def test_single_clauses_give_semantic_topics():
    terms = terms_of([clause for matter in ENGLISH for clause in matter] * 4)
    assert (tv.mentions(terms, 3).doc_topic == tv.semantic(terms, 3).doc_topic).all()


def test_texts_without_a_subject_say_so():
    model = tv.mentions(terms_of(["Great. Love it!", "Awful. Very bad.", "Good, would buy again"] * 4), 2)
    assert not model.is_of_mentions
    assert model.notes[0].key == "models.chose_no_subjects"


def test_opinion_takes_mentions_by_itself():
    def chosen(corpus):
        return choose_method(tv.TopicSettings("auto"), corpus)[0].method

    assert [chosen(tv.sample(name)) for name in ("reviews", "sotu")] == ["mentions", "lda"]
    plain = [f"Add {n} spaces for cars. Open the gym earlier." for n in range(30)]
    for heading, method in (("What should we change?", "mentions"), ("text", "semantic")):
        assert chosen(tv.read(pd.DataFrame({heading: plain}))) == method


def test_what_only_sets_the_scene_is_set_apart_and_named():
    texts, raised = reviews()
    texts = [f"We came from the airport. {text}" if row % 3 else text for row, text in enumerate(texts)]
    model = tv.mentions(terms_of(texts))
    assert model.names == ["pool", "price", "leg room"]
    assert (model.members == raised).all()
    assert [dict(x.values) for x in model.notes if x.key == "models.scene"] == [{"names": "airport"}]
    seeded = tv.mentions(terms_of(texts), seed_words=[["airport"]])
    assert "airport" in seeded.names
    assert "models.scene" not in [x.key for x in seeded.notes]
    judged = [text.replace("We came from", "We hated") for text in texts]
    assert "airport" in tv.mentions(terms_of(judged)).names


def test_a_proposed_theme_is_named_again_when_the_topic_that_named_it_leaves():
    model = tv.mentions(tv.preprocess(tv.sample("reviews")))
    themes = [topic.theme for topic in model.topics]
    own = [k for k, theme in enumerate(themes) if theme == max(themes, key=themes.count)]
    firsts = [model.names[k].split(" · ")[0] for k in own]
    assert themes[own[0]] == " · ".join(firsts[:2])
    moved = tv.steer(model, tv.TopicEdit.of(model, "theme", own[0], "Other"))
    assert [moved.topics[k].theme for k in own] == ["Other", *[" · ".join(firsts[1:3])] * len(own[1:])]
    named = tv.steer(model, tv.TopicEdit.of(model, "theme", own, firsts[0]))
    assert tv.steer(named, tv.TopicEdit.of(named, "theme", own[0], "")).topics[own[1]].theme == firsts[0]


def test_a_word_that_by_itself_means_something_else_leaves_its_group():
    rng = np.random.default_rng(0)

    def clauses(subject, others, n):
        return [f"The {subject} {' '.join(rng.choice(others.split(), 2))}." for _ in range(n)]

    online, entry = "signal router password laptop", "card ticket member voucher"
    texts = clauses("wifi", online, 200) + clauses("modem", online, 60) + clauses("access", entry, 40)
    texts += clauses("entry", entry, 400) + clauses("soup", "bowl spoon noodle pepper", 400)
    subjects = Subjects(terms_of(texts), np.arange(len(texts)), None)
    group = np.array([subjects.words.index(word) for word in ("wifi", "modem", "access")])
    parts = [[subjects.words[i] for i in part] for part in subjects._by_sense(group, np.zeros(3, bool))]
    assert parts == [["access"], ["wifi", "modem"]]


def test_a_word_with_its_degree_is_no_exception_to_the_word():
    texts = [f"{x}，{row}" for row, x in enumerate(["地毯很脏", "床单脏", "房间干净", "很脏"] * 30)]
    model = tv.mentions(terms_of(texts))
    assert model.members[3::4, model.names.index("卫生")].all()


def test_a_fault_that_people_begin_with_is_a_topic():
    assert "kiosk" in tv.mentions(tv.preprocess(tv.sample("reviews"))).names
