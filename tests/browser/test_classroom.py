"""A class, served as teachers serve one."""

import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    enter,
    free_port,
    go,
    new_page,
    press,
    serving,
    settle,
    visit,
    wait_for_port,
)
from tests.browser.parts import drop, topic_list
from textviz.paths import HOME

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@pytest.fixture(scope="module")
def lesson(browser, hub, tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.textviz"
    tv.save_project(tv.Project(tv.sample("hotline"), topics=tv.TopicSettings(n_topics=3)), path)
    with serving(path, "--key", "open-sesame") as server:
        yield server


@contextmanager
def proxy_to(url, folder):
    """nginx on loopback, set up as the manual says."""
    manual = (HOME / "docs" / "classroom.md").read_text("utf-8")
    location = manual.split("```nginx")[1].split("```")[0].replace("http://127.0.0.1:8501", url)
    port = free_port()
    scratch = "".join(
        f"{x}_temp_path {folder};" for x in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_behind_a_proxy_a_class_needs_the_key_and_each_visitor_works_alone(
    lesson, browser, page, tmp_path, needs
):
    needs(NGINX, "nginx")
    with proxy_to(lesson.url, tmp_path) as url:
        assert page.goto(url).status == 403
        other = new_page(browser)
        for visitor in (page, other):
            visit(visitor, f"{url}/?key=open-sesame")
            go(visitor, "Topics")
        enter(page, "Number of topics", 5)
        go(page, "Corpus")
        drop(page, "diary.txt", b"secret plans\nmore secret plans\n" + b" " * 2_000_000)
        expect(page.locator(".tv-title")).to_contain_text("diary")
        visit(other, f"{url}/project?{urlsplit(page.url).query}")
        press(other, "Where is earlier work?")
        expect(other.locator("body")).not_to_contain_text("diary")
        go(other, "Topics")
        expect(topic_list(other)).to_have_count(3)
        other.context.close()


def test_one_browser_attends_two_classes_on_one_computer(lesson, page):
    with serving("--key", "another-key") as second:
        visit(page, f"{lesson.url}/?key=open-sesame")
        go(page, "Topics")
        enter(page, "Number of topics", 4)
        assert page.goto(second.url).status == 403
        visit(page, f"{second.url}/?key=another-key")
        expect(page.locator(".tv-title")).to_contain_text("Hotel reviews")
        visit(page, f"{lesson.url}/topics")
        expect(topic_list(page)).to_have_count(4)


def test_a_visitor_can_only_bring_vectors(lesson, hub, page, tmp_path):
    np.save(tmp_path / "own.npy", np.eye(3)[np.arange(320) % 3])
    visit(page, f"{lesson.url}/?key=open-sesame")
    go(page, "Topics")
    press(page, "Sentence model")
    page.get_by_text("A mirror, another model, or your own vectors").click()
    choices = page.get_by_test_id("stPopoverBody")
    expect(choices).to_contain_text("Visitors cannot download")
    expect(choices.get_by_role("textbox")).to_have_count(0)
    expect(choices.get_by_role("button", name="Download")).to_have_count(0)
    choices.locator("input[type=file]").set_input_files(tmp_path / "own.npy")
    expect(choices).to_be_hidden()
    settle(page)
    press(page, "Sentence model")
    expect(choices).to_contain_text("In use: your own vectors")
    assert not hub.requests
