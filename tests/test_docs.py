import re
import shlex
import shutil

import pytest

import textviz as tv
from textviz.cli import main
from textviz.export.figures import has_browser
from textviz.paths import DATA, HOME
from textviz.wording import catalogue

PAGES = [HOME / "README.md", *sorted((HOME / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch, needs):
    monkeypatch.chdir(tmp_path)
    names = {}
    code = "\n".join(blocks(page, "python"))
    if "tv.plot.save" in code:
        needs(has_browser(), "Chrome, Chromium or Edge")
    exec(compile(code, page.name, "exec"), names)
    assert "tv" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", [x for x in PAGES if x.name != "benchmarks.md"], ids=lambda page: page.name)
def test_the_labels_that_a_page_names_are_those_of_the_dashboard(page):
    """The English pages set a label in bold, and the Chinese one in quotation marks."""
    pattern, language = (r"“(.+?)”", "zh") if ".zh" in page.suffixes else (r"\*\*(.+?)\*\*", "en")
    paths = re.findall(pattern, " ".join(page.read_text(encoding="utf-8").split()))
    labels = {entry[language] for entry in catalogue().values()}
    assert not [label for path in paths for label in path.split(" → ") if label not in labels]


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "sh")], ids=lambda page: page.name)
def test_the_command_line_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(DATA / "samples", tmp_path / "data" / "samples")
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, main(arguments)) == ("textviz", 0), line


def test_the_reference_lists_every_public_name():
    reference = (HOME / "docs" / "reference.md").read_text(encoding="utf-8")
    assert not [name for name in tv.__all__ if not re.search(rf"\b{name}\b", reference)]


def test_the_reference_lists_the_options_that_the_commands_have(capsys):
    for command in ([], ["topics"], ["add"], ["search"], ["network"], ["classify"], ["report"]):
        with pytest.raises(SystemExit):
            main([*command, "--help"])

    def options(text):
        return set(re.findall(r"--(?:no-)?([a-z][\w-]+)(?![\w-]*-$)", text, re.M))

    assert options((HOME / "docs" / "reference.md").read_text("utf-8")) == options(capsys.readouterr().out)
