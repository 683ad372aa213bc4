"""Checking counts, and correcting a tone, on the page."""

import re

from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import choose, press, settle
from textviz.wording import say


def test_documents_are_ticked_by_keyboard_and_the_answers_last(page, open_sample):
    model = open_sample("reviews", "topics").model
    press(page, say("tabs.topics_tone"))
    n = int(re.search(r"(\d+) passages", page.get_by_test_id("stMain").inner_text())[1])
    page.locator("[class*=st-key-card] button", has_text=say("tone.is_neutral")).first.click()
    expect(page.get_by_text(f"{n - 1} passages")).to_be_visible()

    press(page, say("tabs.topics_documents"))
    rows = tv.check_sample(model)
    for row in rows:
        expect(page.locator(".tv-whole")).to_have_text(model.terms.corpus.texts[row])
        settle(page)
        for key in ["1"] * int(model.members[row, 0]) + ["Enter"]:
            page.keyboard.press(key)
    expect(page.get_by_text("A reading of 20 documents")).to_be_visible()

    page.reload()
    settle(page)
    choose(page, say("agreement.sample"), say("agreement.sample_of", title=model.titles[0]))
    right = model.members[rows, 0].sum()
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("n")
    expect(page.get_by_text(f"{right} of {right + 1} right")).to_be_visible()
    settle(page)
    page.keyboard.press("Backspace")
    expect(page.get_by_text(f"{right} of {right} right")).to_be_visible()
