"""One HTML file that shows a project's findings, works offline and prints."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from textviz import progress
from textviz.analysis.overview import overview
from textviz.analysis.passages import Passage, best_passage, citation
from textviz.analysis.topics.tables import leading_documents, marked_words, topic_table
from textviz.analysis.topics.trends import movers
from textviz.errors import TextvizError
from textviz.paths import DATA
from textviz.plots import overview as charts
from textviz.plots.highlight import highlighted
from textviz.plots.maps.figure import topic_map
from textviz.plots.network.picture import draw
from textviz.plots.network.svg import to_svg
from textviz.plots.theme import FONT, PLOTLY_CONFIG, colour
from textviz.plots.topics.variation import group_heat, trend_lines
from textviz.store import views
from textviz.store.methods import methods, settings_table
from textviz.store.pins import opened
from textviz.store.project import Project
from textviz.store.sheets import worded
from textviz.wording import say, spoken

PASSAGES, NETWORKS, GROUPS, PINNED_ROWS = 3, 12, 20, 25


def _examples(project: Project) -> dict[int, list[tuple[str, Passage]]]:
    model = project.model

    def passages(topic: int) -> Iterator[tuple[str, Passage]]:
        words = marked_words(model, topic, views.relevance(project))
        for row in leading_documents(model, topic, PASSAGES)["doc"]:
            yield citation(model.terms.corpus, row), best_passage(model.terms, row, words, topic)

    return {topic: list(passages(topic)) for topic in model.shown}


def quoted(project: Project, quotes: bool = True) -> str:
    """Says how much source text the report will hold."""
    if not quotes:
        return say("project.unquoted")
    pinned = [opened(pin) for pin in project.pins if pin.quotes]
    passages = [passage for found in _examples(project).values() for _, passage in found]
    passages += [x for x in pinned if isinstance(x, Passage)]
    amount = say("project.quoted", passages=len(passages), characters=sum(len(x.text) for x in passages))
    others = sum(not isinstance(x, Passage) for x in pinned)
    return f"{amount} {say('project.quoting_pins', pins=others)}" if others else amount


def _markup(content: Passage | go.Figure | pd.DataFrame | str) -> Markup:
    """A string is SVG of our own drawing."""
    if isinstance(content, Passage):
        return Markup(f'<blockquote class="tv-passage">{highlighted(content)}</blockquote>')
    if isinstance(content, go.Figure):
        return Markup('<div class="figure" data-figure="{}"></div>').format(content.to_json())
    if isinstance(content, pd.DataFrame):
        table = content.head(PINNED_ROWS).to_html(
            index=False, border=0, na_rep="", float_format="{:.3g}".format
        )
        cut = say("report.first_rows", shown=PINNED_ROWS, rows=len(content)) * (len(content) > PINNED_ROWS)
        return Markup(f'{table}<p class="tv-caption">{cut}</p>')
    return Markup(content)


def _pictures(project: Project) -> dict[str, Any]:
    """Those that the corpus allows: a tiny one has no map, and one without dates no trends."""
    model, found = project.model, dict[str, Any]()
    with progress.part(0.1, 0.6), suppress(TextvizError):
        found["map"] = topic_map(model, quotes=False)
    if (table := views.trend_table(project)) is not None:
        moving = movers(model)
        found["movers"] = {
            direction: [model.titles[k] for k in moving["topic"][moving["direction"] == direction]]
            for direction in ("rising", "falling")
        }
        found["trends"] = trend_lines(model, table)
    if (table := views.group_table(project, GROUPS)) is not None:
        found["groups"] = group_heat(model, table)
    with progress.part(0.6, 0.8), suppress(TextvizError):
        found["pairs"] = views.pair_model(project)
    if "pairs" in found:
        by_facet, found["networks"] = bool(project.options.get("network.facets")), []
        for place, (title, network) in views.networks(project, found["pairs"], NETWORKS).items():
            progress.report(0.8 + 0.2 * len(found["networks"]) / NETWORKS)
            found["networks"].append(to_svg(draw(network, title, index=place, by_facet=by_facet)))
    return found


def report(project: Project, *, quotes: bool = True) -> str:
    """The report's HTML. Without `quotes` it holds single words of the documents, and nothing longer."""
    with progress.part(0, 0.1):
        model, about = project.model, overview(project.corpus)
    corpus_charts = [charts.length_chart(about.lengths)]
    corpus_charts += [charts.label_chart(about.labels)] if len(about.labels) else []
    corpus_charts += [charts.date_chart(about.dates)] if len(about.dates) else []
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(DATA), autoescape=True, trim_blocks=True)
    templates.filters["drawn"] = _markup
    return templates.get_template("report.html").render(
        say=say,
        colour=colour,
        language=spoken(),
        font=Markup(FONT),
        plotly=Markup(get_plotlyjs()),
        config={**PLOTLY_CONFIG, "responsive": True},
        corpus=project.corpus,
        model=model,
        about=about,
        corpus_charts=corpus_charts,
        topics=topic_table(model, relevance=views.relevance(project)).to_dict("index"),
        examples=_examples(project) if quotes else {},
        pins=[(pin, opened(pin)) for pin in project.pins if quotes or not pin.quotes],
        methods=methods(project),
        settings=worded(settings_table(project)),
        relevance=views.relevance(project),
        **_pictures(project),
    )
