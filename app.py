"""The dashboard's navigation and page setup. Run it with `textviz` or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.parts import startup
from pages.parts.gate import Gate

HERE = Path(__file__).parent
PAGES = {
    "corpus": "library_books",
    "preprocess": "content_cut",
    "search": "search",
    "map": "scatter_plot",
    "topics": "topic",
    "network": "hub",
    "classify": "label",
    "project": "folder_open",
}


def main() -> None:
    from pages.parts import frame, show
    from textviz import wording

    wording.usual_language = frame.visitor_language
    st.session_state["key_counts"] = {}
    st.set_page_config(page_title="textviz", page_icon="🔎", layout="wide")
    st.html(HERE / "data" / "text.css")
    st.html(HERE / "pages" / "parts" / "style.css")
    pages = [
        st.Page(f"pages/{name}.py", title=wording.say(f"app.{name}"), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
        if (HERE / "pages" / f"{name}.py").exists()
    ]
    page = st.navigation(pages, position="top")
    with show.problems():
        frame.header(page.title)
        page.run()
    startup.first_page_drawn.set()


app = st.App(main, lifespan=startup.lifespan, middleware=[Middleware(Gate)])
