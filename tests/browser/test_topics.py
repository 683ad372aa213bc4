"""The Topics page, as a visitor uses it. Each test starts from a new project on a sample."""

import re

from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    choose,
    click_on,
    enter,
    go,
    lesson,
    press,
    settle,
    visit,
)
from tests.browser.parts import cards, pick, topic_list, topic_row
from textviz.analysis.topics.tables import by_size
from textviz.wording import say

HOSTILE = "<img src=//x.invalid/a> ![](//x.invalid/b) $x$"


def names(page):
    """By topic. The list itself is in order of size."""
    named = topic_list(page).evaluate_all(
        "x => x.map(row => [+row.dataset.topic, row.querySelector('b').innerText])"
    )
    return [name for _, name in sorted(named)]


def merge(page, topic, other_title):
    topic_row(page, topic).click()
    settle(page)
    press(page, "Edit topic")
    page.get_by_test_id("stMultiSelect").locator("input").click()
    page.get_by_role("option", name=other_title).click()
    page.keyboard.press("Tab")
    press(page, "Merge topics")


def after_merging(model, topic, merged):
    """The model with two other topics `merged`, and the new number that this gives `topic`."""
    steered = tv.steer(model, [tv.TopicEdit.of(model, "merge", merged)])
    place = next(k for k in steered.shown if steered.topics[k].id == model.topics[topic].id)
    assert place != topic
    return steered, place


def test_chinese_topics_lead_to_their_sentences(page, open_sample):
    project = open_sample("hotline", "topics", "zh")
    press(page, "主要话题")
    model = project.change(topics={"method": "semantic"}).model
    assert names(page) == model.names
    topic_list(page).first.focus()
    page.keyboard.press("ArrowDown")
    settle(page)
    second = by_size(model)[1]
    expect(page.locator(".tv-topic h2")).to_have_text(model.names[second])
    row = tv.typical_documents(model, second)["doc"][0]
    expect(cards(page).first).to_contain_text(f"#{model.terms.corpus.ids[row]} ")
    press(page, "词")
    click_on(page, page.locator(".bars .point").nth(2))
    assert set(page.locator("mark").all_inner_texts()) == {model.top_words(second, 3, relevance=0.6)[2]}

    lesson(page, "一个词或一段话", "zh")
    model = tv.lda(model.terms, model.n_topics)  # the lesson opens on LDA
    page.get_by_label("查看一段新文本的主题", exact=True).fill("家里的暖气不热")
    press(page, "分析主题")
    expect(page.locator(".tv-legend span").first).to_contain_text(
        model.titles[model.transform("家里的暖气不热").argmax()]
    )


def test_names_merges_and_hiding_outlast_a_refit_and_can_be_taken_back(page, open_sample):
    model = open_sample("sotu", "topics").model
    taxes = int(tv.word_topics(model, "deficit")["topic"][0])
    topic_row(page, taxes).click()
    settle(page)
    press(page, "Edit topic")
    enter(page, "Name", HOSTILE)
    assert names(page)[taxes] == HOSTILE

    merge(page, taxes, model.titles[-1 if taxes < 9 else 0])
    assert len(names(page)) == 9
    expect(page.locator(".tv-topic h2")).to_have_text(HOSTILE)
    press(page, "Edit topic")
    press(page, "Hide this topic")
    assert HOSTILE not in names(page)
    expect(page.get_by_text("Hidden, with").filter(has_text=HOSTILE)).to_be_visible()
    lesson(page, "The topics of a word")
    enter(page, "A word's topics", "deficit")
    expect(page.locator(".ytick").first).to_contain_text("Hidden: ")
    go(page, "Topics")
    press(page, "Edit topic")
    merging = page.locator("[class*=-row-1]")
    expect(merging).to_contain_text("also takes back: Hidden")
    merging.get_by_role("button").click()
    settle(page)
    assert (len(names(page)), names(page)[taxes]) == (10, HOSTILE)

    enter(page, "Number of topics", "2")
    assert HOSTILE not in names(page)
    expect(page.locator(".tv-note")).to_contain_text(HOSTILE)
    choose(page, "Model", "PLSA")
    enter(page, "Number of topics", "10")
    named = topic_list(page).filter(has_text=HOSTILE).get_attribute("data-topic")
    assert "deficit" in tv.plsa(model.terms).top_words(int(named), 8, relevance=0.6)


def test_the_chosen_topic_stays_chosen_when_others_are_merged(page, open_sample):
    model = open_sample("sotu", "topics").model
    press(page, "What changes?")
    pick(page, say("topics.lines"), model.titles[6])
    other = page.context.new_page()
    visit(other, page.url)
    press(other, "What is it about?")
    merge(other, 8, model.titles[9])
    other.close()

    page.reload()
    settle(page)
    merged, place = after_merging(model, 6, [8, 9])
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text(merged.titles[place])
    press(page, "Undo")
    expect(page.get_by_test_id("stMultiSelect")).to_contain_text(model.titles[6])


def test_a_search_filter_keeps_its_topic_when_others_are_merged(page, open_sample):
    model = open_sample("sotu", "search").model
    press(page, "Filters")
    page.get_by_test_id("stPopoverBody").get_by_test_id("stCheckbox").click()
    settle(page)
    page.get_by_test_id("stMultiSelect").last.locator("input").click()
    page.get_by_role("option", name=model.titles[6]).click()
    page.keyboard.press("Escape")
    settle(page)
    expect(page.locator(".tv-note").last).to_contain_text(f"keep {model.sizes[6]} of")
    go(page, "Topics")
    merge(page, 8, model.titles[9])
    go(page, "Search")
    merged, place = after_merging(model, 6, [8, 9])
    expect(page.locator(".tv-note").last).to_contain_text(f"keep {merged.sizes[place]} of")


