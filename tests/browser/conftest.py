import os
from urllib.parse import urlsplit

import pytest

from benchmarks.browser import CHROMIUM, chromium, new_page


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH, and CHROMIUM is not set")
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A new visitor. The test fails if the page asks anything of another host."""
    page, asked = new_page(browser), []
    page.on("request", lambda request: asked.append(urlsplit(request.url)))
    yield page
    page.context.close()
    assert {url.hostname for url in asked if url.scheme.startswith("http")} <= {"127.0.0.1"}
