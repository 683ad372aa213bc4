"""What goes with the topics: the groups of a category, the drivers of a number, or several columns."""

from dataclasses import replace

from pages.parts import controls, jobs, show, state
from pages.views.topics import exhibit
from textviz.analysis.topics import covariates
from textviz.errors import TextvizError
from textviz.exhibits.effects import term_wording
from textviz.exhibits.exhibit import Exhibit
from textviz.exhibits.measures import MEASURES
from textviz.exhibits.people import People
from textviz.models.topic_model import TopicModel
from textviz.wording import say

MOST_OFFERED = 1000  # groups


def draw(model: TopicModel, bar: show.Container) -> None:
    corpus, chosen = model.terms.corpus, jobs.result("chosen_columns")
    if not (offered := list(dict.fromkeys([*covariates.offered(corpus), *chosen]))):
        raise TextvizError("topics.needs_groups")
    with bar:
        controls.several(
            "topics.by",
            offered,
            names=lambda name: name if name in corpus.columns else say(f"columns.{name}"),
            field="tables.columns",
            placeholder=say("topics.by_usual"),
            width="stretch",
        )
    if jobs.result("effects") is not None:
        return exhibit.draw(_effects(bar))
    is_category = bool(chosen) and jobs.run(covariates.kind, corpus, chosen[0]) != "number"
    has_drivers = not is_category and jobs.result("drivers") is not None
    with bar:
        pictures = ("people",) * People.is_offered(state.project()) + ("drivers",) * has_drivers
        picture = controls.select("topics.picture", (*pictures, "heat", "contrast"), width=130)
    if picture in pictures:
        return exhibit.draw(exhibit.made(picture))
    groups = exhibit.made("groups")
    with bar:
        if picture == "heat":
            shown = replace(
                groups, measure=controls.segmented("topics.measure", MEASURES, label_visibility="collapsed")
            )
        else:
            names = groups.table["group"].unique()[:MOST_OFFERED].tolist()
            first = controls.select("topics.first", names, names=str, width=200)
            others = {name: name or say("topics.all_others") for name in ["", *names] if name != first}
            second = controls.select("topics.second", others, names=others.__getitem__, width=200)
    exhibit.draw(shown if picture == "heat" else exhibit.made("contrast", first=first, second=second))


def _effects(bar: show.Container) -> Exhibit:
    effects = exhibit.made("effects")
    names = {"": say("topics.each_column")} | term_wording(effects.table)
    with bar:
        term = (
            controls.select("topics.term", names, names=names.__getitem__, width=280)
            if len(names) > 2
            else ""
        )
    return replace(effects, terms=(term,) if term else ())
