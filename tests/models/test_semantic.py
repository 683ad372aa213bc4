"""Semantic topics, and the choice between them and LDA."""

import gzip
import json
import socket
import sys
from itertools import product

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import normalized_mutual_info_score as nmi

import textviz as tv
from tests.models.planted import planted
from textviz.arrays import unit_rows
from textviz.cache import cache
from textviz.models import settings as choice
from textviz.models.semantic import neighbours, scoring, static
from textviz.models.semantic.features import Described
from textviz.models.semantic.static import character_grams

# Within a theme, the nouns have no word or stem in common: only their meaning joins them.
THEMES = [
    ["suitcase", "luggage", "backpack", "bags"],
    ["dinner", "lunch", "breakfast", "meal"],
    ["doctor", "nurse", "hospital", "clinic"],
]
FRAMES = ["the {}", "my {}", "about our {}", "what about the {}", "and then this {}", "it was their {}"]
TEXTS = [frame.format(noun) for nouns in THEMES for noun, frame in product(nouns, FRAMES)]
THEME = np.repeat(range(3), len(TEXTS) // 3)


def words_of(texts, **options):
    return tv.preprocess(tv.Corpus.from_texts(texts), **options)


@pytest.fixture(scope="module")
def terms():
    return words_of(TEXTS)


@pytest.fixture(scope="module")
def hotline():
    return tv.preprocess(tv.sample("hotline"))


def test_english_texts_with_no_word_in_common_are_joined_offline(terms, monkeypatch):
    cache.clear()
    static._table.cache_clear()
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("asked the network"))
    assert nmi(THEME, tv.semantic(terms, 3).leading) == pytest.approx(1)
    assert "wordllama" not in sys.modules


def test_chinese_texts_are_joined_by_their_characters():
    groups = [
        ["供暖", "暖气", "取暖", "暖和"],
        ["停车", "车位", "车辆", "汽车"],
        ["学校", "学生", "上学", "学费"],
    ]
    docs = [[word] * times for words in groups for word in words for times in (1, 2, 3)]
    model = tv.semantic(tv.Terms.from_tokens(docs), 3)
    assert nmi(np.repeat(range(3), 12), model.leading) == pytest.approx(1)


def test_a_fit_is_the_same_without_the_cache(terms):
    first = tv.semantic(terms, 5, seed=3)
    cache.clear()
    assert np.array_equal(tv.semantic(terms, 5, seed=3).doc_topic, first.doc_topic)


def test_equal_texts_have_equal_weights(hotline):
    texts = hotline.corpus.texts
    model = tv.semantic(words_of(texts + texts[:50]), 8)
    assert np.array_equal(model.doc_topic[len(texts) :], model.doc_topic[:50])


def test_too_few_different_texts_lower_the_number_of_topics():
    model = tv.semantic(tv.Terms.from_tokens([["ab", "cd", "ef"], ["gh", "ij", "kl"]] * 10), 5)
    assert model.sizes.tolist() == [10, 10]
    assert "lowered from 5 to 2" in str(model.notes[0])


def test_a_stop_word_shapes_no_topic():
    brands = np.arange(len(TEXTS)) % 2
    texts = [text + [" Toyota", " Nintendo"][x] * 3 for text, x in zip(TEXTS, brands, strict=True)]
    assert nmi(brands, tv.semantic(words_of(texts), 2).leading) > 0.9
    assert nmi(THEME, tv.semantic(words_of(texts, stop_words=["toyota", "nintendo"]), 3).leading) > 0.9


@pytest.mark.parametrize("language", ["en", "zh"])
def test_own_vectors_decide_where_the_words_say_nothing(language):
    rng = np.random.default_rng(0)
    words = {
        "en": [noun for nouns in THEMES for noun in nouns],
        "zh": ["苹果", "学校", "汽车", "天气", "音乐", "医院"],
    }
    texts = [" ".join(rng.choice(words[language], 8)) for _ in range(300)]
    groups = rng.integers(4, size=len(texts))
    vectors = rng.standard_normal((4, 16))[groups] + 0.3 * rng.standard_normal((len(texts), 16))
    model = tv.semantic(words_of(texts, max_share=1.0), 4, encoder=vectors)
    assert nmi(groups, model.leading) > 0.9
    assert model.vectors.shape == vectors.shape


