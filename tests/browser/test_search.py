"""The Search and Map pages, on the Chinese and the English sample."""

import re
from itertools import combinations

from playwright.sync_api import expect

from benchmarks.browser import (
    MAP_POINT,
    button,
    choose,
    enter,
    lesson,
    press,
    settle,
    visit,
)
from tests.browser.parts import drop


def press_for_toast(page, name, words):
    """A toast may have passed by the time that the page has settled."""
    button(page, name).click()
    expect(page.get_by_text(words)).to_be_visible()
    settle(page)


def test_search_in_english(page, open_sample):
    open_sample("sotu", "search")
    expect(page.locator(".tv-passage mark").first).to_be_visible()
    enter(page, "Query", "zzzz ![](http://127.0.0.1/x)")
    expect(page.locator(".tv-note")).to_contain_text("zzzz")
    enter(page, "Query", "terrorists")
    expect(page.locator("mark").first).to_have_text(re.compile("terror", re.I))
    first = page.locator(".tv-passage").first.inner_text()
    press(page, "Not relevant")
    visit(page, page.url)  # the marks outlast a reload
    press(page, "Rank again: 0 relevant, 1 not")
    expect(page.locator(".tv-passage").filter(has_text=first)).to_have_count(0)
    choose(page, "Ranking", "LSI")
    choose(page, "Add near words", "From LSI")
    expect(page.get_by_test_id("stMultiSelect").first).to_contain_text("attack")
    press(page, "Filters")
    enter(page, "Must match", "(iraq")
    expect(page.get_by_role("alert")).to_contain_text("brackets")
    expect(page.locator(".tv-passage")).to_have_count(0)


def test_search_in_chinese(page, open_sample):
    open_sample("hotline", "search", "zh")
    enter(page, "查询", "電梯")
    expect(page.locator("mark").first).to_contain_text("电梯")
    doc_id = re.search(r"#(\S+)", page.locator("[class*=st-key-card] .tv-caption").first.inner_text())[1]
    press(page, "找相似")
    expect(page.get_by_role("textbox", name="文档编号")).to_have_value(doc_id)
    press(page, "这个词怎么用？")
    enter(page, "词或短语", "电梯")
    expect(page.locator(".st-key-lines b").first).to_have_text("电梯")
    press(page, "哪些文档近似重复？")
    expect(page.get_by_test_id("stSlider")).to_be_visible()
    lesson(page, "哪种检索", "zh")
    drop(page, "j.csv", f"query,doc_id\n电梯,{doc_id}\n".encode())
    expect(page.get_by_text("1 个查询的平均值")).to_be_visible()


def assert_labels_apart(page):
    boxes = [label.bounding_box() for label in page.locator(".annotation .bg").all()]
    assert len(boxes) >= 10
    for a, b in combinations(boxes, 2):
        sides = (("x", "width"), ("y", "height"))
        assert any(a[at] + a[size] <= b[at] + 1 or b[at] + b[size] <= a[at] + 1 for at, size in sides)


def test_the_map_in_english(page, open_sample):
    open_sample("sotu", "map")
    press(page, "LSI plane")
    assert_labels_apart(page)
    page.mouse.click(*page.evaluate(MAP_POINT, [-1, 0]), delay=100)
    expect(page.get_by_text(re.compile(r"times in [\d,]+ documents"))).to_be_visible()
    enter(page, "Find", "nuclear weapons treaty")
    expect(page.get_by_text("Nearest words:")).to_contain_text("arsenal")
    press(page, "Which words are alike?")
    press_for_toast(page, "Merge", "words now count as one")


def test_small_matrices_share_the_screen_with_their_slider(page, open_sample):
    open_sample("nine_titles", "learn")
    lesson(page, "factoring the matrix")
    for view, n_tables in (("U, S and V", 3), ("X and its reconstruction", 2)):
        press(page, view)
        expect(page.get_by_test_id("stDataFrame")).to_have_count(n_tables)
        for part in (page.get_by_test_id("stSlider"), *page.get_by_test_id("stDataFrame").all()):
            expect(part).to_be_in_viewport(ratio=0.99)
    first_row = page.get_by_test_id("stDataFrame").first.locator("tbody tr").first.locator("td")
    expect(first_row).to_have_text(["book", "", "", "0.52", "0.58", "", "", "", "", ""])


def lasso(page, corners=((0.03, 0.1), (0.6, 0.1), (0.5, 0.6), (0.3, 0.95), (0.03, 0.9))):
    area = page.locator(".nsewdrag").bounding_box()
    for place, (x, y) in enumerate(corners):
        page.mouse.move(area["x"] + x * area["width"], area["y"] + y * area["height"], steps=3)
        if not place:
            page.mouse.down()
    page.mouse.up()
    settle(page)
    return page.get_by_text("Documents chosen:").inner_text().split()[-1]


def test_a_lasso_makes_a_label_and_a_sub_corpus(page, open_sample):
    open_sample("hotline", "map")
    assert_labels_apart(page)
    page.mouse.move(*page.evaluate(MAP_POINT, [-1, 0]))
    for _ in range(6):
        page.mouse.wheel(0, -100)
    expect(page.locator(".tv-map-labels")).to_contain_text(", ")
    press(page, "Lasso")
    left = lasso(page)
    assert int(lasso(page, [(0.1, 0.2), (0.45, 0.2), (0.4, 0.6), (0.1, 0.7)])) < int(left)
    assert lasso(page) == left
    page.keyboard.down("Shift")
    chosen = lasso(page, [(0.65, 0.1), (0.9, 0.1), (0.9, 0.9), (0.65, 0.9)])
    page.keyboard.up("Shift")
    assert 0 < int(left) < int(chosen) < 320
    enter(page, "Name of the label", " ")
    press_for_toast(page, "Add label", "Type a name for the label first.")
    enter(page, "Name of the label", "<b>圈选</b>")
    press(page, "Add label")
    choose(page, "Colour by", "Label")
    expect(page.locator(".infolayer")).to_contain_text("<b>圈选</b>")
    expect(page.get_by_text(f"Documents chosen: {chosen}")).to_be_visible()
    press_for_toast(page, "Keep only these", f"Documents in the sub-corpus: {chosen}.")
