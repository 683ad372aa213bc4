"""Times each page, view and main control in Chromium, from the click to the drawn result."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Locator, Page

from benchmarks.browser import IDLE, MAP_POINT, button, chromium, new_page, press, serving, settle
from benchmarks.measure import Timing, measuring
from textviz.wording import say

PAGES = ("Topics", "Corpus", "Preprocess", "Search", "Map", "Network", "Classify", "Project", "Learn")
_BUSY = "[data-testid=stProgress], [data-testid=stFileChip]"
# The browser's own clock runs from the last click or key to the frame after the page is idle again.
_STOPWATCH = f"""() => {{
  let start = performance.now(), progress = null, ran = false;
  for (const kind of ["pointerup", "keydown", "change"])
    addEventListener(kind, () => {{ if (!ran) start = performance.now(); }}, true);
  const app = document.querySelector("[data-testid=stApp]");
  const observer = new MutationObserver(() => {{ ran = true; }});
  observer.observe(app, {{ attributeFilter: ["data-test-script-state"] }});
  window.timed = new Promise(done => {{
    const look = () => {{
      if (document.querySelector("[class*=st-key-working]")) progress ??= performance.now() - start;
      if (ran && ({IDLE})())
        requestAnimationFrame(() => done([performance.now() - start, progress]));
      else if (!ran && performance.now() - start > 5000) done([NaN, null]);  // the click changed nothing
      else setTimeout(look, 15);
    }};
    look();
  }});
}}"""


class Step(NamedTuple):
    """What is timed. Whatever leads up to it is done before the step is yielded."""

    name: str
    act: Callable[[], None]
    downloads: bool = False  # it ends when a file has arrived


def _type(box: Locator, text: object) -> Callable[[], None]:
    def enter() -> None:
        box.fill(str(text))
        box.press("Enter")

    return enter


def _press(page: Page, key: str, *, downloads: bool = False) -> Step:
    return Step(say(key), button(page, say(key)).click, downloads)


def _options(page: Page, key: str) -> Locator:
    """Opens the first select box with this label."""
    page.get_by_role("combobox", name=say(key)).first.click()
    page.get_by_role("option").first.wait_for()
    return page.get_by_role("option")


def _choose(page: Page, key: str, choice: str) -> Step:
    name = say(f"{key}_{choice}")
    return Step(name, _options(page, key).filter(has_text=name).first.click)


def _tab(page: Page, name: str) -> Step:
    return _press(page, f"tabs.{name}")


def _offered(page: Page, *names: str) -> Iterator[Step]:
    """Those of these tabs that the corpus and its method have."""
    return (_tab(page, name) for name in names if button(page, say(f"tabs.{name}")).count())


def _other_tabs(page: Page) -> Iterator[Step]:
    tabs = page.locator("[class*=st-key-views]")
    for name in tabs.locator("button").all_inner_texts()[1:]:
        yield Step(name, button(tabs, name).click)


def _save_figure(page: Page) -> Iterator[Step]:
    yield _press(page, "figures.save")
    for form in ("png", "svg", "data"):
        yield _press(page, f"figures.{form}", downloads=True)
    page.keyboard.press("Escape")


def _overview(page: Page, n_topics: int) -> Iterator[Step]:
    for n in (n_topics + 1, n_topics + 2):
        yield Step(f"{n} topics", _type(page.get_by_role("spinbutton", name="Number of topics").first, n))
    yield Step("another topic", page.locator(".rows button").nth(2).click)
    yield Step("read a document", button(page, "Read").click)
    page.keyboard.press("Escape")
    is_menu = button(page, say("annotate.topics")).get_attribute("aria-haspopup")  # for a large table
    yield _press(page, "annotate.topics", downloads=not is_menu)
    page.keyboard.press("Escape")
    yield _press(page, "topics.aspect_words")
    yield _press(page, "topics.aspect_chart")
    yield from _save_figure(page)
    press(page, say("topics.edit"))
    yield _press(page, "topics.split")
    page.keyboard.press("Escape")
    yield _press(page, "app.undo")


def _counts(page: Page) -> Iterator[Step]:
    yield _tab(page, "topics_documents")
    yield Step("mark a document", page.locator(".ticks").get_by_text(say("agreement.next")).click)
    yield _press(page, "tabs.answer_correct")
    for place, name in enumerate(("move a document", "move another")):
        yield Step(name, _options(page, "topics.move_to").nth(place).click)
    yield _press(page, "tabs.answer_table")


def _changes(page: Page) -> Iterator[Step]:
    yield _tab(page, "topics_changes")
    yield from _offered(page, "answer_news", "answer_evolution")


def _groups(page: Page) -> Iterator[Step]:
    """The tab opens on the drivers of a rating, or else on the labels. Two columns give effects."""
    yield _tab(page, "topics_groups")
    if not page.get_by_test_id("stMultiSelect").count():
        return
    for name in ("one column", "effects of two columns"):
        options = _options(page, "topics.by")
        if not (left := options.and_(page.locator("[aria-selected=false]"))).count():
            break
        yield Step(f"{name} ({left.first.inner_text()})", left.first.click)
        page.keyboard.press("Escape")
    page.keyboard.press("Escape")


def _topics(page: Page, n_topics: int) -> Iterator[Step]:
    yield from _overview(page, n_topics)
    yield from _offered(page, "topics_tone")
    yield from _counts(page)
    yield from _changes(page)
    yield from _groups(page)
    yield _tab(page, "topics_documents")
    yield from _offered(page, "answer_sweep", "answer_quality")


def _search(page: Page, query: str) -> Iterator[Step]:
    yield Step("a query", _type(page.get_by_role("textbox").first, query))
    yield from _other_tabs(page)


def _map(page: Page, word: str) -> Iterator[Step]:
    for place in (40, 80):
        spot = page.evaluate(MAP_POINT, [-1, place])
        page.mouse.move(*spot)
        settle(page)  # plotly selects the point that is hovered
        yield Step("click a point", partial(page.mouse.click, *spot, delay=50))
    yield from _save_figure(page)
    layouts = page.get_by_role("radiogroup", name="Layout")
    yield Step("the other layout", layouts.locator("[aria-checked=false]").click)
    yield Step("find a word", _type(page.get_by_role("textbox").first, word))
    yield from _other_tabs(page)


def _network(page: Page) -> Iterator[Step]:
    for place in (1, 2):
        page.get_by_test_id("stSelectbox").first.locator("input").click()
        options = page.get_by_role("option")
        options.first.wait_for()
        yield Step("another label", options.nth(place % options.count()).click)
    yield from _other_tabs(page)  # the last is the co-word network
    yield _choose(page, "network.measure", "strength")
    yield Step("the co-word matrix", page.get_by_text(say("network.full_tables")).click)


def _project(page: Page) -> Iterator[Step]:
    for preset in ("findings", "paper"):
        press(page, say(f"project.preset_{preset}"))
        for form in ("docx", "pptx", "html"):
            press(page, say(f"project.form_{form}"))
            yield Step(f"the report ({preset}, {form})", button(page, say("project.make_report")).click)
    yield _press(page, "project.make_workbook")
    yield _press(page, "project.make_file")
    yield from _other_tabs(page)


def _learn(page: Page) -> Iterator[Step]:
    while button(page, say("lessons.next")).is_enabled():
        chosen = int(page.get_by_role("combobox", name=say("lessons.step")).input_value().partition(".")[0])
        following = _options(page, "lessons.step").filter(has_text=re.compile(rf"^{chosen + 1}\. "))
        yield Step(following.inner_text(), following.click)


def _steps(page: Page, name: str, n_topics: int, query: str) -> Iterator[Step]:
    """What is done on the page `name`, once it is open."""
    own = {
        "Topics": _topics(page, n_topics),
        "Search": _search(page, query),
        "Map": _map(page, query.split()[0]),
        "Network": _network(page),
        "Project": _project(page),
        "Learn": _learn(page),
    }
    return own.get(name, _other_tabs(page))


def _timed(page: Page, pid: int, feature: str, step: Step) -> Timing:
    with measuring(feature, pid) as timing:
        if step.downloads:
            with page.expect_download() as download:
                step.act()
            timing.remark = f"{download.value.path().stat().st_size / 1e6:.2f} MB"
        else:
            page.evaluate(_STOPWATCH)
            step.act()
            milliseconds, progress = page.evaluate("window.timed")
            timing.seconds = milliseconds / 1000
            timing.remark = f"progress at {progress / 1000:.1f} s" if progress else ""
    settle(page)
    if problems := page.locator(".tv-problem").all_inner_texts():  # quick, but no answer
        timing.remark = f"refused: {problems[0][:60]}"
    return timing


def timings(path: Path, n_topics: int, query: str, only: str = "", pause: float = 0) -> Iterator[Timing]:
    """`pause` is the seconds that the visitor spends on the Corpus page after the upload."""
    with chromium() as browser:
        page = new_page(browser)
        page.set_default_timeout(180_000)
        start = time.perf_counter()
        with serving(*[path] * path.is_dir()) as server:
            page.goto(server.url)
            page.wait_for_selector(".tv-title")
            yield Timing("first paint", time.perf_counter() - start)
            settle(page)
            if path.is_file():
                page.wait_for_timeout(3000)  # as long as it takes to pick a file
                with measuring("upload", server.process.pid) as timing:
                    start = time.perf_counter()
                    page.locator("input[type=file]").first.set_input_files(path)
                    title = page.locator(".tv-title", has_text=path.stem)
                    title.or_(page.locator(_BUSY)).first.wait_for()
                    timing.remark = f"progress at {time.perf_counter() - start:.1f} s"
                    title.wait_for()
                    page.wait_for_function(IDLE)
                yield timing
                page.wait_for_timeout(1000 * pause)
            for name in only.split(",") if only else PAGES:
                pid, link = server.process.pid, page.get_by_role("link", name=name).first
                yield _timed(page, pid, name, Step(name, link.click))
                for step in _steps(page, name, n_topics, query):
                    yield _timed(page, pid, f"{name}: {step.name}", step)