def test_two_languages_share_topics_by_their_vectors():
    chinese = [f"{a}{b}" for nouns in (["行李", "箱子"], ["早餐", "米饭"], ["医生", "护士"]) for a in nouns
               for b in ("很好", "太差", "不错", "的问题", "怎么样", "还可以")]  # fmt: skip
    themes = np.append(THEME, np.repeat(range(3), 12))
    vectors = np.eye(8)[themes] + 0.1 * np.random.default_rng(0).standard_normal((len(themes), 8))
    vectors[len(TEXTS) :, 7] += 2  # the language weighs more than the subject
    assert nmi(themes, tv.semantic(words_of(TEXTS + chinese), 3, encoder=vectors).leading) > 0.9


def test_vectors_of_another_shape_are_refused(terms):
    with pytest.raises(tv.TextvizError, match="one row for each of the 72"):
        tv.fit(terms, tv.TopicSettings("semantic"), vectors=np.ones((3, 4)))


def test_a_description_seeds_a_topic_that_is_marked(terms):
    model = tv.semantic(terms, 3, seed_words=["being ill and seeing a doctor"])
    (topic,) = model.seeded
    assert np.array_equal(model.leading == topic, THEME == 2)


def test_seed_words_find_a_small_theme(hotline):
    holds = np.array(["电梯" in text for text in hotline.corpus.texts])
    model = tv.semantic(hotline, 6, seed_words=[["电梯"]])
    found = model.leading == model.seeded[0]
    assert found[holds].mean() > 0.7 and "电梯" in model.top_words(model.seeded[0], 3)


