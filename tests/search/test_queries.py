import pytest

import textviz as tv
from textviz.analysis.search import METHODS
from textviz.analysis.search.filters import allowed


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("Models", {0, 1}),
        ("機器學習", {4}),
        ("离婚", {6}),
        ("猫", {5}),
        ("quokka", {8}),
        ("ＪＵＲＹ", {2, 3}),
    ],
)
@pytest.mark.parametrize("method", ["blend", "bm25", "cosine"])
def test_a_query_is_read_as_the_corpus_was(mixed, query, rows, method):
    assert set(mixed.search(query, method, top=len(rows)).doc) == rows


def test_a_trimmed_word_is_found_but_not_by_lsi():
    texts = [f"apple pear {['plum', 'fig'][i % 2]} {['lime', 'kiwi', 'date'][i % 3]}" for i in range(40)]
    index = tv.index(tv.preprocess(tv.Corpus.from_texts([*texts, "quokka plum"]), min_docs=2))
    assert index.search("quokka").doc[0] == 40
    found = index.search("quokka", "lsi")
    assert found.empty and "trimmed" in found.attrs["notes"][0]


def test_related_forms_count_less():
    index = tv.index(
        tv.Terms.from_tokens([["connection"], ["connect"], ["北京市"], ["北京"], ["张三", "丰"]])
    )
    assert list(index.search("connect").doc) == [1, 0]
    assert list(index.search("北京").doc) == [3, 2]
    assert list(index.search("张三丰").doc) == [4]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("query", "cause"), [(" ", "empty"), ("the, of", "stop words"), ("zzzz", "zzzz"), (7, "No word")]
)
def test_a_query_without_a_known_word_says_so_and_ranks_nothing(mixed, method, query, cause):
    found = mixed.search(query, method)
    assert found.empty and list(found) == ["doc", "score"]
    assert cause in found.attrs["notes"][0]


def test_a_document_as_the_query_is_not_its_own_hit(mixed):
    assert mixed.search(2).doc[0] == 3
    assert 2 not in set(mixed.search(2).doc)


def test_the_passage_marks_the_text_as_written(mixed):
    passage = mixed.rank("离婚").passage(6)
    assert [passage.text[a:b] for a, b, _ in passage.marks] == ["離婚"]


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ({"where": "model AND data"}, [0]),
        ({"where": "models data"}, [0]),
        ({"where": "jury OR engine AND NOT data"}, [1, 2, 3]),
        ({"where": "（jury OR engine） AND NOT (fraud OR quokka)"}, [1]),
        ({"where": '"not guilty"'}, [2]),
        ({"where": 'guilty NOT "Not  Guilty"'}, [3]),
        ({"where": '"machine learn"'}, []),
        ({"where": '"odel"'}, []),
        ({"where": "“申请离婚”"}, [6]),
        ({"where": "猫 OR 學習"}, [4, 5]),
        ({"where": "zzzz"}, []),
        ({"labels": "law"}, [2, 3, 6]),
        ({"labels": ["law", "home"], "since": "2021-12", "until": 2022}, [3, 5]),
        ({"until": "2020-01-15"}, [0]),
    ],
)
def test_filters(mixed, filters, rows):
    assert list(allowed(mixed.postings, **filters).nonzero()[0]) == rows


@pytest.mark.parametrize(
    "where",
    [
        "(jury",
        "jury)",
        "jury AND",
        "OR jury",
        "NOT",
        "()",
        '"not guilty',
        '""',
        "\u200b",
        "jury or data",
        "(" * 999,
    ],
)
def test_a_broken_filter_says_so(mixed, where):
    with pytest.raises(tv.TextvizError, match=r"brackets|missing|quotation|capitals|parts"):
        mixed.search("jury", where=where)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "magic"},
        {"top": 0},
        {"labels": ["nope"]},
        {"since": "March"},
        {"since": "03/04/2021"},
        {"since": "2022", "until": "2021"},
        {"topics": [99]},
        {"relevant": [99]},
        {"expand": "magic"},
        {"where": ["jury"]},
        {"among": [0, 1]},
        {"model": "lda"},
    ],
)
def test_bad_options_are_refused(mixed, options):
    with pytest.raises(tv.TextvizError):
        mixed.search("jury", **options)


