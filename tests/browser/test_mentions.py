"""Mentions and themes on the Topics page."""

from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import button, enter, lesson, press, settle
from tests.browser.parts import cards, shows, topic_list, topic_row


def topic_of(model, word):
    return next(k for k, code in enumerate(model.codes) if word in code.words)


def test_a_count_leads_to_its_clauses_and_a_theme_counts_a_document_once(page, open_sample):
    model = open_sample("reviews", "topics").model
    parking, wifi = topic_of(model, "parking"), topic_of(model, "wifi")
    topic_row(page, parking).click()
    settle(page)
    shows(page, f"Mentioned in {model.sizes[parking]} of 264 documents")
    table = tv.mention_table(model)
    marked = page.locator("mark").all_inner_texts()
    assert marked and set(marked) <= set(table["text"][table["topic"] == parking])
    press(page, "Read")
    expect(page.get_by_role("dialog").locator(f"mark[data-topic~='{parking + 1}']").first).to_have_text(
        marked[0]
    )
    page.keyboard.press("Escape")

    for topic in (parking, wifi):
        topic_row(page, topic).click()
        settle(page)
        press(page, "Edit topic")
        enter(page, "Theme", "Extras")
    press(page, "Themes")
    expect(page.locator(".tv-topic h2")).to_have_text("Extras")
    shows(page, f"Mentioned in {model.members[:, [parking, wifi]].any(1).sum()} of 264")

    press(page, "The main subject")
    shows(page, "Each document counts once")
    press(page, "Every matter mentioned")
    expect(topic_list(page).filter(has_text="Extras")).to_have_count(1)
    press(page, "Try a word or text")
    enter(page, "A new text's topics", "We came on Monday. The wifi was slow.")
    expect(page.locator(".tv-whole mark")).to_have_text(["The wifi was slow."])


def test_a_mention_is_moved_rejected_or_made_a_topic_and_learn_changes_nothing(page, open_sample):
    model = open_sample("reviews", "topics").model
    wifi = topic_of(model, "wifi")
    lesson(page, "Two models side by side")
    enter(page, "Number of topics", 3)
    expect(button(page, "Undo")).to_be_disabled()
    page.get_by_role("link", name="Topics").first.click()
    press(page, "Are the counts right?")
    press(page, "Correct")
    topic_row(page, topic_of(model, "parking")).click()
    settle(page)
    page.get_by_role("combobox", name="Move to a topic").first.click()
    page.keyboard.type("wif")
    page.keyboard.press("Enter")
    shows(page, f"{model.names[wifi]}: {model.sizes[wifi]} →")
    expect(topic_list(page)).to_have_count(model.n_topics)

    rejected = cards(page).first.locator("mark").inner_text()
    press(page, "Not this topic")
    assert rejected not in page.locator("mark").all_inner_texts()
    press(page, "New topic")
    enter(page, "Name of the new topic", "<b>Mine</b> $x$")
    shows(page, "<b>Mine</b> $x$: 0 →")
