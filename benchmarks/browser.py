"""Starts the dashboard on loopback and drives it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from textviz.wording import say, speaking

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.tv-title, .tv-problem, .stAlert, [data-testid=stException]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], .rows:empty')
    && !document.querySelector('[data-testid=stPlotlyChart]:not(:has(svg))')"""
_WATCH = Path(__file__).with_name("calm.js").read_text(encoding="utf-8") + f"window.isIdle = {IDLE};"
# Where a point of the map is on the screen.
MAP_POINT = """([trace, point]) => {
    const plot = document.querySelector('.js-plotly-plot'), box = plot.getBoundingClientRect();
    const {xaxis, yaxis} = plot._fullLayout, data = plot._fullData.at(trace), i = point % data.x.length;
    return [box.left + xaxis._offset + xaxis.l2p(data.x[i]), box.top + yaxis._offset + yaxis.l2p(data.y[i])];
}"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen[str]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port: int, process: subprocess.Popen[Any]) -> None:
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)


@contextmanager
def serving(*arguments: object, home: object = None, port: int = 0) -> Iterator[Server]:
    """Runs `textviz ARGUMENTS`, with its saved projects in `home` or in a folder that is thrown away."""
    port = port or free_port()
    command = [sys.executable, "-m", "textviz", *map(str, arguments), "--port", str(port), "--no-browser"]
    with tempfile.TemporaryDirectory() as scratch:
        process = subprocess.Popen(
            command, env=os.environ | {"TEXTVIZ_HOME": str(home or scratch)}, text=True
        )
        try:
            wait_for_port(port, process)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium(program: str | None = CHROMIUM) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


def new_page(browser: Browser, **options: Any) -> Page:
    """A visitor at a projector's size. Options, such as locale or color_scheme, go to Playwright."""
    context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options})
    context.add_init_script(_WATCH)
    context.set_default_timeout(120_000)  # a first run compiles the kernels
    return context.new_page()


def settle(page: Page) -> None:
    """Waits until the page has answered the last click, key or upload, and fails if it shows a traceback."""
    page.wait_for_function("calm()")
    if errors := page.get_by_test_id("stException").all_inner_texts():
        raise AssertionError(errors[0])


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    """Picks `option` in the select box that has `label`."""
    page.get_by_test_id("stSelectbox").filter(has=page.get_by_text(label, exact=True)).locator(
        "input"
    ).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def button(within: Page | Locator, name: str) -> Locator:
    """The first button, tab or segment that reads `name`."""
    page = within if isinstance(within, Page) else within.page
    return within.locator("button:visible").filter(has=page.get_by_text(name, exact=True)).first


def press(page: Page, name: str) -> None:
    button(page, name).click()
    settle(page)


def enter(page: Page, label: str, value: object) -> None:
    """Types `value` into the box that has `label`, and confirms it."""
    box = page.get_by_label(label, exact=True).and_(page.locator("input:visible, textarea:visible")).first
    box.fill(str(value))
    box.press("Control+Enter" if box.evaluate("x => x.tagName") == "TEXTAREA" else "Enter")
    settle(page)


def click_on(page: Page, mark: Locator) -> None:
    """Plotly listens on a layer above its marks, so the mouse must really go there."""
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    settle(page)
    page.mouse.down()
    page.mouse.up()
    settle(page)


def go(page: Page, name: str, view: str = "") -> None:
    """Opens the page that the navigation calls `name`, and then one of its views."""
    link = page.get_by_role("link", name=name).first
    if link.get_attribute("aria-current") != "page":
        link.click()
        page.locator(".tv-title", has_text=name).wait_for()
        settle(page)
    if view:
        button(page.locator("[class*=st-key-views]"), view).click()
        settle(page)


def lesson(page: Page, title: str, language: str = "en") -> None:
    """Opens the step of the Learn page that has `title` in its name."""
    with speaking(language):
        go(page, say("app.learn"))
        page.get_by_role("combobox", name=say("lessons.step")).click()
    page.keyboard.type(title)
    page.get_by_role("option", name=title).first.click()
    settle(page)
