"""Every view of every page answers a corpus of one or two documents. This needs no browser."""

import pytest
from streamlit.testing.v1 import AppTest

import textviz as tv
from pages.parts.visitors import visitors
from textviz.paths import HOME
from textviz.wording import catalogue, say

PAGES = ("corpus", "preprocess", "search", "map", "topics", "network", "classify", "project")
ROWS = ["text,label,date", "cats chase mice <b>$x$</b> =1+1,a,2024-01-15", "the of and,b,2024-02-15"]


def draw_page(path):
    import runpy

    import streamlit as st

    from pages.parts import frame

    st.session_state["key_counts"] = {}
    with frame.around("Title"):
        runpy.run_path(path)


def drawn(app):
    app.run()
    assert [x.value for x in app.exception] == []
    return app


@pytest.fixture(params=[1, 2], ids=["one document", "two documents"])
def open_page(request, tmp_path):
    (tmp_path / "few.csv").write_text("\n".join(ROWS[: request.param + 1]), "utf-8")
    workspace = visitors.add(visitors.autosave(None), tv.Project(tv.read(tmp_path / "few.csv")))

    def open_(name):
        app = AppTest.from_function(
            draw_page, args=(str(HOME / "pages" / f"{name}.py"),), default_timeout=120
        )
        app.query_params["project"] = workspace.id
        assert "few.csv" in "".join(x.proto.body for x in drawn(app).get("html"))
        return app

    yield open_
    visitors.delete(workspace.autosave, workspace.id)


@pytest.mark.parametrize("name", PAGES)
def test_every_tab(open_page, name):
    app = open_page(name)
    prefix = f"tabs.{name}_"
    views = {say(key): key.removeprefix(prefix) for key in catalogue() if key.startswith(prefix)}
    # Classify has no tabs while there is nothing to learn.
    for tabs in [x for x in app.button_group if x.key.startswith(f"{name}.view")]:
        for view in [views[title] for title in tabs.options]:
            app.button_group(tabs.key).set_value(view)
            assert drawn(app).button_group(tabs.key).value == view


def test_every_lesson(open_page):
    app = open_page("learn")
    for _ in app.selectbox[0].options[1:]:
        next(x for x in app.button if x.label == "Next").click()
        drawn(app)
    assert next(x for x in app.button if x.label == "Next").disabled
