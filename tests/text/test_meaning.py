"""Acronyms, new words, keywords, posts and other languages; and what became of a word."""

from dataclasses import replace

import pandas as pd
import pytest

import textviz as tv
from textviz.analysis.words.fate import word_fate
from textviz.analysis.words.suggest import new_words
from textviz.text.preprocess import make_terms, segment_corpus

FRAMES = [
    "大家都在讨论{}。",
    "{}成了热门话题。",
    "专家认为{}影响深远。",
    "关于{}，报告写得很细。",
    "企业面对{}需要转型。",
]
FRAMES += ["太{}了。", "媒体把{}列入年度词汇。", "年轻人对{}有看法。"]
NEW = ["碳中和", "内卷", "元宇宙", "一带一路", "新质生产力", "云原生平台"]


def test_acronyms_keep_their_capitals(prepare, words):
    terms = prepare("The WHO's report says US and IT firms fight AIDS. Who told us that it aids?")
    assert terms.tokens(0) == ["WHO", "report", "US", "IT", "firm", "fight", "AIDS", "aid"]
    assert [x.word for x in terms.analyse("WHO and who")] == ["WHO"]
    assert words("WHO TOLD US TO LAND? LOVE IT! It is VERY good, NASA") == ["land", "love", "good", "nasa"]
    assert words("the CAN bus can fail", user_words=["CAN"]) == ["CAN", "bus", "fail"]
    assert words("the CAN bus. " * 5)[:2] == ["CAN", "bus"]


def test_new_words_are_learned_listed_and_can_be_refused(prepare):
    texts = [frame.format(word) for word in NEW for frame in FRAMES] * 2 + tv.sample("hotline").texts
    texts += [frame.format(word) for word in ("生产力", "平台") for frame in FRAMES] * 3
    terms = prepare(*texts)
    listed = new_words(terms).set_index("word")["count"]
    assert list(listed[NEW]) == [2 * len(FRAMES)] * len(NEW)
    assert [x.word for x in terms.analyse("推动碳中和与一带一路")] == ["推动", "碳中和", "一带一路"]
    assert set(NEW) & set(prepare(*texts, refused_words=["元宇宙"]).lexicon) == set(NEW) - {"元宇宙"}
    assert "碳中和" not in prepare(*texts, new_words=False).lexicon


def test_a_large_corpus_learns_from_a_sample(prepare, monkeypatch):
    monkeypatch.setattr("textviz.text.segment.LEARNING_CHARACTERS", 2000)
    texts = [frame.format("碳中和") for frame in FRAMES for _ in range(40)]
    terms = prepare(*texts, drop_boilerplate=False)
    assert terms.frequencies[terms.word_ids["碳中和"]] == len(texts)


def test_copies_of_a_sentence_make_no_word(prepare):
    assert prepare(*["小区门口乱停车，影响出行"] * 30).lists.new_words == []


def test_authors_keywords_stay_whole():
    rows = [
        (f"高校思想政治教育的第{i}条路径 uses neural networks", "思想政治教育; neural network")
        for i in range(8)
    ]
    rows.append(("高校网络思想政治教育的路径", "网络思想政治教育; 高校"))
    corpus = tv.read(pd.DataFrame(rows, columns=["text", "keywords"]), text="text")
    terms = tv.preprocess(corpus, drop_boilerplate=False)
    assert terms.tokens(0) == ["高校", "思想政治教育", "路径", "neural network"]
    assert "思想政治教育" in terms.tokens(8)  # a keyword that only one text uses would be too rare
    assert set(new_words(terms).query("origin == 'authors'")["word"]) == {"思想政治教育", "neural network"}
    assert "政治" in tv.preprocess(corpus, refused_words="思想政治教育").lexicon


def test_posts(prepare, words):
    assert words("RT @some_name: delays again #badservice, write to a@b.org") == [
        "delay",
        "badservice",
        "write",
    ]
    post = "回复@某人:暖气漏水[允悲][doge] //@某人:转发微博 网页链接 #垃圾分类# 管道老化展开全文c"
    assert prepare(post).lexicon == sorted(["暖气", "漏水", "垃圾", "分类", "管道", "老化"])
    assert words("RT @united: delays", mentions=True) == ["unite", "delay"]
    assert words("客服回复，网页链接打不开")[:4] == ["客服", "回复", "网页", "链接"]


def test_non_answers_have_no_words(prepare):
    terms = prepare("No comment", "slow delivery", "(跳过)", "N/A")
    assert [terms.tokens(row) for row in range(4)] == [[], ["slow", "delivery"], [], []]


def test_taiwans_script(words):
    assert words("很著急，著名，土著，顯著") == ["着急", "著名", "土著", "显著"]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Sie ist in den Häusern, und die Regierung ist auch dort.", "haus regierung"),
        ("fr", "Nous sommes dans la maison, et l'eau est dans les chambres.", "maison eau chambre"),
        ("es", "Los niños están en las escuelas con el trabajo.", "niño escuela trabajo"),
        ("ru", "Это очень плохие дороги, и война была в городе.", "плохой дорога война город"),
    ],
)
def test_other_languages(prepare, code, text, expected):
    terms = prepare(text)
    assert (terms.lists.languages, terms.tokens(0), terms.notes) == ([code], expected.split(), ())
    assert [x.word for x in terms.analyse(text)] == expected.split()
    assert prepare(text, language="en").tokens(0) != terms.tokens(0)


