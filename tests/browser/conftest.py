"""A server takes ten seconds to warm up, so the tests share one, each with a project of its own."""

import os
import shutil
from functools import cache
from secrets import token_hex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import CHROMIUM, chromium, new_page, serving, visit
from tests.encoder import tiny
from textviz.project.autosave import Autosave

expect.set_options(timeout=30_000)
# The headless shell has no windows of its own to draw, and so opens a page with half the work.
PROGRAM = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or CHROMIUM


@pytest.fixture(scope="session")
def browser(needs):
    needs(PROGRAM, "chromium on the PATH, or its path in CHROMIUM")
    with chromium(PROGRAM) as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page asks anything of another host."""
    page, asked = new_page(browser), []
    page.context.on("request", lambda request: asked.append(urlsplit(request.url)))
    yield page
    page.context.close()
    assert {url.hostname for url in asked if url.scheme.startswith("http")} <= {"127.0.0.1"}


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    """The shared server's address, and its saved projects."""
    home = tmp_path_factory.mktemp("shared_server")
    with serving(home=home) as running:
        yield running.url, Autosave(home / "projects")


@pytest.fixture(scope="session")
def link_to(shared_server):
    """Puts a new project on a corpus among the saved ones, and gives the link to one of its pages."""

    def link(corpus, address):
        (url, autosave), project_id = shared_server, token_hex(6)
        claim = autosave.claim(project_id)
        autosave.save(project_id, tv.Project(corpus))
        claim.release()
        return f"{url}/{address}?project={project_id}"

    return link


@pytest.fixture
def open_project(link_to, page):
    """Shows a page of a new project on a corpus, and returns an equal project to compare with."""

    def open_(corpus, address, language="en"):
        visit(page, f"{link_to(corpus, address)}&lang={language}")
        return tv.Project(corpus)

    return open_


@cache
def _sample_project(name):
    return tv.Project(tv.sample(name))


@pytest.fixture
def open_sample(open_project):
    """As `open_project`, on a sample. What the tests compare with is worked out only once."""

    def open_(name, address, language="en"):
        open_project(_sample_project(name).loaded, address, language)
        return _sample_project(name)

    return open_


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """A hub of sentence models on loopback, for the servers that a file starts by itself."""
    folder = tmp_path_factory.mktemp("hub")
    with tiny.serving(tiny.write_model(folder / "tiny")) as served, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_ENDPOINT", served.url)
        patch.setenv("HF_HUB_CACHE", str(folder / "downloads"))
        patch.delenv("HF_HUB_OFFLINE", raising=False)
        yield served