@pytest.mark.parametrize(
    ("seeds", "message"),
    [(["zzqx"], "does not occur"), (["of the"], "stop word"), (["meal", "nurse", "bags"], "3 groups")],
)
def test_impossible_seeds_are_refused(terms, seeds, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.semantic(terms, 2, seed_words=seeds)


def test_new_text_follows_merges_and_a_reopened_project(terms, tmp_path):
    vectors = np.eye(3)[THEME]
    project = tv.Project.of(tv.semantic(terms, 3, encoder=vectors))
    new = ["a torn suitcase", "cold lunch", "ask the nurse"]
    expected = project.model.leading[[0, 24, 48]]
    assert np.array_equal(project.model.transform(new).argmax(1), expected)
    tv.save_project(project, tmp_path / "p.textviz")
    cache.clear()
    reopened = tv.open_project(tmp_path / "p.textviz").model
    np.testing.assert_allclose(reopened.transform(new), project.model.transform(new), atol=1e-6)
    merged = tv.steer(reopened, tv.TopicEdit.of(reopened, "merge", expected[:2].tolist()))
    assert merged.transform(new).argmax(1).tolist() == [0, 0, 1]


def test_only_the_chosen_rows_shape_the_topics(terms):
    model = tv.fit(terms, tv.TopicSettings("semantic", 2), rows=np.flatnonzero(THEME < 2)[::2])
    assert nmi(THEME[THEME < 2], model.leading[THEME < 2]) == pytest.approx(1)


def test_a_large_corpus_finds_its_neighbours_in_a_sample(monkeypatch):
    terms = planted(n_topics=5, n_docs=1500, length=10, alpha=0.01)[0]
    whole = tv.semantic(terms, 5)
    cache.clear()
    monkeypatch.setattr(scoring, "CANDIDATE_LIMITS", (200, 200))
    assert nmi(whole.leading, tv.semantic(terms, 5).leading) > 0.9
    cache.clear()


def test_neighbours_are_those_of_a_plain_search():
    rng = np.random.default_rng(0)
    wording = sp.random(300, 200, 0.03, "csr", np.float32, rng)
    docs = Described(wording, unit_rows(rng.standard_normal((300, 8), np.float32)), 0.7)
    likeness = docs.meaning @ docs.meaning.T + 0.7 * (wording @ wording.T).toarray()
    np.fill_diagonal(likeness, -1)
    found = neighbours.Candidates(docs).nearest(docs, np.arange(300))
    expected = -np.sort(-likeness)[:, : neighbours.MOST]
    np.testing.assert_allclose(np.take_along_axis(likeness, found, 1), expected, atol=1e-5)


def test_leaving_a_document_out_is_like_never_having_seen_it():
    rng = np.random.default_rng(0)
    wording = sp.random(400, 30, 0.2, "csr", np.float32, rng)
    topics = rng.integers(4, size=400)
    found = scoring.Wording(wording, topics, 4).own_scores()[0]
    expected = scoring.Wording(wording[1:], topics[1:], 4).scores(wording[:1])[0]
    np.testing.assert_allclose(found, expected, rtol=0.003)  # the prior still counts it


def test_character_grams_are_scikit_learns():
    for words, options in [
        (["refund", "refunds", "fund", "to"], {"analyzer": "char_wb", "ngram_range": (4, 4)}),
        (["供暖", "暖气片", "暖", "气气"], {"analyzer": "char", "ngram_range": (1, 2)}),
    ]:
        ours, theirs = character_grams(words), CountVectorizer(**options).fit_transform(words)
        assert np.array_equal((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray())


@pytest.mark.parametrize(
    ("texts", "options", "method", "reason"),
    [
        (TEXTS, {}, "semantic", "texts are short"),
        ([text * 60 for text in TEXTS] + ["N/A"] * 100, {}, "lda", "long enough"),
        (["暖气不热，" * 40 + "请维修"] * 30, {}, "lda", "long enough"),
        (TEXTS[::5], {}, "lda", "fewer than 20"),
        (TEXTS, {"alpha": 0.1}, "lda", "options of LDA"),
    ],
)
def test_the_method_is_chosen_by_the_corpus(texts, options, method, reason):
    settings, (why,) = choice.choose_method(tv.TopicSettings("auto", **options), tv.Corpus.from_texts(texts))
    assert settings.method == method and reason in str(why)


def test_a_new_project_chooses_and_a_named_method_stays(terms):
    model = tv.Project(terms.corpus, topics={"n_topics": 3}).model
    assert model.settings.method == "semantic" and "texts are short" in str(model.notes[0])
    assert tv.Project(terms.corpus, topics=tv.TopicSettings(n_topics=3)).model.settings.method == "lda"


@pytest.mark.parametrize("name", ["banking", "stackoverflow", "complaints", "zh_titles"])
def test_real_short_texts_are_grouped_better_than_by_lda(shared, name):
    with gzip.open(shared / "corpora" / "short" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        texts, labels = zip(*((row["text"], row["label"]) for row in map(json.loads, file)), strict=True)
    terms, k = words_of(texts), len(set(labels))
    model = tv.semantic(terms, k)
    assert nmi(labels, model.leading) > nmi(labels, tv.lda(terms, k).leading) + 0.03
    assert 0.65 < model.clear.mean() < 0.95


def test_a_random_batch_is_counted_like_the_fitted_documents(shared):
    with gzip.open(shared / "corpora/short/complaints.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = np.random.default_rng(1).permutation([json.loads(line)["text"] for line in lines]).tolist()
    project = tv.Project(tv.Corpus.from_texts(texts[:2000]), topics={"method": "semantic"})
    later = project.add(tv.Corpus.from_texts(texts[2000:]))
    first, added = (part.mean(0) for part in np.split(later.model.members, [2000]))
    assert np.abs(added - first).max() < 0.035  # about three standard errors of the largest topic
    assert not tv.whats_new(later).changes["changed"].any()