@pytest.mark.parametrize(
    ("name", "texts", "word"),
    [
        ("Japanese", ["東京の図書館は広いです。", "図書館"], "東京"),
        ("Korean", ["서울에 갑니다 東京 도서관은 넓습니다"], "東京"),
        ("Thai", ["ฉันทำงานที่กรุงเทพ ทุกวัน"], "ฉันทำงานที่กรุงเทพ"),
    ],
)
def test_an_unsupported_language_is_named_and_not_rewritten(prepare, name, texts, word):
    terms = prepare(*texts)
    assert name in str(terms.notes[0]) and word in terms.lexicon
    assert all(x.word == texts[0][x.start : x.end] for x in terms.spans(0))


def test_japanese_amid_chinese_is_not_rewritten(prepare):
    terms = prepare("東京に行きます", *["圖書館開門"] * 20, min_docs=1)
    assert terms.tokens(0)[0] == "東京" and terms.tokens(1)[0] == "图书馆"


def test_suggested_stop_words_spare_the_subject(prepare):
    texts = [
        f"today the delay hit gate{i % 9} and crew{i % 7}" if i % 2 else f"bag{i % 5} lost" for i in range(90)
    ]
    assert list(tv.suggest_stop_words(prepare(*texts, drop_boilerplate=False))["word"]) == ["today"]


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("Wheelchair", "rare"),
        ("the", "stopped"),
        ("Ramp", "stopped"),
        ("auto", "merged"),
        ("seats", "form"),
        ("737", "number"),
        ("猫", "short"),
        ("图书", "inside"),
        ("区块链", "pieces"),
        ("window seat", "pieces"),
        ("@jetblue", "mention"),
        ("desk", "boilerplate"),
    ],
)
def test_a_words_fate_and_its_remedy(word, reason):
    texts = [f"From: desk\nthe car{i % 4} and gate{i % 5} on ramp{i % 3} were fine {i}k" for i in range(30)]
    texts += ["@jetblue the window seat, ramps, seats, auto, car, 737, 猫，圖書館，区块链"] * 2 + [
        "a wheelchair"
    ]
    terms = tv.preprocess(tv.Corpus.from_texts(texts), stop_words=["Ramp"], synonyms={"autos": "car"})
    fate = word_fate(terms, word)
    assert fate.reason == reason and fate.word in str(fate)
    settings = replace(terms.settings, **fate.remedy(terms, terms.settings))
    after = make_terms(terms.corpus, segment_corpus(texts, settings.cutting), settings)
    assert word_fate(after, word).reason == "kept"


def test_fates_without_a_remedy(prepare):
    terms = prepare("not helpful, see http://example.org/faq", "not good but good")
    assert word_fate(terms, "zebra").reason == "absent"
    assert word_fate(terms, "faq").reason == "no_word"
    assert word_fate(terms, "helpful")[1:4] == ("only_negated", 0, ("not helpful",))
    assert word_fate(terms, "good") == ("good", "kept", 1, (), ("not good",))


def test_queries_are_read_with_the_stored_lists(prepare):
    terms = prepare("not good, the mice")
    older = replace(terms, lists=replace(terms.lists, negators=[], stop_words=["not"], lemmas=["rodent"]))
    assert [x.word for x in older.analyse("the mice, not good")] == ["the", "rodent", "good"]
    assert older.spans(0) == terms.spans(0)


def test_a_short_hashtag_is_a_word(words):
    assert words("#元宇宙# 发布会 #北京天气#") == ["元宇宙", "发布会", "北京", "天气"]


def test_no_word_is_learned_from_garbled_text(prepare):
    texts = tv.sample("hotline").texts[:300]
    garbled = [(text * 3).encode().decode("gbk", "replace") for text in texts]
    learned = prepare(*texts, *garbled).lists.new_words
    assert learned and all(word in "".join(texts) for word in learned)


def test_placeholders_count_as_numbers(words):
    text = "ZZZ tower cleared ZZZ1-ZZZ2 for runway XX, rated AAA"
    assert words(text) == ["tower", "clear", "runway", "rate", "aaa"]
    assert "xx" in words(text, numbers=True)


def remedied(terms, word):
    settings = replace(terms.settings, **word_fate(terms, word).remedy(terms, terms.settings))
    return make_terms(terms.corpus, segment_corpus(terms.corpus.texts, settings.cutting), settings)


@pytest.mark.parametrize("word", ["虫", "洗手", "猫", "图书"])
def test_keeping_is_offered_only_where_it_works(prepare, word):
    terms = prepare(*["洗手间里有虫子", "熊猫在图书馆"] * 2)
    assert word_fate(terms, word).can_be_kept(terms) == (word in remedied(terms, word).vocabulary)
    assert word_fate(terms, "图书").can_be_kept(terms)


def test_keeping_a_negated_word_changes_nothing_else(prepare):
    after = remedied(prepare("不喜欢颜色", "喜欢包装", stop_words=["喜欢"]), "不喜欢")
    assert (after.settings.stop_words, after.tokens(0), after.tokens(1)) == (
        ("喜欢",),
        ["不喜欢", "颜色"],
        ["包装"],
    )


def test_a_word_that_is_stopped_through_its_synonym_says_so(prepare):
    terms = prepare("宾馆的房间", "酒店的早餐", synonyms={"宾馆": "酒店"}, stop_words=["酒店"])
    assert "count “宾馆” as “酒店”, which is a stop word" in str(word_fate(terms, "宾馆"))


@pytest.mark.parametrize("answer", ["好", "很好", "非常好！", "挺好的", "好，很好"])
def test_good_is_a_word_as_bad_is(prepare, answer):
    assert set(prepare(answer, "很差").tokens(0)) == {"好"}
