"""The package as a notebook user and an installer meet it."""

import ast
import inspect
import re
import sys
from importlib.metadata import packages_distributions

import grimp
import networkx as nx
import pytest

import textviz as tv
from textviz.paths import HOME

PUBLIC = {name: getattr(tv, name) for name in tv.__all__ if name != "plot"}  # see test_plot.py
FUNCTIONS = {name: x for name, x in PUBLIC.items() if not inspect.isclass(x)}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_a_docstring_of_its_own(name):
    written = PUBLIC[name].__doc__ or ""
    assert written.strip() and not written.startswith(f"{name}(")  # which a dataclass makes up


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_option_is_an_explicit_keyword_that_the_docstring_names(name):
    options = inspect.signature(FUNCTIONS[name]).parameters.values()
    assert not [x.name for x in options if x.kind is x.VAR_KEYWORD]
    named = set(re.findall(r"\w+", FUNCTIONS[name].__doc__))
    assert not [x.name for x in options if x.default is not x.empty and x.name not in named]


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"sample"}))
def test_a_first_argument_of_the_wrong_type_is_named(name):
    needed = [x for x in inspect.signature(FUNCTIONS[name]).parameters.values() if x.default is x.empty]
    with pytest.raises(tv.TextvizError, match="float"):
        FUNCTIONS[name](*[1.5] * len(needed))


def test_the_version_is_the_changelogs_latest():
    assert re.search(r"^## (\S+)", (HOME / "CHANGELOG.md").read_text("utf-8"), re.M)[1] == tv.__version__


def test_the_requirements_are_what_the_source_imports():
    def plain(name):
        return name.lower().replace("_", "-")

    modules = set()
    for path in [HOME / "app.py", *(HOME / "pages").rglob("*.py"), *(HOME / "textviz").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {x.name.partition(".")[0] for x in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    modules -= {"pages", "textviz", *sys.stdlib_module_names}
    owners = packages_distributions()
    imported = {plain(owner) for module in modules for owner in owners[module]}
    declared = set(re.findall(r"^[\w-]+", (HOME / "requirements.txt").read_text("utf-8"), re.M))
    assert imported <= declared
    assert declared - imported <= {"jieba", "wordllama"}  # only their data files are read


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("textviz", "pages", cache_dir=None)
    links = [
        (module, other)
        for module in graph.modules
        for other in graph.find_modules_directly_imported_by(module)
    ]
    assert [x for x in nx.strongly_connected_components(nx.DiGraph(links)) if len(x) > 1] == []
