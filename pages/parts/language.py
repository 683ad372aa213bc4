"""The language that a visitor reads: their choice, or else their browser's."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from textviz.wording import LANGUAGES


def visitor_language() -> str:
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    from_browser = "zh" if (st.context.locale or "").startswith("zh") else "en"
    chosen = st.session_state.get("language") or st.query_params.get("lang")
    return chosen if chosen in LANGUAGES else from_browser
