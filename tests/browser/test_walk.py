"""The whole dashboard, as a stranger meets it."""

import pytest
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    button,
    go,
    new_page,
    press,
    settle,
    visit,
)
from tests.browser.parts import downloaded, drop, topic_list

HOSTILE = "<img src=http://127.0.0.2/a onerror=alert(1)> ![](http://127.0.0.2/b) $x$ </script> =1+1"


def made(page, make, ending):
    press(page, make)
    return downloaded(page, page.get_by_role("button", name=f"Download {ending}"))


def views(page):
    return page.locator("[class*=st-key-views]")


@pytest.mark.parametrize(
    ("sample", "size", "word"),
    [("State of the Union", "2,635", "tax"), ("City hotline (中文)", "320", "物业")],
)
def test_every_page_shows_a_result_on_arrival(open_sample, page, sample, size, word):
    open_sample("nine_titles", "")
    press(page, sample)
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text(size)
    go(page, "Preprocess")
    expect(main).to_contain_text(word)
    go(page, "Search")
    page.get_by_role("textbox").first.fill(word)
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_contain_text(word, ignore_case=True)
    go(page, "Map")
    expect(page.locator(".js-plotly-plot .annotation-text").first).to_be_visible()
    go(page, "Topics")
    expect(topic_list(page)).to_have_count(10)
    topic_list(page).filter(has_text=word).first.click()
    settle(page)
    button(page, "Read").click()
    expect(page.get_by_role("dialog").locator("mark").first).to_be_visible()
    page.keyboard.press("Escape")
    go(page, "Network")
    expect(page.locator("mark").first).to_be_visible()
    go(page, "Classify")
    expect(main).to_contain_text("F1")


def test_every_view_takes_a_tiny_hostile_corpus(open_sample, page):
    alerts = []
    page.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.dismiss()))
    texts = [
        f"cats chase mice {HOSTILE}",
        "the of and",
        "猫咪 追逐 老鼠",
        "cats chase birds",
        "dogs chase cats",
    ]
    rows = [f"{text},{HOSTILE}{i % 2},2024-0{i + 1}-15" for i, text in enumerate(texts)]
    open_sample("nine_titles", "")
    drop(page, "<img src=x onerror=alert(2)>.csv", "\n".join(["text,label,date", *rows]).encode())
    expect(page.locator(".tv-title")).to_contain_text("<img src=x")
    for name in ("Corpus", "Preprocess", "Search", "Map", "Topics", "Network", "Classify", "Project"):
        go(page, name)
        for view in views(page).locator("button").all_inner_texts()[1:]:
            button(views(page), view).click()
            settle(page)
            expect(page.locator("img[src*='127.0.0.2'], img[onerror]")).to_have_count(0)
    go(page, "Learn")
    while button(page, "Next").is_enabled():
        press(page, "Next")
        expect(page.locator("img[src*='127.0.0.2'], img[onerror]")).to_have_count(0)
    assert not alerts


def test_a_bad_upload_leaves_the_corpus(open_sample, page):
    open_sample("sotu", "")
    for name, content in (
        ("empty.txt", b""),
        ("x.bin", bytes(range(256)) * 9),
        ("cut.textviz", b"PK\x03\x04"),
    ):
        drop(page, name, content)
        expect(page.locator(".tv-problem")).to_be_visible()
        expect(page.locator(".tv-title")).to_contain_text("State of the Union")


def test_the_interface_follows_the_browsers_language(link_to, browser):
    page = new_page(browser, locale="zh-CN")
    visit(page, link_to(tv.sample("nine_titles"), "topics"))
    expect(page.locator(".tv-title")).to_contain_text("主题")
    press(page, "English")
    page.reload()
    expect(page.locator(".tv-title")).to_contain_text("Topics")
    page.context.close()


def test_the_report_keeps_hostile_text_as_text(open_sample, page, tmp_path):
    rows = [f"cats chase mice {HOSTILE} number{i},{HOSTILE}{i % 2},2024-0{i + 1}-15" for i in range(4)]
    open_sample("nine_titles", "")
    drop(page, "pets.csv", "\n".join(["text,label,date", *rows, "dogs bark at cats,b,2025-01-15"]).encode())
    press(page, "Pin")
    go(page, "Project")
    press(page, "What did I pin?")
    page.get_by_role("textbox", name="Note").fill(HOSTILE)
    page.keyboard.press("Enter")
    settle(page)
    press(page, "What do I hand over?")
    project = tv.open_project(made(page, "Make the project file", ".textviz"))
    named = project.change(edits=(tv.TopicEdit.of(project.model, "rename", 0, HOSTILE),))
    press(page, "Web page")
    assert project.pins[0].title in made(page, "Make the report", ".html").read_text(encoding="utf-8")
    (tmp_path / "report.html").write_text(tv.report(named), encoding="utf-8")
    events = []
    for kind in ("request", "dialog", "pageerror"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text(HOSTILE, exact=True).first).to_be_visible()
    expect(page.locator("#topic-1 h3")).to_have_text(f"1. {HOSTILE}")
    expect(page.locator(".js-plotly-plot")).to_have_count(page.locator(".figure").count())
    expect(page.locator("img")).to_have_count(0)
    assert events == [page.url]