def test_a_wrong_type_says_what_was_expected(mixed, nine):
    corpus = mixed.terms.corpus
    for call, expected in (
        (lambda: tv.index(corpus), "tv.preprocess"),
        (lambda: tv.lsi(corpus), "tv.preprocess"),
        (lambda: tv.near_duplicates(corpus), "tv.preprocess"),
        (lambda: tv.concordance(mixed.terms, "jury"), "tv.index"),
        (lambda: tv.concordance(mixed, ["jury"]), "str"),
        (lambda: mixed.search(["jury"]), "str"),
        (lambda: tv.index(nine, mixed.space), "same terms"),
    ):
        with pytest.raises(tv.TextvizError, match=expected):
            call()


def test_filters_apply_to_a_ranking(planted):
    model = tv.lda(planted.terms, 3)
    assert set(planted.search("all", top=300, topics=[model.leading[1]], model=model).doc % 3) == {1}
    assert "filtered out" in planted.search("a1", "bm25", labels="b").attrs["notes"][0]


@pytest.mark.parametrize("method", ["blend", "bm25", "cosine", "lsi", "binary", "tree", "topics"])
def test_feedback_picks_the_sense(planted, method):
    found = planted.search("a1 b1", method, relevant=[1, 4, 7], not_relevant=[0], top=300)
    assert (found.doc[:10] % 3 == 1).sum() >= 9
    assert 0 not in set(found.doc)


def test_not_relevant_alone_moves_away(planted):
    def wrong(**options):
        return (planted.search("a1 b1", top=20, **options).doc % 3 == 0).sum()

    bad = list(planted.search("a1", top=5).doc)
    assert wrong(not_relevant=bad) < min(wrong(), 3)


@pytest.mark.parametrize("space", ["lsi", "plsa"])
def test_expansion_crosses_languages(space):
    pairs = [(["cat", "milk"], ["小猫", "牛奶"]), (["car", "road"], ["汽车", "道路"]), (["tax"], ["税收"])]
    docs = [doc for english, chinese in pairs for doc in [english + chinese] * 4 + [chinese]]
    terms = tv.Terms.from_tokens(docs)
    index = tv.index(terms, tv.lsi(terms, 3))
    assert set(index.near_words("cat", space)) == {"milk", "小猫", "牛奶"}
    assert 4 not in set(index.search("cat", "bm25").doc)
    assert 4 in set(index.search("cat", "bm25", expand=space).doc)


def test_the_suggested_query_is_a_phrase_of_the_corpus(planted):
    assert any(planted.suggestion() in text for text in planted.terms.corpus.texts)
    assert len(planted.suggestion().split()) == 2
    assert tv.index(tv.Terms.from_tokens([["x"]])).suggestion() == "x"


def index_of(*texts):
    return tv.index(tv.preprocess(tv.Corpus.from_texts(texts), min_docs=1))


@pytest.mark.parametrize("method", ["blend", "bm25"])
def test_every_document_that_holds_the_typed_text_is_a_hit(method):
    index = index_of("保护个人信息", "收集每个人信息时", "The B737 landed", "A B-737-800 landed", "天气很好")
    assert index.rank("个人信息", method).by_words().hits.tolist() == [0, 1]
    assert index.rank("B-737", method).by_words().hits.tolist() == [2, 3]


@pytest.mark.parametrize("query", ["engine -quokka", "engine not quokka"])
def test_a_likely_operator_gets_a_hint(mixed, query):
    assert str(mixed.query(query).notes[-1]).endswith("engine NOT quokka")
    assert not mixed.query("not guilty").notes


def test_a_paragraph_with_quotation_marks_is_prose(mixed):
    query = (
        "The jury heard how the {} of machine learning hid a fraud, tested the engine and found clean data."
    )
    plain, quoted = (mixed.search(query.format(x), top=None) for x in ("quokka", '"quokka"'))
    assert quoted.equals(plain) and len(plain) > 3
