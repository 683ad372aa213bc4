"""Learn: how the methods work and how they compare, on the user's own corpus, in the order of a lesson.

Its controls only try settings out: the project stays as it is.
"""

import streamlit as st

from pages.parts import controls, show, state
from pages.views.lessons import LESSONS
from textviz.wording import say

ORDER = list(LESSONS)


def _title(name: str) -> str:
    return f"{ORDER.index(name) + 1}. {say(f'lessons.{name}')}"


def _turn(word: str, place: int, icon: str) -> None:
    there = 0 <= place < len(ORDER)
    goal = ("lessons.step", ORDER[place]) if there else ()
    st.button(say(word), icon=icon, disabled=not there, on_click=state.set_option, args=goal)


state.begin_trial()
with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="lesson-steps"):
    name = controls.select("lessons.step", ORDER, names=_title, label_visibility="collapsed", width=330)
    _turn("lessons.previous", ORDER.index(name) - 1, ":material/arrow_back:")
    _turn("lessons.next", ORDER.index(name) + 1, ":material/arrow_forward:")
    show.text(say(f"lessons.{name}_point"))
with show.problems():
    LESSONS[name].draw()
show.text(say("lessons.on_trial"), "caption")
show.how(*LESSONS[name].how)
