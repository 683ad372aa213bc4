from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from benchmarks.browser import (
    choose,
    go,
    lesson,
    press,
    settle,
)
from tests.browser.parts import downloaded

VIEWER = "document.querySelector('.tv-network').viewer"
# Where on the screen vis-network has drawn the middle of an edge, or a node, and its words.
PLACE = f"""([kind, id]) => {{
    const {{ network, canvas, data }} = {VIEWER}, edge = data.edges.at(id);
    const point = kind === "edge" ? network.body.edges[id].edgeType.getPoint(0.5) : network.getPosition(id);
    const {{ x, y }} = network.canvasToDOM(point), frame = canvas.getBoundingClientRect();
    const words = (kind === "edge" ? [edge.from, edge.to] : [id]).map((node) => data.nodes[node].box.word);
    return [frame.x + x, frame.y + y, words];
}}"""


@pytest.fixture
def arrive(open_sample, page):
    def arrive_(sample):
        open_sample(sample, "network")
        page.wait_for_selector(".tv-network[data-drawn]")

    return arrive_


def click(page, kind, number):
    x, y, words = page.evaluate(PLACE, [kind, number])
    page.mouse.click(x, y)
    settle(page)
    return words


def heading(page):
    return page.locator(".st-key-network-sentences .tv-heading")


def marked(page):
    passage = page.locator(".st-key-network-sentences .tv-passage").first
    return {word.lower() for word in passage.locator("mark").all_inner_texts()}


def test_chinese_edges_and_words_lead_to_their_sentences(page, arrive):
    arrive("hotline")
    choose(page, "Label", "供暖")
    page.wait_for_selector(".tv-network[data-drawn='供暖']")
    pair = click(page, "edge", 1)
    expect(heading(page)).to_contain_text(" – ".join(pair))
    assert marked(page) == set(pair)
    (word,) = click(page, "node", 3)
    expect(heading(page)).to_contain_text(f"{word}:")
    page.get_by_text("Focus", exact=True).click()
    page.wait_for_selector(f".tv-network[data-drawn='供暖: {word}']")
    page.get_by_text("Focus", exact=True).click()
    page.wait_for_selector(".tv-network[data-drawn='供暖']")
    settle(page)

    page.locator("[data-testid=stDataFrame] canvas").first.focus()
    for key in ("ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
        settle(page)
    expect(heading(page)).to_contain_text(" – ".join(page.evaluate(PLACE, ["edge", 2])[2]))


def test_downloads_keep_a_dragged_word_and_work_offline(page, arrive):
    arrive("hotline")
    x, y, (word,) = page.evaluate(PLACE, ["node", 0])
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 25, steps=5)
    page.mouse.up()
    settle(page)
    assert page.evaluate(PLACE, ["node", 0])[0] > x + 20
    dragged = page.evaluate(f"{VIEWER}.network.getPosition(0).x")
    offline = downloaded(page, "HTML")
    press(page, "Save")
    labels = {text.text: text for text in ElementTree.parse(downloaded(page, "SVG")).iterfind(".//{*}text")}
    assert float(labels[word].get("x")) == pytest.approx(dragged, abs=1)

    page.context.set_offline(True)
    page.goto(offline.as_uri())
    page.wait_for_selector(".tv-network[data-drawn]")
    page.mouse.move(*page.evaluate(PLACE, ["node", 0])[:2])
    expect(page.locator(".tv-tip")).to_contain_text(word)


def test_the_other_views(page, arrive):
    arrive("hotline")
    lesson(page, "words, pairs and PMI")
    expect(page.locator(".tv-network[data-drawn]")).to_have_count(3)
    go(page, "Network", "How do two differ?")
    expect(page.locator(".tv-network footer")).to_contain_text("Middle: of both")
    press(page, "What links it all?")
    page.wait_for_selector(".tv-network[data-drawn='Co-word network of the text']")
    assert marked(page) == set(page.evaluate(PLACE, ["edge", 0])[2])
    lesson(page, "size of the window")
    expect(page.locator(".js-plotly-plot")).to_contain_text("Top words in the top pairs")


def test_an_english_edge_leads_to_its_sentences_and_topics_get_networks(page, arrive):
    arrive("sotu")
    pair = click(page, "edge", 1)
    expect(heading(page)).to_contain_text(" – ".join(pair))
    assert pair == ["american", "people"] and {"american", "people"} <= marked(page)
    press(page, "By topic")
    page.wait_for_selector(".tv-network[data-drawn^='1. ']")
