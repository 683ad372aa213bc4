import random

import pytest

import textviz as tv
from textviz.text.languages import language

DISCLAIMER = "This message is confidential and intended solely for the named recipient."
NOTICE = "本站文章纯属作者个人观点，仅供读者参考，文责自负。"


def prose(seed, n=12):
    return " ".join(f"item{x}" for x in random.Random(seed).sample(range(60), n)) + "."


def mail(i):
    return (
        f"From: user{i}@example.org (Mail Desk)\nSubject: Re: engine{i % 2}\n"
        f"Organization: Acme Office{i % 3}\nTicket: {i}\n\nIn article <{i}@example.org>\nHelp Desk writes:\n"
        f"{prose(i)}\nBack to top\n{DISCLAIMER}"
    )


def test_headers_and_disclaimers_are_shown_and_kept_from_the_models(prepare):
    terms = prepare(*map(mail, range(40)), max_share=1)
    assert {word.rstrip("0123456789") for word in terms.vocabulary} == {"item", "engine"}
    table = tv.boilerplate_table(terms).set_index("first_example")
    assert table.loc[DISCLAIMER, "documents"] == 40
    assert table.loc["Organization: Acme Office0", "boilerplate_kind"] == "header"
    assert "confidential" in prepare(*map(mail, range(40)), max_share=1, drop_boilerplate=False).vocabulary


def test_a_word_is_removed_only_inside_boilerplate_and_stays_findable(prepare):
    terms = prepare(*map(mail, range(40)), *[f"confidential {prose(i)}" for i in (50, 51)])
    column = terms.word_ids["confidential"]
    assert (terms.counts[:, column].nnz, terms.all_counts[:, column].nnz) == (2, 42)
    assert terms.spans(0, ["confidential"]) == []
    assert len(terms.spans(0, ["confidential"], boilerplate=True)) == 1
    assert terms.count([mail(99)])[0, column] == 0
    assert (terms.count(terms.corpus.texts, boilerplate=True) != terms.all_counts).nnz == 0
    assert terms.analyse(mail(0), boilerplate=False) == terms.spans(0)
    assert "confidential" in [x.word for x in terms.analyse(DISCLAIMER)]


def test_chinese_notices_and_bylines(prepare):
    bodies = [text.replace("\n", "") for text in tv.sample("hotline").texts[:60]]
    terms = prepare(*[f"{body}。{NOTICE}\n（责任编辑：值班室）" for body in bodies], max_share=1)
    assert not {"观点", "读者", "责任编辑", "值班室"} & set(terms.vocabulary)
    assert (terms.counts != prepare(*bodies, max_share=1).counts).nnz == 0


@pytest.mark.parametrize(
    "docs",
    [
        [f"{prose(1)} {prose(2)}"] * 30 + [prose(i) for i in range(3, 9)],
        [f"title{i} extra{i} more{i}\n{prose(i % 4, 20)}" for i in range(80)],
        [f"质量很好。物流很快！{prose(i, 3)}" for i in range(60)],
        [f"{prose(i % 7)} {prose(10 + i % 11)} {prose(30 + i % 13)}" for i in range(200)],
        [f"满意\n物流\n{prose(i, 2)}\n{prose(-i, 2)}" for i in range(60)],
    ],
    ids=["copies", "near copies", "reviews", "stock sentences", "lists"],
)
def test_repeated_content_is_not_boilerplate(prepare, docs):
    assert len(prepare(*docs).removed.token_ids) == 0


FIELDS = {"subject", "lines", "organization", "nntp", "writes", "article", "max", "ax", "nbsp", "责任编辑"}


@pytest.mark.parametrize(("name", "n_topics"), [("20ng", 20), ("sogou", 10), ("asrs", 10)])
def test_real_topics_hold_no_markup_or_header(real, name, n_topics):
    terms = tv.preprocess(real(name))
    model = tv.lda(terms, n_topics=n_topics)
    assert not {word for k in range(n_topics) for word in model.top_words(k)} & (
        FIELDS | language("en").stop_words
    )
    for row in range(0, len(terms), 97):
        assert [x.word for x in terms.spans(row, terms.vocabulary)] == terms.tokens(row)


@pytest.mark.parametrize("between", ["\n", " ", "，", "；"])
@pytest.mark.parametrize("heading", ["{}：", "{}: "])
def test_a_forms_headings_give_no_words(prepare, between, heading):
    names = ["外形外观", "加热速度", "耗能情况"]
    answers = ["颜色有点暗淡无光", "漂亮", "安静", "省电", "师傅专业", "等待半天", "占地方"]
    forms = [
        between.join(heading.format(name) + x for name, x in zip(names, chosen, strict=True))
        for chosen in (random.Random(seed).sample(answers, 3) for seed in range(30))
    ]
    terms = prepare(*forms, *tv.sample("hotline").texts[:900])
    found = {word for row in range(30) for word in terms.tokens(row)}
    assert "漂亮" in found
    assert not [word for word in found if word in "".join(names)]


def test_a_name_that_comes_alone_may_be_the_subject(prepare):
    titles = [f"{'Excel: ' if i < 25 else ''}{prose(i, 4)}" for i in range(900)]
    assert "excel" in prepare(*titles).vocabulary


@pytest.mark.parametrize(
    "abstract",
    [
        "[目的/意义]了解夜间服务。[方法/过程]问卷调查。[结果/结论]读者满意。",
        "【目的】了解夜间服务。【材料与方法】问卷调查。【结论】读者满意。",
        "目的:了解夜间服务.方法:问卷调查.结论:读者满意.",
        "目的 了解夜间服务。方法问卷调查。结论读者满意。",
        "Background and aims: night service. METHODS: survey. Conclusions: readers agree.",
        "Purpose We study night service. Methods A survey. Findings Readers agree.",
    ],
)
def test_an_abstracts_headings_give_no_words(words, abstract):
    assert words(abstract) in (
        ["了解", "夜间", "服务", "问卷调查", "读者", "满意"],
        ["night", "service", "survey", "reader", "agree"],
        ["study", "night", "service", "survey", "reader", "agree"],
    )
    assert words("Results vary. The method: surveys.")[:3] == ["result", "vary", "method"]


def test_emoticons_give_no_words(words):
    assert words("安装师傅[笑哭R]，自备材料。[doge] 省电 [Smile][tv_微笑][NBA]") == words(
        "安装师傅，自备材料。省电 NBA"
    )
    assert words("great crew :thumbsup: [pilot] agreed") == ["great", "crew", "pilot", "agree"]
