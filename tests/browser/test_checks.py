"""Checking and correcting a topic on the page."""

from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    press,
    settle,
)

NAME = "<b>Mine</b> $x$"


def counts(page):
    return [int(x) for x in page.locator(".rows .amount small").all_inner_texts()]


def test_a_check_by_keyboard_lasts_until_a_correction_changes_the_topic(page, open_sample):
    model = open_sample("hotline", "topics").model
    assert counts(page) == [*model.sizes, model.unclear.sum()]
    press(page, "Are the counts right?")
    for row, key in zip(tv.check_sample(model, 0), "yyn", strict=False):
        expect(page.locator(".tv-whole")).to_have_text(model.terms.corpus.texts[row])
        page.keyboard.press(key)
        settle(page)
    page.reload()
    settle(page)
    expect(page.get_by_text("2 of 3 right: precision 67%")).to_be_visible()

    press(page, "Correct")
    page.get_by_role("combobox", name="Move to a topic").first.click()
    page.keyboard.type(NAME)
    page.keyboard.press("Enter")
    settle(page)
    expect(page.locator(".rows .about > b").filter(has_text=NAME)).to_have_count(1)
    press(page, "Check")
    expect(page.get_by_text("have changed since it was checked")).to_be_visible()
    expect(page.get_by_text("2 of 3 right")).to_have_count(0)

    press(page, "Correct")
    press(page, "Edit topic")
    press(page, "Take back")
    assert counts(page) == [*model.sizes, model.unclear.sum()]
    press(page, "Check")
    expect(page.get_by_text("2 of 3 right")).to_be_visible()
