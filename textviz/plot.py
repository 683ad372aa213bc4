"""The figures of the pages, as plotly Figures, and `save`, which writes them for print.

`work` is a TopicModel, or a Project, whose settings then hold. Topics and rows count from 0.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

import textviz as tv
from textviz.analysis.network.topic import topic_network
from textviz.analysis.search.engine import similarities
from textviz.analysis.topics.covariates import column_name
from textviz.analysis.topics.tables import word_table
from textviz.checks import require_type, require_whole
from textviz.errors import TextvizError
from textviz.exhibits import EXHIBITS, exhibit_class
from textviz.exhibits.confusion import Confusion
from textviz.exhibits.contrast import Contrast
from textviz.exhibits.drivers import Drivers
from textviz.exhibits.effects import Effects
from textviz.exhibits.evolution import Evolution
from textviz.exhibits.groups import Groups
from textviz.exhibits.news import News
from textviz.exhibits.sweep import Sweep
from textviz.exhibits.topics import Topics
from textviz.exhibits.trends import Trends
from textviz.export.figure_data import data_csv, figure_data
from textviz.export.figures import FORMS, images
from textviz.files import write_file
from textviz.models.topic_model import TopicModel
from textviz.plots import classify, overview, search
from textviz.plots import topics as topic_plots
from textviz.plots.maps.figure import scree_figure
from textviz.plots.network import picture
from textviz.plots.network.svg import network_figure
from textviz.plots.network.windows import window_chart
from textviz.plots.printing import Style
from textviz.plots.words import word_cloud
from textviz.project.project import Project

Work = TopicModel | Project


def save(
    figures: go.Figure | Mapping[str | PathLike[str], go.Figure],
    path: str | PathLike[str] | None = None,
    *,
    width: str | float = "double",
    greyscale: bool = False,
    font_size: float = 8.0,
    height: float | None = None,
) -> None:
    """Writes a figure for print: .png at 300 dpi, .svg, or .csv for its data.

    figures    one Figure; or a dict of file names and Figures, which is quicker than one at a time
    path       the file of one figure, or the folder of several
    width      "single" (85 mm), "medium" (140 mm) or "double" (180 mm), or a number of millimetres
    greyscale  tell series apart by shade, dash, symbol and hatching, and not by colour
    font_size  of ordinary text, in points
    height     in millimetres; by default, what the figure and its labels need
    """
    require_type("figures", figures, go.Figure, Mapping)
    if isinstance(figures, go.Figure):
        require_type("path", path, str, PathLike)
        figures, path = {str(path): figures}, None
    files = {Path(path or "", name).expanduser(): figure for name, figure in figures.items()}
    for file, figure in files.items():
        require_type("figure", figure, go.Figure)
        if file.suffix.lower()[1:] not in (*FORMS, "csv"):
            raise TextvizError("figures.no_such_form", name=file.name)
    pictures = [file for file in files if file.suffix.lower() != ".csv"]
    forms, style = [file.suffix.lower()[1:] for file in pictures], Style(width, greyscale, font_size, height)
    drawn = dict(zip(pictures, images([files[x] for x in pictures], form=forms, style=style), strict=True))
    for file, figure in files.items():
        write_file(file, drawn.get(file) or data_csv(figure))


def data(figure: go.Figure) -> pd.DataFrame:
    """The table behind `figure`."""
    require_type("figure", figure, go.Figure)
    return figure_data(figure)


def _documents(work: "Work | tv.Terms | tv.Corpus") -> Project:
    """For the figures that need no topics."""
    require_type("work", work, Project, TopicModel, tv.Terms, tv.Corpus)
    if isinstance(work, tv.Terms):
        return Project(work.corpus, text=work.settings, results={"corpus": work.corpus, "terms": work})
    return Project(work) if isinstance(work, tv.Corpus) else Project.of(work)


def lengths(work: "Work | tv.Corpus") -> go.Figure:
    """The lengths of the documents of `work`, which may be a Corpus."""
    return overview.length_chart(_documents(work).result("overview").lengths)


def labels(work: "Work | tv.Corpus") -> go.Figure:
    """The largest labels of `work`, which may be a Corpus."""
    if (table := _documents(work).result("overview").labels).empty:
        raise TextvizError("figures.no_labels")
    return overview.label_chart(table)


def dates(work: "Work | tv.Corpus") -> go.Figure:
    """The documents of `work`, which may be a Corpus, in each period."""
    if (seen := _documents(work).result("overview")).dates.empty:
        raise TextvizError("figures.no_dates")
    return overview.date_chart(seen.dates, seen.n_stray_dates)


def cloud(work: "Work | tv.Terms", n: int = 110) -> go.Figure:
    """The `n` most frequent words of `work`, which may be Terms, as far as they fit."""
    require_whole("n", n, 1)
    return word_cloud(_documents(work).result("frequencies"), n)


def __getattr__(name: str) -> Callable[[Work], go.Figure]:
    """Every exhibit is a function of `work`. Those below that have options are written out."""
    if name not in EXHIBITS:
        raise AttributeError(name)
    return lambda work: exhibit_class(name).of(Project.of(work)).figure()


def _with_tables(work: Work, **given: object) -> Project:
    return Project.of(work).change(tables={name: value for name, value in given.items() if value})


def topics(work: Work) -> go.Figure:
    """Each topic of `work`, with its share of the documents."""
    return Topics.of(Project.of(work)).figure()


def words(work: Work, topic: int, n: int = 15) -> go.Figure:
    """The `n` best words of a `topic` of `work`, with their uses in it and in the corpus."""
    project = Project.of(work)
    table = word_table(project.model, topic, n, relevance=project.tables.relevance)
    return topic_plots.word_bars(table, topic)


def word_topics(work: Work, word: str) -> go.Figure:
    """How the uses of `word` are shared among the topics of `work`."""
    model = Project.of(work).model
    table = tv.word_topics(model, word).query("share >= 0.005")
    return topic_plots.share_bars(model, table["topic"].tolist(), table["share"].to_numpy())


def bubbles(work: Work) -> go.Figure:
    """The topics of `work` as bubbles; those with like words lie close."""
    return topic_plots.map_figure(Project.of(work).model)


def tree(work: Work) -> go.Figure:
    """The topics of `work`, joined in the order of their likeness."""
    return topic_plots.tree_figure(Project.of(work).model)


def convergence(work: Work) -> go.Figure:
    """The log-likelihood of the model of `work` after each pass."""
    return topic_plots.convergence(Project.of(work).model.history)


def trends(
    work: Work, topics: Sequence[int] | None = None, *, period: str | None = None, measure: str = "percent"
) -> go.Figure:
    """The topics of `work` over time.

    topics   those to draw; by default, those that change most
    period   "day", "week", "month", "quarter", "year" or "decade"; by default one that suits the dates
    measure  "percent", the share of the documents; "count", their number; or "share", the mean weight
    """
    project = _with_tables(work, period=period)
    lines = () if topics is None else tuple(project.result("counted").checked(topics))
    return replace(Trends.of(project), lines=lines, measure=measure).figure()


def news(project: Project) -> go.Figure:
    """Each topic's share before and in the latest batch of `project`, or else its latest period."""
    return News.of(Project.of(project)).figure()


