"""A computer that has no sentence model yet, and no browser to draw figures with."""

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    button,
    go,
    press,
    serving,
    settle,
    visit,
)
from tests.browser.parts import downloaded
from tests.encoder import tiny

DOWNLOAD = "Download all-MiniLM-L6-v2 (91 MB) and use it"


@pytest.fixture(scope="module")
def server(browser, hub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    corpus = tv.Corpus.from_texts(*tiny.documents())
    tv.save_project(tv.Project(corpus, topics={"n_topics": 3}), folder / "p.textviz")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BROWSER_PATH", str(folder / "missing"))
        with serving(folder / "p.textviz") as running:
            yield running


def test_a_download_waits_for_the_click_and_can_be_cancelled(hub, server, page):
    visit(page, f"{server.url}/topics")
    press(page, "Sentence model")
    assert not hub.requests
    hub.flowing.clear()
    button(page, DOWNLOAD).click()
    assert hub.reached.wait(30)
    page.reload()
    expect(page.get_by_text("Getting the sentence model")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("The project is as it was")).to_be_visible()
    hub.flowing.set()
    press(page, "Sentence model")
    press(page, DOWNLOAD)
    expect(page.get_by_text("its files are not the published ones")).to_be_visible()
    press(page, "Sentence model")
    page.get_by_text("A mirror, another model").click()
    page.get_by_role("textbox", name="A model's folder").fill("some/model")
    page.keyboard.press("Enter")
    settle(page)
    go(page, "Search")
    page.get_by_role("textbox", name="Query").fill(tiny.UNSEEN)
    page.keyboard.press("Enter")
    settle(page)
    expect(page.get_by_text("With a word of the query: 0.")).to_be_visible()


def test_without_a_browser_to_draw_with_the_camera_is_offered(server, page):
    visit(page, server.url)
    camera = page.locator(".modebar-btn[data-title*=Download]")
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    expect(camera).to_have_count(0)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Chrome, Chromium or Microsoft Edge")
    assert len(pd.read_csv(downloaded(page, "Data (CSV)")))
    page.keyboard.press("Escape")
    page.locator(".js-plotly-plot").first.hover()
    assert Image.open(downloaded(page, camera.first)).width > 1000
