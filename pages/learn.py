"""Learn: how the methods work and how they compare, on the user's own corpus, in the order of a lesson.

Its controls only try settings out: the project stays as it is.
"""

from pages.parts import controls, show, state
from pages.views.lessons import LESSONS
from textviz.wording import say

ORDER = list(LESSONS)


def _title(name: str) -> str:
    return f"{ORDER.index(name) + 1}. {say(f'lessons.{name}')}"


state.begin_trial()
with show.row(wrap=False, key="lesson-steps"):
    name = controls.select("lessons.step", ORDER, names=_title, label_visibility="collapsed", width=330)
    place = ORDER.index(name)
    for word, icon, goal in (("previous", "arrow_back", place - 1), ("next", "arrow_forward", place + 1)):
        turn = state.set_option, "lessons.step", ORDER[goal % len(ORDER)]
        controls.button(f"lessons.{word}", *turn, icon=icon, disabled=goal not in range(len(ORDER)))
    show.text(say(f"lessons.{name}_point"))
with show.problems():
    LESSONS[name].draw()
show.text(say("lessons.on_trial"), "caption")
show.how(*LESSONS[name].how)