def test_an_empty_box_or_two_words_get_a_message_or_the_answer(page, open_sample):
    open_sample("sotu", "learn")
    lesson(page, "The topics of a word")
    press(page, "Find its topics")
    expect(page.get_by_role("alert")).to_contain_text("The box is empty")
    enter(page, "A word's topics", "")
    expect(page.get_by_role("alert")).to_contain_text("Type a word")
    enter(page, "A word's topics", "taxes school")
    choose(page, "These are several words. Show", "school")
    expect(page.locator("mark").first).to_contain_text(re.compile("school", re.IGNORECASE))


def test_a_heading_sorts_all_documents(page, open_project):
    texts = ["river boat water"] * 1500 + ["loan bank money"] * 900 + ["zebra river boat"]
    open_project(tv.Corpus.from_texts(texts), "topics", "en")
    press(page, "Are the counts right?")
    press(page, "Table")
    expect(page.get_by_text("of 2,401")).to_be_visible()
    grid = page.get_by_test_id("stDataFrame")
    for y in (15, 50):  # the heading of the ids, which sorts them, and then the first row
        grid.click(position={"x": 20, "y": y}, delay=100)
        settle(page)
    grid.click(position={"x": 20, "y": 15}, delay=100)
    settle(page)
    grid.click(position={"x": 20, "y": 50}, delay=100)
    expect(page.locator(".tv-whole")).to_have_text(texts[-1])


def test_a_bad_setting_is_named_and_a_switch_shows_no_stale_model(page, open_sample):
    model = open_sample("sotu", "topics").model
    press(page, "Options")
    page.get_by_label("Seed words, one topic a line", exact=True).fill("school, zzyzx")
    press(page, "Use these seed words")
    expect(page.locator(".tv-note")).to_contain_text("zzyzx")
    enter(page, "α (documents)", "-1")
    expect(page.get_by_role("alert")).to_contain_text("alpha is -1")
    page.keyboard.press("Escape")
    press(page, "Undo")
    press(page, "Undo")
    assert names(page) == model.names

    page.get_by_test_id("stSelectbox").first.locator("input").click()
    page.get_by_role("option", name="HDP").click()
    page.get_by_role("button", name="Cancel").wait_for()
    expect(page.locator(".rows:visible:not([data-stale=true] *)")).to_have_count(0)
    choose(page, "Model", "PLSA")
    assert names(page) == tv.plsa(model.terms).names


def test_points_lead_to_their_documents(page, open_sample):
    model = open_sample("sotu", "topics").model
    press(page, "What changes?")
    click_on(page, page.locator(".scatterlayer .trace").first.locator(".point").nth(20))
    expect(cards(page).first).to_contain_text(f"· {tv.trends(model)['period'].unique()[20].year}-")

    lesson(page, "Distances between topics")
    press(page, "Tree")
    click_on(page, page.locator(".scatterlayer .point").nth(10))
    assert sum(title in page.get_by_test_id("stMultiSelect").inner_text() for title in model.titles) == 2


def test_checking_comparing_and_teaching(page, open_sample):
    project = open_sample("hotline", "topics")
    press(page, "The main subject")
    model = project.change(topics={"method": "semantic"}).model
    press(page, "Are the counts right?")
    press(page, "Table")
    expect(page.locator(".tv-whole")).to_have_text(model.terms.corpus.texts[0])
    press(page, "Quality")
    solid = (tv.topic_quality(model)["verdict"] == "solid").sum()
    expect(page.get_by_text(f"{solid} solid")).to_be_visible()
    lesson(page, "Two models side by side")
    choose(page, "Compare with", "LSI")
    expect(topic_list(page).filter(has_text=re.compile("Dimension 2, . end")).first).to_be_visible()

    go(page, "Topics")
    press(page, "How many topics?")
    best = tv.choose_topics(model.terms, settings=model.settings).best
    press(page, f"Use {best} topics")
    expect(topic_list(page)).to_have_count(best)

    lesson(page, "PLSA, step by step")
    likelihood = page.get_by_text("Log-likelihood per word:")
    before = float(likelihood.inner_text().split()[-1])
    page.get_by_role("button", name="Play").click()
    page.get_by_text("Pass 3.").wait_for()
    press(page, "Pause")
    assert float(likelihood.inner_text().split()[-1]) > before
    assert int(page.get_by_label("Step", exact=True).input_value()) < 25
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    press(page, "Next")  # LDA
    expect(page.get_by_label("Step", exact=True)).to_have_value("0")


def test_a_mixed_corpus_offers_each_language(page, open_project):
    chinese = tv.sample("hotline").texts
    open_project(tv.Corpus.from_texts(chinese + tv.sample("sotu").texts[:60]), "topics", "en")
    expect(page.get_by_text("mixes Chinese and English")).to_be_visible()
    go(page, "Corpus")
    press(page, "Only English")
    go(page, "Topics")
    assert all(name.replace("·", "").isascii() for name in names(page))
    expect(page.get_by_text("mixes Chinese and English")).to_have_count(0)
