"""Topics over time, or along a book or a talk."""

from dataclasses import replace

from pages.parts import controls, jobs, show, state
from pages.views.topics import exhibit
from textviz.analysis.topics.trends import PERIODS
from textviz.exhibits.course import Course
from textviz.exhibits.measures import MEASURES
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def draw(model: TopicModel, bar: show.Container) -> None:
    is_course = Course.is_offered(state.project())
    trends = exhibit.made("course" if is_course else "trends")
    with bar:
        if not is_course:
            controls.select("topics.period", PERIODS, trends.period, field="tables.period", width=110)
            controls.number("topics.every", field="tables.every", width=130)
        measure = controls.segmented("topics.measure", MEASURES, label_visibility="collapsed")
        usual = say("topics.changing")
        lines = controls.topics("topics.lines", jobs.result("counted"), placeholder=usual, width="stretch")
    exhibit.draw(replace(trends, lines=tuple(lines), measure=measure))
