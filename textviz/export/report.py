"""One HTML file that shows a project's findings, works offline and prints."""

from contextlib import suppress
from typing import Any

import jinja2
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from textviz import progress
from textviz.analysis.network.graph import Network
from textviz.analysis.network.sentences import occurrences
from textviz.analysis.passages import Passage, best_passage, citation
from textviz.analysis.topics.tables import leading_documents, marked_words
from textviz.analysis.topics.trends import dated_rows, steepest, worth_drawing
from textviz.errors import TextvizError
from textviz.export.methods import chosen, methods, settings_table
from textviz.export.networks import project_networks
from textviz.export.pins import opened
from textviz.export.tables import worded
from textviz.models.pairs import PairModel
from textviz.models.settings import page_notes
from textviz.models.topic_model import TopicModel
from textviz.paths import DATA
from textviz.plots import overview as charts
from textviz.plots.highlight import highlighted
from textviz.plots.maps.figure import topic_map
from textviz.plots.network.picture import draw_all
from textviz.plots.network.svg import to_svg
from textviz.plots.theme import FONT, PLOTLY_CONFIG, colour
from textviz.plots.variation import group_heat, trend_lines
from textviz.project.project import Project
from textviz.wording import say, spoken

NETWORKS, CITED, PINNED_ROWS = 12, 5, 25
Examples = list[tuple[str, Passage]]  # each with its citation


def _leading(project: Project, topic: int, n: int, rows: np.ndarray | None = None) -> Examples:
    model = project.model
    words = marked_words(model, topic, project.tables.relevance)
    found = leading_documents(model, topic, n, rows=rows)
    return [
        (citation(model.terms.corpus, x), best_passage(model.terms, x, words, topic)) for x in found["doc"]
    ]


def of_topics(project: Project) -> dict[int, Examples]:
    return {topic: _leading(project, topic, 3) for topic in project.model.shown}


def of_movers(project: Project) -> dict[int, Examples]:
    """From the latest third of the documents for a rising topic, and from the earliest for a falling one."""
    model = project.model
    try:
        rows = dated_rows(model)
    except TextvizError:
        return {}
    early, _, late = np.array_split(rows[np.argsort(model.terms.corpus.dates[rows], kind="stable")], 3)
    return {
        x.topic: _leading(project, x.topic, 2, late if x.direction == "rising" else early)
        for x in steepest(project.result("movers")).itertuples()
    }


def quoted(project: Project) -> str:
    """Says how much source text the report will hold."""
    if not project.report.quotes:
        return say("project.unquoted")
    pinned = [opened(pin) for pin in project.pins if pin.quotes]
    passages = [
        passage
        for found in (*of_topics(project).values(), *of_movers(project).values())
        for _, passage in found
    ]
    passages += [x for x in pinned if isinstance(x, Passage)]
    amount = say("project.quoted", passages=len(passages), characters=sum(len(x.text) for x in passages))
    others = sum(not isinstance(x, Passage) for x in pinned)
    return f"{amount} {say('project.quoting_pins', pins=others)}" if others else amount


def _markup(content: Passage | go.Figure | pd.DataFrame | str, most_rows: int | None = PINNED_ROWS) -> Markup:
    """A string is SVG of our own drawing."""
    if isinstance(content, Passage):
        return Markup(f'<blockquote class="tv-passage">{highlighted(content)}</blockquote>')
    if isinstance(content, go.Figure):
        return Markup('<div class="figure" data-figure="{}"></div>').format(content.to_json())
    if isinstance(content, pd.DataFrame):
        table = content.iloc[:most_rows].to_html(
            index=False, border=0, na_rep="", float_format="{:.3g}".format
        )
        if most_rows and len(content) > most_rows:
            table += (
                f'<p class="tv-caption">{say("report.first_rows", shown=most_rows, rows=len(content))}</p>'
            )
        return Markup(table)
    return Markup(content)


def _cited(pairs: PairModel, label: int, network: Network) -> str:
    """Where the network's strongest pair can be read."""
    if network.edges.empty:
        return ""
    a, b = network.edges.loc[0, ["word_a", "word_b"]]
    rows = occurrences(pairs.terms, (a, b), window=pairs.window, rows=pairs.documents(label))["doc"][:CITED]
    return say("report.pair_in", a=a, b=b, ids=", ".join(f"#{pairs.terms.corpus.ids[row]}" for row in rows))


def _pictures(project: Project) -> dict[str, Any]:
    """Those that the corpus allows: a tiny one has no map, and one without dates no trends."""
    model, found = project.model, dict[str, Any]()
    with progress.part(0.1, 0.5), suppress(TextvizError):
        found["map"] = topic_map(model, project.result("neighbourhoods"), quotes=False)
    with suppress(TextvizError):
        moving = project.result("movers")
        found["movers"] = list(steepest(moving).itertuples())
        found["trends"] = trend_lines(model, project.result("trends"), worth_drawing(moving))
    if project.has_groups:
        with suppress(TextvizError):
            found["groups"] = group_heat(model, project.result("largest_groups"))
    with progress.part(0.5, 0.8), suppress(TextvizError):
        found["pairs"] = project.result("pairs")
    if "pairs" in found:
        networks = project_networks(project, NETWORKS)
        with progress.part(0.8, 1):
            pictures = draw_all(networks, by_facet=project.network.facets)
        cited = [_cited(found["pairs"], place, network) for place, (_, network) in networks.items()]
        found["networks"] = list(zip(map(to_svg, pictures), cited, strict=True))
    return found


def report(project: Project | TopicModel, *, quotes: bool | None = None) -> str:
    """The HTML of a report that works offline.

    project  a Project, or a TopicModel by itself
    quotes   whether it holds passages of the documents, or only single words; by default as the project says
    """
    project = Project.of(project)
    quotes = project.report.quotes if quotes is None else quotes
    with progress.part(0, 0.1):
        model, about = project.model, project.result("overview")
    corpus_charts = [charts.length_chart(about.lengths)]
    if len(about.labels):
        corpus_charts.append(charts.label_chart(about.labels))
    if len(about.dates):
        corpus_charts.append(charts.date_chart(about.dates))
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
        notes=page_notes(model.notes),
        corpus_charts=corpus_charts,
        topics=project.result("topic_table").to_dict("index"),
        examples=of_topics(project) if quotes else {},
        of_movers=of_movers(project) if quotes else {},
        chosen=chosen(project),
        loaded=len(project.loaded),
        pins=[(pin, opened(pin)) for pin in project.pins if quotes or not pin.quotes],
        methods=methods(project),
        settings=worded(settings_table(project)),
        relevance=project.tables.relevance,
        **_pictures(project),
    )
