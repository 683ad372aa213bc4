"""No work is lost, and none leaks."""

import os
import re
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    button,
    enter,
    go,
    press,
    serving,
    settle,
    visit,
)
from tests.browser.parts import cards, drop, pick, shows, topic_list
from textviz.paths import DATA
from textviz.project.autosave import Autosave
from textviz.wording import say

HOTLINE = DATA / "samples" / "hotline.csv"


def wait_until_saved(autosave, is_as_wanted):
    deadline = time.monotonic() + 30
    while not any(is_as_wanted(autosave.open(saved.id)) for saved in autosave.recent()):
        assert time.monotonic() < deadline, "the work was not saved"
        time.sleep(0.05)


def test_the_work_of_two_tabs_and_its_undo_outlast_a_killed_server(page, tmp_path):
    with serving(HOTLINE, home=tmp_path) as server:
        visit(page, f"{server.url}/topics")
        assert "电梯," in "".join(topic_list(page).all_inner_texts())
        n_topics = topic_list(page).count()
        other = page.context.new_page()
        visit(other, page.url)
        enter(page, "Number of topics", 4)
        press(other, "Stop or merge a word")
        other.get_by_role("textbox", name="Word", exact=True).fill("电梯")
        press(other, "Apply")
        expect(topic_list(other)).to_have_count(4)
        other.close()
        enter(page, "Number of topics", 5)
        topics = topic_list(page).all_inner_texts()
        assert len(topics) == 5 and "电梯," not in "".join(topics)
        wait_until_saved(Autosave(tmp_path / "projects"), lambda project: project.topics.n_topics == 5)
        left_open = page.context.new_page()
        visit(left_open, page.url)
        page.goto("about:blank")
        go(left_open, "Corpus")
        press(left_open, say("corpus.sample_nine_titles"))
    with serving(HOTLINE, home=tmp_path, port=urlsplit(server.url).port) as server:
        with left_open.expect_event("websocket") as socket:
            socket.value.wait_for_event("framereceived")
        settle(left_open)
        go(left_open, "Search")
        expect(left_open.locator(".tv-title")).to_contain_text(tv.sample("nine_titles").name)
        left_open.close()
        visit(page, f"{server.url}/topics")
        assert topic_list(page).all_inner_texts() == topics
        expect(page.get_by_text("This is your earlier work")).to_be_visible()
        press(page, "Undo")
        expect(topic_list(page)).to_have_count(4)
        press(page, "Start afresh")
        expect(topic_list(page)).to_have_count(n_topics)
        go(page, "Project", "Where is earlier work?")
        expect(page.get_by_text("hotline.csv · 320 documents")).to_have_count(2)

        go(page, "Topics")
        enter(page, "Number of topics", 3)
        go(page, "Corpus")
        page.locator(".st-key-drop input[type=file]").set_input_files(HOTLINE)
        expect(page.get_by_text("This is your earlier work")).to_be_visible()
        go(page, "Topics")
        expect(topic_list(page)).to_have_count(3)


def test_a_view_belongs_to_its_tab_and_a_deleted_project_stops_the_other(
    open_project, link_to, shared_server, page
):
    link_to(tv.sample("nine_titles"), "")  # another project to turn to
    open_project(tv.sample("hotline"), "topics")
    other, autosave = page.context.new_page(), shared_server[1]
    visit(other, page.url)
    press(page, "Are the counts right?")
    press(page, "Quality")
    other.reload()
    settle(other)
    expect(topic_list(other)).to_have_count(10)
    page.reload()
    expect(page.get_by_text("solid").first).to_be_visible()

    go(page, "Project", "Where is earlier work?")
    card = cards(page).filter(has_text="In use")
    button(card, "Delete").click()
    press(page, "Delete it for good")
    before = {x.id: autosave.open(x.id).topics for x in autosave.recent()}
    enter(other, "Number of topics", 3)
    expect(other.get_by_text("This project has been deleted")).to_be_visible()
    press(other, "Open another project")
    assert {x.id: autosave.open(x.id).topics for x in autosave.recent()} == before


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can be another account"
)
def test_another_account_needs_the_key(shared_server):
    port = urlsplit(shared_server[0]).port
    ask = f"""
import http.client, os, sys, encodings.idna
os.setuid(int(sys.argv[1]))
connection = http.client.HTTPConnection("127.0.0.1", {port})
connection.request("GET", "/")
print(connection.getresponse().status)"""
    answers = [subprocess.check_output([sys.executable, "-c", ask, uid], text=True) for uid in ("0", "65534")]
    assert answers == ["200\n", "403\n"]


def test_a_dialog_closes_when_another_tab_takes_its_document_or_project_away(open_project, link_to, page):
    link_to(tv.sample("nine_titles"), "")  # another project to turn to
    open_project(tv.sample("hotline"), "topics")
    other = page.context.new_page()
    visit(other, page.url)
    press(page, "Read")
    go(other, "Map", "Which belong together?")
    press(other, "Keep only these")
    page.get_by_role("dialog").get_by_test_id("stCheckbox").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)

    press(page, "Stop or merge a word")
    go(other, "Project", "Where is earlier work?")
    button(cards(other).filter(has_text="In use"), "Delete").click()
    press(other, "Delete it for good")
    enter(page, "Word", "电梯")
    button(page.get_by_role("dialog"), "Open another project").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_pin_moves_up_after_another_tab_has_removed_one(open_project, page):
    open_project(tv.sample("hotline"), "search")
    for place in range(3):
        button(cards(page).nth(place), "Pin").click()
        settle(page)
    go(page, "Project", "What did I pin?")
    passages = page.locator(".tv-passage").all_inner_texts()
    other = page.context.new_page()
    visit(other, page.url)
    other.locator("[class*=st-key-unpin] button").first.click()
    settle(other)
    page.locator("[class*=st-key-up-] button").last.click()
    expect(page.locator(".tv-passage")).to_have_text([passages[2], passages[1]])


def test_a_stale_tab_changes_only_what_its_click_names(open_project, page):
    open_project(tv.sample("reviews"), "")
    press(page, say("tabs.corpus_tidy"))
    page.get_by_text(say("corpus.drop_duplicates"), exact=True).click()
    settle(page)
    other = page.context.new_page()
    visit(other, page.url)
    pick(other, say("corpus.dropped_labels"), "Airport")
    press(page, say("corpus.take_back"))
    changes = page.locator("[class*=st-key-card-change]")
    expect(changes).to_have_text([re.compile("Airport")])
    pick(page, say("corpus.dropped_labels"), "Harbour")
    pick(other, say("corpus.dropped_labels"), "Old Town")
    expect(other.locator("[class*=st-key-card-change]")).to_have_text(
        [re.compile("Airport, Harbour, Old Town")]
    )


def test_a_project_file_that_is_dropped_again_leads_to_the_work_on_it(open_sample, page, tmp_path):
    open_sample("nine_titles", "")
    tv.save_project(tv.Project(tv.Corpus.from_texts(["cats purr", "dogs bark"])), tmp_path / "t.textviz")
    drop(page, "t.textviz", (tmp_path / "t.textviz").read_bytes())
    go(page, "Project", "Where is earlier work?")
    enter(page, "Name of this project", "Pets in March")
    go(page, "Corpus")
    drop(page, "t.textviz", (tmp_path / "t.textviz").read_bytes())
    shows(page, "This is your earlier work")
    expect(page.locator(".tv-title")).to_contain_text("Pets in March")
    press(page, "Start afresh")
    expect(page.locator(".tv-title")).to_contain_text("t.textviz")
