"""Text as users bring it, and the words that should come of it."""

import base64
import binascii
import random

import pytest

import textviz as tv


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("价格，质量,服务。", "价格 质量 服务"),
        ("機器學習 机器学习", "机器 学习 机器 学习"),
        ("乾隆 乾燥", "乾隆 干燥"),
        ("ＡＩ ai AI", "ai ai ai"),
        ("Models model studies running children's", "model model study run child"),
        ("fixed fixes growing developed crosses guarded singing", "fix fix grow develop cross guard sing"),
        ("cancelled preferred determining wives feet weed", "cancel prefer determine wife foot weed"),
        ("hoping pasted suites spelled united changing", "hope paste suite spell unite change"),
        ("propeller evening wells founded neighborhoods", "propeller evening wells founded neighborhood"),
        ("café naïve C++ C# COVID-19 5G网络", "café naïve c++ c# covid-19 5g网络"),
        (
            "咖啡馆café很naïve，学习C++期间COVID-19影响5G网络建设",
            "咖啡馆 café naïve 学习 c++ covid-19 影响 5g网络 建设",
        ),
        ("cafe\u0301 CAFÉ ﬁre", "café café fire"),
        ("U.S. AT&T Wi-Fi boundary-layer 买T恤", "u.s at&t wi-fi boundary layer t恤"),
        ("的 没有 已经 the don't don’t It's fire system bill", "fire system bill"),
        ("737 1990s 3.14 第三条 两个 三星 5G", "三星 5g"),
        # Cleaning keeps content.
        ("%E6%9D%8E%E7%99%BD green%20tea", "李白 green tea"),
        ("caf&eacute; &#26446;&#x767D; R&amp;D", "café 李白 r&d"),
        ("price<limit and volume>zero", "price limit volume zero"),
        ("write a <script> tag properly", "write tag properly"),
        ("apple,banana,cherry,grape,lemon,mango,melon", "apple banana cherry grape lemon mango melon"),
        ("inter\u00adnational inter-\nnational", "international international"),
        ("我们正在研究自然语\r\n言处理", "研究 自然语言 处理"),
        ("北京\n大学生在图书馆里安静地复习功课", "北京 大学生 图书馆 安静 复习功课"),
    ],
)
def test_words(words, text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    "noise",
    [
        '<div class="a b" data-x=1><br/></div>',
        "<script>if (a<b) alert('boo')</script><style>p {color: red}</style>",
        "<!-- hidden remark --><!DOCTYPE html>",
        "<img src=x onerror=alert(1)><input disabled name='q'>",
        "&nbsp;&nbsp&amp;nbsp;&#160;＆nbsp;&quot;",
        "&lt;span style=&quot;red&quot;&gt;&lt;/span&gt;",
        "[url=http://example.org][b][/b][/url]",
        "https://example.org/wiki/%E6%9D%8E%E7%99%BD?from=search",
        "www.example.org first.last+tag@mail.example.org ftp.example.org/pub",
        "\x00\x1a\x07\ufeff\ud83d",
        base64.b64encode(random.Random(0).randbytes(300)).decode(),
        binascii.b2a_uu(random.Random(0).randbytes(45), backtick=True).decode(),
        "\n" + "".join(binascii.b2a_uu(bytes([0, 0, i, 138, 40]) * 9).decode() for i in range(5)),
        base64.encodebytes(random.Random(1).randbytes(57 * 200)).decode(),
    ],
    ids=range(14),
)
def test_noise_is_no_word(prepare, noise):
    assert prepare(f"apple {noise} 苹果").lexicon == ["apple", "苹果"]


def test_the_reader_keeps_the_original(prepare):
    text = "機器 ＡＩ <b>Models</b> caf&eacute;"
    terms = prepare(text)
    assert terms.corpus.texts == [text]
    assert [(x.word, text[x.start : x.end]) for x in terms.spans(0)] == [
        ("机器", "機器"),
        ("ai", "ＡＩ"),
        ("model", "Models"),
        ("café", "caf&eacute;"),
    ]


def test_the_corpus_overrules_the_dictionary(prepare):
    terms = prepare(*["Windows has a window. The landing was hard; jpegs and a jpeg"] * 25, "we landed")
    assert {"windows", "window", "landing", "jpeg"} <= set(terms.vocabulary)
    assert [x.word for x in terms.analyse("land windows jpegs")] == ["landing", "windows", "jpeg"]


def test_without_lemmas(words):
    assert words("Dad's models investing", lemmas=False) == ["dad", "models", "investing"]


def test_units(words):
    assert words("自然语言处理 很 有趣。 卡尔·马克思", unit="segmented") == [
        "自然语言处理",
        "有趣",
        "卡尔·马克思",
    ]
    assert words("机器学习 models", unit="characters") == [*"机器学习", "model"]
    assert words("机器学习，猫 models", unit="bigrams") == ["机器", "器学", "学习", "猫", "model"]


def test_parts_of_speech(words):
    text = "漂亮的学生迅速阅读北京的 news"
    assert words(text, word_classes=["noun", "name", "verb"]) == ["学生", "阅读", "北京", "news"]
    assert words("区块链技术", user_words=["区块链 9 v"], word_classes=["verb"]) == ["区块链"]


@pytest.mark.parametrize("options", [{"unit": "letters"}, {"word_classes": ["n"]}, {"max_share": 50}])
def test_bad_settings_are_explained(prepare, options):
    with pytest.raises(tv.TextvizError, match=r"(must|cannot) be"):
        prepare("apple", **options)


def test_the_subject_of_one_long_document_is_not_rare(prepare):
    texts = ["fire law " * 12 + "hydrant", *["water law budget"] * 9]
    assert prepare(*texts).vocabulary == ["budget", "fire", "law", "water"]
    assert "fire" not in prepare(*texts, min_docs=2).vocabulary
