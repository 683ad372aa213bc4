"""Citations and their references: APA (7th edition) in English, and GB/T 7714-2025 by number in Chinese."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from textviz.paths import DATA
from textviz.wording import spoken


@dataclass(frozen=True)
class Work:
    kind: str
    authors: list[str]  # each as "Surname, A. B."
    year: int
    title: str
    source: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    place: str = ""
    publisher: str = ""
    doi: str = ""
    url: str = ""
    in_chinese: str = ""  # the whole entry, of a work that was written in Chinese

    def in_text(self) -> str:
        names = [author.partition(",")[0] for author in self.authors]
        return f"{' & '.join(names) if len(names) < 3 else f'{names[0]} et al.'}, {self.year}"

    def apa(self) -> tuple[str, str]:
        """The entry, and the part of it that is set in italics."""
        *others, last = self.authors
        authors = f"{', '.join(others)}, & {last}" if others else last
        pages, issue = self.pages.replace("-", "–"), f"({self.issue})" if self.issue else ""
        rest, italic = {
            "J": (f". {self.source}, {self.volume}{issue}, {pages}.", f"{self.source}, {self.volume}"),
            "C": (f". In {self.source} (pp. {pages}). {self.publisher}.", self.source),
            "R": (f" [Technical report]. {self.publisher}.", self.title),
            "CP/OL": (f" [Computer software]. {self.url}", self.title),
        }[self.kind]
        link = f" https://doi.org/{self.doi}" if self.doi else ""
        return f"{authors} ({self.year}). {self.title}{rest}{link}", italic

    def gbt(self) -> str:
        if self.in_chinese:
            return self.in_chinese
        names = [" ".join(re.findall(r"\w+", author)) for author in self.authors]
        authors = ", ".join([*names[:3], "et al"] if len(names) > 3 else names)
        issue, published = (
            f"({self.issue})" if self.issue else "",
            f"{self.place}: {self.publisher}, {self.year}",
        )
        rest = {
            "J": f". {self.source}, {self.year}, {self.volume}{issue}: {self.pages}.",
            "C": f"//{self.source}. {published}: {self.pages}.",
            "R": f". {published}.",
            "CP/OL": f". {self.year}. {self.url}.",
        }[self.kind]
        return f"{authors}. {self.title}[{self.kind}]{rest}" + (f" DOI:{self.doi}." if self.doi else "")


@cache
def works() -> dict[str, Work]:
    entries = tomllib.loads((DATA / "references.toml").read_text(encoding="utf-8"))
    return {name: Work(**entry) for name, entry in entries.items()}


class Citations:
    """Given to `say` as `cite`, it fills "{cite[blei2003]}" in the wording, and keeps what was cited."""

    def __init__(self) -> None:
        self._cited: list[str] = []

    def __getitem__(self, name: str) -> str:
        if name not in self._cited:
            self._cited.append(name)
        return f"[{self._cited.index(name) + 1}]" if spoken() == "zh" else f" ({works()[name].in_text()})"

    def entries(self) -> list[tuple[str, str]]:
        """The reference list: each entry, and the part of it that is set in italics."""
        cited = [works()[name] for name in self._cited]
        if spoken() == "zh":
            return [(f"[{number}] {work.gbt()}", "") for number, work in enumerate(cited, 1)]
        return sorted((work.apa() for work in cited), key=lambda entry: entry[0].casefold())
