"""Findings, for a manager: a summary, a section under each finding, and an appendix."""

from collections.abc import Iterator, Mapping

from textviz.exhibits.exhibit import Behind, Exhibit
from textviz.exhibits.tally import Tally
from textviz.export import methods
from textviz.export.contents import shown_pins
from textviz.export.report.blocks import Block, Figure, Section, Text
from textviz.export.report.draft import Draft, capitalised, sentences
from textviz.export.report.quotes import quotes
from textviz.models.settings import CHOSE, page_notes
from textviz.wording import percent, say

Exhibits = Mapping[str, Exhibit]


def _summary(exhibits: Exhibits) -> Section:
    """A line for each finding, and then in small type one for each exhibit that shows nothing."""
    found = [[say("report.sentence", words=x.headline())] for x in exhibits.values() if x.headline()]
    others = [x.findings()[:1] for x in exhibits.values() if not x.headline()]
    blocks = [text for line in found for text in sentences(line, "point")]
    blocks += [text for line in others for text in sentences(line, "aside" if found else "point")]
    return Section(say("sections.summary"), tuple(blocks), anchor="summary")


def _finding(draft: Draft, exhibit: Exhibit) -> Section:
    blocks: list[Block] = []
    if chart := exhibit.slide_chart():
        blocks.append(Figure(draft.caption("", exhibit.base), chart))
    if draft.project.report.quotes and (point := exhibit.chief_point()) is not None:
        blocks += [
            text
            for behind in exhibit.behind(draft.project, point)[:1]
            for text in quotes(behind, 2, draft.quoted)
        ]
    # A finding on another topic comes last, or the quotes would seem to be of that one.
    place = 0 if exhibit.telling().empty else len(blocks)
    blocks[place:place] = sentences(exhibit.findings()[1:2])
    return Section(capitalised(exhibit.headline()), tuple(blocks), anchor=exhibit.name)


def profiles(draft: Draft, exhibits: Exhibits) -> Iterator[Section]:
    """A section for each topic, with what each exhibit says of it."""
    project, model = draft.project, draft.project.result("counted")
    for topic, row in project.result("topic_table").iterrows():
        size = say("report.profile_size", n=row["documents"], share=percent(row["document_share"]))
        blocks: list[Block] = [Text(size, "lead", ((0, len(size), "bold"),))]
        blocks += sentences([exhibit.about_topic(topic) for exhibit in exhibits.values()])
        blocks.append(
            Text(say("report.profile_words", words=row["words"].replace(", ", say("report.comma"))), "note")
        )
        if project.report.quotes:
            blocks += quotes(Behind(model, topic), 3, set())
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
            for table in draft.tables(exhibit, exhibit.base):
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
    if "pins" in names:
        written += [draft.pinned(pin, 1) for pin in shown_pins(draft.project)]
    if appendix := list(_appendix(draft, exhibits, names)):
        written += [Section(say("headings.appendix"), anchor="appendix", new_page=True), *appendix]
    return written
