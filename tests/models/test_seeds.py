import numpy as np
import pytest

import textviz as tv
from tests.models.planted import matched, planted
from textviz.models.guidance import followed_seeds


@pytest.fixture(scope="module")
def terms():
    texts = ["The engines failed", "An engine fire", "机器学习的模型", "学习模型", "A lone zebra"]
    return tv.preprocess(tv.Corpus.from_texts(texts * 2 + ["giraffe"]), min_docs=2)


def test_seed_words_are_preprocessed_like_the_corpus(terms):
    settings = tv.TopicSettings(seed_words=["Engines", ("學習", "模型")])
    assert followed_seeds(terms, settings) == ({0: ("engine",), 1: ("学习", "模型")}, [])


@pytest.mark.parametrize(
    ("word", "cause"), [("walrus", "does not occur"), ("the", "stop word"), ("giraffe", "trimmed")]
)
def test_a_missing_seed_word_is_named_with_its_cause(terms, word, cause):
    with pytest.raises(tv.TextvizError, match=f"“{word}”.*{cause}"):
        tv.lda(terms, 2, seed_words=[word])
    said = tv.lda(terms, 2, seed_words=[["engine", word]]).notes[0]
    assert word in str(said) and cause in str(said)


@pytest.mark.parametrize("method", [tv.lda, tv.semantic])
def test_the_other_seeds_are_followed_in_their_order(method):
    texts = [f"lost luggage bag {x}" for x in range(30)] + [f"slow wifi signal {x}" for x in range(15)]
    terms = tv.preprocess(tv.Corpus.from_texts(texts), drop_boilerplate=False)
    model = method(terms, 2, seed_words=[["wifi", "lugage"], "walrus", "bag"])
    assert ["wifi" in model.top_words(topic, 3) for topic in model.seeded] == [True, False]
    assert [model.topics[topic].seed for topic in model.seeded] == [0, 2]
    assert [dict(x.values)["word"] for x in model.notes if "seed" in x.key] == ["lugage", "walrus"]


@pytest.mark.parametrize("inference", ["fast", "gibbs"])
def test_a_small_theme_gets_a_topic_of_its_own_when_seeded(inference):
    terms, topics, _ = planted(n_topics=5, alpha=[0.1, 0.1, 0.1, 0.1, 0.03])
    lift = topics[4] - 5 * topics[:4].max(0)
    words = [terms.vocabulary[i] for i in np.argsort(-lift)[:4]]
    plain, seeded = (tv.lda(terms, 3, seed_words=x, inference=inference) for x in ([], [words]))
    columns = [terms.word_ids[word] for word in words]
    best = [model.topic_term[:, columns].sum(1) for model in (plain, seeded)]
    assert best[1].max() > 1.5 * best[0].max() and best[1].max() > 0.95 * best[1].sum()
    if inference == "fast":
        assert matched(topics[4:], seeded.topic_term)[1] < matched(topics[4:], plain.topic_term)[1]


def test_groups_are_kept_apart():
    terms, topics, _ = planted()
    first, second = (terms.vocabulary[i] for i in np.argsort(-topics[0])[:2])
    model = tv.lda(terms, 6, seed_words=[first, second])
    assert len({model.topic_term[:, terms.word_ids[word]].argmax() for word in (first, second)}) == 2


def test_blank_seed_words_are_skipped():
    assert tv.TopicSettings(seed_words=[["a ", ""], [" "], "b"]).in_effect().seed_words == (("a",), ("b",))
