"""A paper's methods, results and references."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from textviz.exhibits.exhibit import Exhibit
from textviz.export.contents import shown_pins
from textviz.export.methods import method_paragraphs
from textviz.export.pins import exhibit_json, opened
from textviz.export.references import Citations
from textviz.export.report.blocks import Section, Text
from textviz.export.report.draft import Draft, sentences
from textviz.export.report.findings import profiles
from textviz.project.project import Pin
from textviz.wording import catalogue, say


def _cited(paragraph: str) -> Text:
    return Text(paragraph, spans=tuple((*x.span(), "raised") for x in re.finditer(r"\[\d+\]", paragraph)))


def _reference(entry: str, italic: str) -> Text:
    start = entry.find(italic)
    return Text(entry, "reference", ((start, start + len(italic), "italic"),) if italic else ())


def _numbered(sections: Iterable[Section]) -> Iterator[Section]:
    """As "2" and "2.1". A third level has no number."""
    chapter = place = 0
    for section in sections:
        if section.level == 1:
            chapter, place = chapter + 1, 0
        elif section.level == 2:
            place += 1
        number = {1: f"{chapter} ", 2: f"{chapter}.{place} "}.get(section.level, "")
        yield replace(section, heading=f"{number}{section.heading}")


def _heading(name: str) -> str:
    return say(f"headings.{name}" if f"headings.{name}" in catalogue() else f"sections.{name}")


def _is_printed(pin: Pin, exhibits: Mapping[str, Exhibit]) -> bool:
    """Whether the pin would only repeat a section."""
    if pin.note or not isinstance(pinned := opened(pin), Exhibit) or pinned.name not in exhibits:
        return False
    return exhibit_json(exhibits[pinned.name]) == pin.content


def _results(draft: Draft, exhibits: Mapping[str, Exhibit], names: list[str]) -> Iterator[Section]:
    for name, exhibit in exhibits.items():
        if len(exhibit.table):
            yield Section(_heading(name), draft.whole(exhibit), 2, name)
    if "pins" in names and (pins := [x for x in shown_pins(draft.project) if not _is_printed(x, exhibits)]):
        yield Section(_heading("pins"), level=2, anchor="pins")
        yield from (draft.pinned(pin, 3) for pin in pins)
    if "profiles" in names:
        yield Section(_heading("profiles"), level=2, anchor="profiles")
        yield from (replace(section, level=3) for section in profiles(draft, exhibits))


def sections(draft: Draft, exhibits: Mapping[str, Exhibit], names: list[str]) -> list[Section]:
    cite, written = Citations(), []
    if "methods" in names:
        written.append(Section(_heading("methods"), anchor="methods"))
        for name, text in method_paragraphs(draft.project, exhibits, cite).items():
            written.append(Section(say(f"methods.title_{name}"), tuple(map(_cited, text.split("\n"))), 2))
    if results := list(_results(draft, exhibits, names)):
        written += [Section(_heading("results"), anchor="results"), *results]
    written = list(_numbered(written))
    if "summary" in names:
        found = [
            line for exhibit in exhibits.values() if exhibit.headline() for line in exhibit.findings()[:1]
        ]
        written.insert(0, Section(_heading("summary"), tuple(sentences(found)), anchor="summary"))
    if entries := tuple(_reference(*entry) for entry in cite.entries()):
        written.append(
            Section(
                _heading("references"),
                (Text(say("report.reference_style"), "note"), *entries),
                anchor="references",
            )
        )
    return written