def evolution(work: "Work | tv.Evolution") -> go.Figure:
    """How topics continue, split and merge between periods. `work` may be the result of `tv.evolution`."""
    return (
        Evolution.showing(work) if isinstance(work, tv.Evolution) else Evolution.of(Project.of(work))
    ).figure()


def sweep(result: "tv.Sweep", measure: str = "score") -> go.Figure:
    """One `measure` of `result`, from `tv.choose_topics`, against the number of topics.

    measure  "score", which decides; "perplexity", "coherence" (NPMI), "c_v", "exclusivity" or "stability"
    """
    require_type("result", result, tv.Sweep)
    return replace(Sweep.showing(result), measure=measure).figure()


def groups(work: Work, column: str | None = None, *, measure: str = "percent") -> go.Figure:
    """A heat map of the topics of `work` in the 24 largest groups.

    column   the column whose values are the groups; by default the project's, or the labels
    measure  as for `trends`
    """
    return replace(Groups.of(_grouped(work, column)), measure=measure).figure()


def _grouped(work: Work, column: str | None) -> Project:
    return _with_tables(work, columns=column and column_name(Project.of(work).corpus, column))


def contrast(work: Work, first: str, second: str | None = None, column: str | None = None) -> go.Figure:
    """How the topics of `work` differ between the groups `first` and `second` (or all others) of `column`."""
    return Contrast.of(_grouped(work, column), str(first), "" if second is None else str(second)).figure()


