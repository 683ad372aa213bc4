import pandas as pd
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    choose,
    click_on,
    enter,
    press,
    settle,
)
from tests.browser.parts import cards
from textviz.paths import DATA
from textviz.wording import say


def test_a_bar_of_the_evolution_leads_to_its_documents(page, open_sample):
    open_sample("hotline", "topics")
    press(page, say("tabs.topics_changes"))
    press(page, say("tabs.answer_evolution"))
    for typed, answer in (("2031", "Period 2 would have 0 documents"), ("2025", "Over 2 periods")):
        enter(page, say("evolution.breaks"), typed)
        expect(page.get_by_text(answer)).to_be_visible()
    click_on(page, page.locator(".trace.bars").first.locator(".point").last)
    expect(cards(page).first).to_contain_text("2025-")


def test_keywords_open_on_their_network_and_leaving_focus_restores_the_picture(page, open_project):
    table = pd.read_csv(DATA / "samples" / "hotline.csv")
    table["keywords"] = [f"{'CITY' if n % 4 else 'city'}; group {n % 5}; rare {n}" for n in range(len(table))]
    open_project(tv.read(table), "network")
    page.wait_for_selector(".tv-network[data-drawn='Co-word network: keywords']")
    expect(page.get_by_text("CITY – group 0: in 64 of the documents")).to_be_visible()

    press(page, say("tabs.network_topic"))
    choose(page, "Label", "供暖")
    page.get_by_text("Focus", exact=True).click()
    settle(page)
    choose(page, "Find a word", "希望")
    page.wait_for_selector(".tv-network[data-drawn='供暖: 希望']")
    page.get_by_text("Focus", exact=True).click()
    page.wait_for_selector(".tv-network[data-drawn='供暖']")
    expect(page.locator(".st-key-network-sentences .tv-heading")).to_contain_text(" – ")
