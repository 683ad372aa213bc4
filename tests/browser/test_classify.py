"""The Classify page, as a visitor uses it. Each test starts from a new project."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import click_on, enter, go, lesson, press, settle
from tests.browser.parts import cards, downloaded, drop, shows

HOSTILE = "<img src=//x.invalid/a> ![](//x.invalid/b) $x$"
TEXTS = ["a good ship sails the sea", "the bad cow eats hay", "ships anchor at sea", "cows like hay", "the"]


@pytest.fixture
def open_corpus(open_project):
    return lambda corpus, language="en": open_project(corpus, "classify", language).terms


def test_a_cell_of_the_matrix_opens_its_documents_with_their_words(open_corpus, page):
    terms = open_corpus(tv.sample("sotu"))
    result = tv.classify(terms)
    shows(page, f"Micro-F1 {result.micro_f1:.3f}")
    shows(page, result.statement)
    given = predicted = min(terms.corpus.label_rows)  # the first cell; the page opens on a mistake
    click_on(page, page.locator(".scatterlayer .point").first)
    card = cards(page).first
    expect(card).to_contain_text(f"#{terms.corpus.ids[result.cells[given, predicted][0]]} ")
    expect(card).to_contain_text(f"For {predicted}:")
    expect(card.locator("mark").first).to_be_visible()


def test_every_view_in_chinese(open_corpus, page):
    open_corpus(tv.sample("hotline"), "zh")
    shows(page, "微平均 F1 0.")
    lesson(page, "哪种分类器", "zh")
    table = pd.read_csv(downloaded(page, "CSV"), dtype=str, keep_default_na=False)
    assert len(table) == 12
    assert table["划分方式"].str.startswith("随机划分").all()
    go(page, "分类", "新文本归哪类？")
    page.get_by_label("待标注文本", exact=True).fill("家里的暖气不热，供热公司一直没人来修")
    press(page, "标注")
    shows(page, "#1 → 供暖")
    lesson(page, "词语的倾向", "zh")
    for label, seeds in (("正向种子词", "暖气，供热"), ("负向种子词", "工资 拖欠")):
        enter(page, label, seeds)
    expect(cards(page).first).to_contain_text("供")


def test_unlabelled_documents_and_a_file_are_labelled_and_labels_stay_text(open_corpus, page):
    open_corpus(tv.Corpus.from_texts([*TEXTS, "hay for the cow"], [HOSTILE, "=farm"] * 2 + [None] * 2))
    shows(page, "Documents tested: 2")
    press(page, "Which label fits new text?")
    table = pd.read_excel(downloaded(page, "Your table with labels"), keep_default_na=False)
    assert table["predicted"].tolist() == ["", "", "", "", "", "=farm"]
    press(page, "A file")
    drop(page, "new.csv", b"text\na ship at sea\nmore hay please\n")
    expect(page.locator(".tv-heading")).to_contain_text(HOSTILE)
    assert not page.locator("img[src*=invalid], .katex:visible").count()


def test_without_enough_labels_the_page_says_so_and_offers_the_rest(open_corpus, page):
    open_corpus(tv.Corpus.from_texts(TEXTS))
    shows(page, "No document has a label")
    open_corpus(tv.Corpus.from_texts(TEXTS, ["sea", None, "sea", None, None]))
    shows(page, "“sea” is the only label")
    page.get_by_text("Learn unlabelled documents as having no label").click()
    settle(page)
    press(page, "Can labels be learned?")
    shows(page, "Micro-F1")