def drivers(work: Work, column: str | None = None, *, source: str | None = None) -> go.Figure:
    """How each topic of `work` goes with the number in `column`, by default the rating.

    source  as for `tv.drivers`
    """
    project = Project.of(work)
    if column or source:
        return Drivers.showing(tv.drivers(project.result("counted"), column, source=source)).figure()
    return Drivers.of(project).figure()


def effects(
    work: Work, columns: Sequence[str], *, terms: Sequence[str] | None = None, source: str | None = None
) -> go.Figure:
    """The effects of `columns` on the topics of `work`: a panel for each of `terms`, or for the clearest.

    source  as for `tv.effects`
    """
    exhibit = Effects.showing(tv.effects(Project.of(work).result("counted"), columns, source=source))
    return replace(exhibit, terms=(terms,) if isinstance(terms, str) else tuple(terms or ())).figure()


def map(work: Work) -> go.Figure:
    """The documents of `work` as points, in the colours of their topics. `tv.map_figure` has more choices."""
    project = Project.of(work)
    return tv.topic_map(project.model, project.result("neighbourhoods"))


def scree(work: "Work | tv.Terms") -> go.Figure:
    """The singular values of the LSI space of `work`, which may be Terms."""
    return scree_figure(_documents(work).result("space"))


def uses(work: "Work | tv.Terms", phrase: str) -> go.Figure:
    """How often `phrase` is used over time in `work`, which may be Terms."""
    if (table := tv.concordance(_documents(work).result("index"), phrase).over_time()).empty:
        raise TextvizError("figures.no_dates")
    return search.use_figure(table)


def similarity(work: "Work | tv.Terms", rows: Sequence[int], *, by: str = "words") -> go.Figure:
    """A heat map of the cosines among the documents of `work` in `rows`, `by` "words" or "meaning"."""
    return search.similarity_figure(similarities(_documents(work).result("index"), rows, by))


def _place_among(titles: Mapping[int, str], label: int | str) -> int:
    places = {title: place for place, title in titles.items()} | {place: place for place in titles}
    if label not in places:
        choices = "; ".join(f"{place}: {title}" for place, title in list(titles.items())[:30])
        raise TextvizError("checks.not_among", name="label", value=str(label), choices=choices)
    return places[label]


def network(work: "Work | tv.Network", label: int | str = 0, *, by_facet: bool = False) -> go.Figure:
    """A word network.

    work      any Network; or a model or a project, for one of the networks that the Network page offers
    label     for those: a label's name or place, or a topic
    by_facet  colour the words by community
    """
    require_type("work", work, tv.Network, Project, TopicModel)
    if isinstance(work, tv.Network):
        return network_figure(picture.draw(work, by_facet=by_facet), work.edges)
    project = Project.of(work)
    titles, sizes = project.result("network_titles"), project.network
    place = _place_among(titles, label)
    found = topic_network(project.result("pairs"), place, n_words=sizes.n_words, n_pairs=sizes.n_pairs)
    return network_figure(picture.draw(found, titles[place], index=place, by_facet=by_facet), found.edges)


def windows(work: Work, label: int | str = 0) -> go.Figure:
    """How the networks of `work` change with the window, and that of one `label` or topic."""
    project = Project.of(work)
    titles, study = project.result("network_titles"), project.result("window_study")
    place = _place_among(titles, label)
    shown = study[study["label"].isin(list(titles))]
    return window_chart(shown, place, titles[place], project.result("network_in_use").window)


def confusion(result: "tv.Classification") -> go.Figure:
    """The confusion matrix of `result`, from `tv.classify`."""
    require_type("result", result, tv.Classification)
    return Confusion.showing(result).figure()


def reasons(labeller: "tv.Labeller", text: str, label: str | None = None) -> go.Figure:
    """The words of `text` that speak for and against `label`, by default the one that `labeller` gives."""
    require_type("labeller", labeller, tv.Labeller)
    return classify.effect_figure(labeller.explain(text, label))


def orientation(scored: "tv.Orientation", model: TopicModel | None = None, *, min_docs: int = 2) -> go.Figure:
    """The most positive and negative words of `scored` that are in `min_docs`, or the topics of `model`."""
    require_type("scored", scored, tv.Orientation)
    if model is None:
        return classify.word_scores_figure(classify.both_ends(scored.words(min_docs)))
    return classify.topic_scores_figure(scored.topics(model))
