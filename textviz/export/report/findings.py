"""Findings, for a manager: a summary, a section under each finding, and an appendix."""

from collections.abc import Iterator, Mapping

from textviz.analysis.topics.tables import word_shares
from textviz.exhibits.checks import Checks
from textviz.exhibits.exhibit import HANDFUL, Behind, Exhibit
from textviz.exhibits.rating import Rating
from textviz.exhibits.tally import Tally
from textviz.export import methods
from textviz.export.contents import shown_pins
from textviz.export.report.blocks import Block, Figure, Section, Text
from textviz.export.report.draft import Draft, capitalised, sentences
from textviz.export.report.quotes import quotes
from textviz.models.settings import CHOSE, page_notes
from textviz.plots.chart import Chart, Series
from textviz.plots.theme import colour
from textviz.wording import joined, percent, say

Exhibits = Mapping[str, Exhibit]
_FEWEST_SECTIONS = 7  # before the appendix; the largest topics fill up what the findings leave


def _summary(exhibits: Exhibits) -> Section:
    """A line for each finding and for the rating, and then in small type one for all that shows nothing."""
    points = [x for x in exhibits.values() if x.headline() or isinstance(x, Rating)]
    rest = sorted((x for x in exhibits.values() if x not in points), key=lambda x: isinstance(x, Checks))
    others = [line for x in rest for line in x.findings()[:1]]
    blocks = [text for x in points for text in sentences(x.findings()[:1], "point")]
    blocks += sentences(others, "aside" if points else "point")
    return Section(say("sections.summary"), tuple(blocks), anchor="summary")


def _finding(draft: Draft, exhibit: Exhibit) -> Section:
    blocks: list[Block] = []
    if chart := exhibit.slide_chart():
        blocks.append(Figure(draft.caption("", exhibit.base), chart))
    if (point := exhibit.chief_point()) is not None:
        blocks += [
            text for behind in exhibit.behind(draft.project, point)[:1] for text in draft.quotes(behind)
        ]
    # A further finding comes last, or the quotes would seem to be of that one.
    blocks += sentences(exhibit.findings()[1:2])
    return Section(capitalised(exhibit.headline()), tuple(blocks), anchor=exhibit.name)


def _closer_looks(draft: Draft, exhibits: Exhibits, n: int) -> Iterator[Section]:
    """A section for each of the `n` largest topics, with the words that its documents use."""
    model, table = draft.project.result("counted"), draft.project.result("topic_table")
    for topic, row in table[table["documents"] >= HANDFUL].head(max(n, 0)).iterrows():
        shares = word_shares(model, topic, row["words"].split(", "))
        bars = Series("", shares.tolist(), [colour(topic)])
        chart = Chart("bars", shares.index.tolist(), [bars], say("report.closer_axis"), "share")
        base = say("report.closer_base", n=row["documents"], name=row["name"])
        about = sentences([said for x in exhibits.values() if (said := x.about_topic(topic))][:1])
        figure = Figure(draft.caption("", base), chart)
        key = "report.closer_about" if model.mentions is None else "report.closer_mention"
        others = [f"“{x}”" for x in shares.index if x not in row["name"].casefold()] or [f"“{row['name']}”"]
        title = say(key, name=row["name"], share=percent(row["document_share"]), words=joined(others[:2]))
        yield Section(title, (figure, *draft.quotes(Behind(model, topic)), *about))


def profiles(draft: Draft, exhibits: Exhibits) -> Iterator[Section]:
    """A section for each topic, with what each exhibit says of it."""
    project, model = draft.project, draft.project.result("counted")
    for topic, row in project.result("topic_table").sort_index().iterrows():
        size = say("report.profile_size", n=row["documents"], share=percent(row["document_share"]))
        blocks: list[Block] = [Text(size, "lead", ((0, len(size), "bold"),))]
        blocks += sentences([exhibit.about_topic(topic) for exhibit in exhibits.values()])
        blocks.append(
            Text(say("report.profile_words", words=row["words"].replace(", ", say("report.comma"))), "note")
        )
        if project.report.quotes:
            used: set[str] = set()
            for lean, n in ((-1, 1), (1, 2)) if model.is_of_mentions and "tone" in exhibits else ((0, 3),):
                blocks += quotes(Behind(model, topic, lean=lean), n, used)
        yield Section(model.titles[topic], tuple(blocks), 2, f"topic-{topic + 1}")


def _about(draft: Draft) -> Section:
    """The methods, for a reader who wants only to know how far to trust the numbers."""
    project, model = draft.project, draft.project.model
    fitted = project.result("fitted").n_topics
    how = say("report.about_topics", topics=fitted, method=say(f"report.by_{model.settings.method}"))
    notes = [str(x) for x in page_notes(model.notes) if not x.key.startswith(CHOSE)]
    paragraphs = [
        list(methods.about_corpus(project)),
        [how, *methods.about_edits(project), *notes],
        [*methods.about_counts(project), say("report.about_chance")],
    ]
    return Section(
        say("sections.methods"), tuple(text for x in paragraphs for text in sentences(x)), 2, "methods"
    )


def _appendix(draft: Draft, exhibits: Exhibits, names: list[str]) -> Iterator[Section]:
    for name, exhibit in exhibits.items():
        if not exhibit.is_usual(draft.project, "findings"):  # the user asked for it, so all of it is shown
            yield Section(say(f"sections.{name}"), draft.whole(exhibit), 2, f"all-{name}")
        elif exhibit.headline() or exhibit.chart() is None:
            base = str(exhibit.notes[0]) if exhibit.headline() else exhibit.base  # its slide has the rest
            for table in draft.tables(exhibit, base):
                if len(table.rows) > 1 or not exhibit.headline():  # or else it repeats its slide
                    yield Section(table.caption.title, (table.untitled(),), 2)
    if "profiles" in names:
        yield from profiles(draft, exhibits)
    if "methods" in names:
        yield _about(draft)


def sections(draft: Draft, exhibits: Exhibits, names: list[str]) -> list[Section]:
    exhibits = dict(sorted(exhibits.items(), key=lambda x: isinstance(x[1], Tally)))  # the topics come first
    written = [_summary(exhibits)] if "summary" in names else []
    written += [_finding(draft, exhibit) for exhibit in exhibits.values() if exhibit.headline()]
    if "profiles" in names:
        written += _closer_looks(draft, exhibits, _FEWEST_SECTIONS - len(written))
    if "pins" in names:
        written += [draft.pinned(pin, 1) for pin in shown_pins(draft.project)]
    if appendix := list(_appendix(draft, exhibits, names)):
        written += [Section(say("headings.appendix"), anchor="appendix", new_page=True), *appendix]
    return written
