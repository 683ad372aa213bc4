"""tv.plot: the figures, their print style, their data and their files."""

import inspect
import io
import re
import subprocess
import sys
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, HTTPServer
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given, strategies
from PIL import Image

import textviz as tv
from textviz.export.figures import has_browser, images
from textviz.plots.greyscale import channels
from textviz.plots.lettering import ems, wrapped
from textviz.plots.printing import SMALLEST_TYPE, Style, printed
from textviz.plots.theme import figure

LONG = "物业服务企业与业主委员会之间关于停车位、电梯维修和公共收益的长期纠纷"
HOSTILE = '<script>alert(1)</script> <a href="x">&amp; %{x} $a$\x01'
SVG = "{http://www.w3.org/2000/svg}"
FUNCTIONS = {
    name: x
    for name, x in inspect.getmembers(tv.plot, inspect.isfunction)
    if x.__module__ == "textviz.plot" and not name.startswith("_")
}


@pytest.fixture(scope="module")
def project():
    corpus = tv.sample("hotline")
    names = [labels[0] for labels in corpus.labels]
    frame = pd.DataFrame({"text": corpus.texts, "label": names, "date": corpus.dates})
    frame["rating"] = np.where(frame.label == names[0], 1, 3) + np.arange(len(frame)) % 3
    made = tv.Project(tv.read(frame, text="text", labels="label"), topics=tv.TopicSettings(n_topics=5))
    return made.change(
        edits=[tv.TopicEdit.of(made.model, "rename", k, x) for k, x in enumerate([LONG, HOSTILE])]
    )


@pytest.fixture(scope="module")
def figures(project):
    word, label = project.model.top_words(0)[0], next(iter(project.corpus.label_rows))
    others = project.model.top_words(3)[:2]
    arguments = {
        "words": (project, 0),
        "word_topics": (project, word),
        "contrast": (project, label),
        "effects": (project, ["rating", "date"]),
        "uses": (project, word),
        "similarity": (project, [0, 1, 2]),
        "confusion": (project.result("classification"),),
        "reasons": (project.result("labeller"), project.corpus.texts[0]),
        "orientation": (tv.orientation(project.terms, [word], others, n_topics=5),),
        "sweep": (tv.choose_topics(project.terms, [2, 3]),),
    }
    drawn = FUNCTIONS.keys() - {"save", "data"}
    return {name: FUNCTIONS[name](*arguments.get(name, [project])) for name in sorted(drawn)}


@pytest.fixture
def browser(needs):
    needs(has_browser(), "Chrome, Chromium or Edge")


def properties(value, name=""):
    """Each (name, value) at any depth."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from properties(inner, f"{name}.{key}")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from properties(inner, name)
    else:
        yield name, value


def words_of(svg):
    return ["".join(x.itertext()) for x in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_names_its_options_and_a_wrong_type(name):
    options = inspect.signature(FUNCTIONS[name]).parameters
    assert set(options) <= set(re.findall(r"\w+", FUNCTIONS[name].__doc__))
    with pytest.raises(tv.TextvizError, match="float"):
        FUNCTIONS[name](*[1.5 for x in options.values() if x.default is x.empty])


def test_every_figure_has_data_and_prints_legibly_without_colour(figures):
    for name, chart in figures.items():
        before = chart.to_json()
        found = list(properties(printed(chart, Style("single", greyscale=True)).to_dict()))
        colours = [x for key, x in found if "color" in key and isinstance(x, str) and "template" not in key]
        assert all(len(set(channels(x)[:3])) == 1 for x in colours), name
        assert min(x for key, x in found if key.endswith("font.size")) >= SMALLEST_TYPE, name
        assert len(tv.plot.data(chart)) and chart.to_json() == before, name


def test_a_figures_data_are_the_models_counts(project, figures):
    rows = tv.plot.data(figures["topics"]).to_numpy().tolist()
    assert project.model.sizes[0] in next(row for row in rows if LONG in str(row))
    assert tv.plot.data(go.Figure(go.Bar(x=[3, 4], y=[0, 1])))["x"].tolist() == [3, 4]
    assert tv.plot.data(figures["cloud"])["count"][0] == project.terms.frequencies.max()


def test_a_saved_heat_map_has_its_unit_and_base_and_a_programs_changes_stay(project):
    layout = printed(tv.plot.groups(project)).layout
    assert layout.xaxis.title.text == "Share of the documents" and "Base: 320 documents" in layout.title.text
    assert printed(tv.plot.groups(project).update_layout(title="Mine")).layout.title.text == "Mine"


def test_a_confusion_matrix_states_the_documents_that_were_tested(project, figures):
    assert (
        f"the {len(project.result('classification').rows)} documents"
        in printed(figures["confusion"]).layout.title.text
    )


def test_grey_series_differ_by_more_than_shade(project, figures):
    lines = printed(tv.plot.trends(project, range(5)), Style(greyscale=True)).data[:5]
    assert len({(x.line.dash, x.marker.symbol) for x in lines}) == 5
    assert lines[0].name.replace("<br>", "") == f"1. {LONG}"
    groups = [x for x in printed(figures["map"], Style(greyscale=True)).data if x.showlegend]
    assert len({x.marker.symbol for x in groups}) == len(groups) == 5
    svg = b64decode(printed(figures["network"], Style(greyscale=True)).layout.images[0].source.split(",")[1])
    assert {len(set(bytes.fromhex(x))) for x in re.findall(r'="#(\w{6})"', svg.decode())} == {1}


def test_a_narrow_network_keeps_its_words(figures):
    wide, narrow = (images([figures["network"]], form="svg", style=Style(x))[0] for x in ("double", "single"))
    assert sorted(words_of(wide)) == sorted(words_of(narrow))
    assert float(ElementTree.fromstring(narrow).get("viewBox").split()[2]) < 550


@given(strategies.text("ab W-·，长文", max_size=80), strategies.floats(2, 30))
def test_wrapping_loses_nothing_and_fits(text, room):
    lines = wrapped(text, room)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(ems, lines)) <= room + 1e-9


def test_files_have_their_size_whole_labels_and_only_text(browser, figures, tmp_path):
    chosen = {"a.png": "topics", "a.svg": "topics", "a.csv": "topics", "network.png": "network"}
    tv.plot.save({file: figures[name] for file, name in chosen.items()}, tmp_path, width="single")
    for name in ("a.png", "network.png"):
        image = Image.open(tmp_path / name)
        assert image.width == 1004 and image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert image.getpixel((0, 0)) == (255, 255, 255) and (np.array(image) < 200).mean() > 0.02
    svg = (tmp_path / "a.svg").read_bytes()
    root, written = ElementTree.fromstring(svg), [x.replace(" ", "") for x in words_of(svg)]
    assert root.get("width") == "85mm"
    assert {f"1.{LONG}", f"2.{HOSTILE}".replace(" ", "").replace("\x01", "\ufffd")} <= set(written)
    assert not {f"{SVG}script", f"{SVG}a", f"{SVG}foreignObject"} & {x.tag for x in root.iter()}
    lines = [float(x.get("y")) for x in root.iter(f"{SVG}tspan")]  # office programs ignore a shift in ems
    assert lines[1] > lines[0] + 12 and not re.search(rb'<tspan[^>]* dy="', svg)
    assert LONG in (tmp_path / "a.csv").read_text("utf-8-sig")


def test_a_second_renderer_draws_the_svg_alike(browser, soffice, figures, tmp_path):
    names = ("topics", "network")
    tv.plot.save({f"{x}.{form}": figures[x] for x in names for form in ("png", "svg")}, tmp_path)
    folder = soffice("png", *(tmp_path / f"{name}.svg" for name in names))
    for name in names:
        ours, theirs = (
            Image.open(x / f"{name}.png").convert("L").resize((60, 40)) for x in (tmp_path, folder)
        )
        assert np.corrcoef(np.ravel(ours), np.ravel(theirs))[0, 1] > 0.9, name


def test_a_saved_map_has_a_circle_for_each_document(browser, project, figures):
    svg, png = images([figures["map"]] * 2, form=["svg", "png"])
    assert svg.count(b"<circle") == len(project.corpus)
    assert [png] == images([figures["map"]])


def test_drawing_fetches_nothing(browser):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        picture = {"source": f"http://127.0.0.1:{server.server_port}/a.png", "sizex": 1, "sizey": 1}
        (png,) = images([figure(go.Bar(y=[1, 2]), images=[picture])])
        server.shutdown()
    assert Image.open(io.BytesIO(png)).width == 2126 and not asked


def test_without_a_browser_it_says_what_to_install(monkeypatch, figures, tmp_path):
    monkeypatch.setattr("choreographer.browsers.Chromium.find_browser", lambda **_: None)
    with pytest.raises(tv.TextvizError, match="Chrome, Chromium or Microsoft Edge"):
        tv.plot.save(figures["topics"], tmp_path / "a.png")
    with pytest.raises(tv.TextvizError, match=r"a\.pdf"):
        tv.plot.save(figures["topics"], tmp_path / "a.pdf")
    tv.plot.save(figures["network"], tmp_path / "network.svg")
    assert [x.name for x in tmp_path.iterdir()] == ["network.svg"]


def test_a_programs_own_arguments_are_left_alone():
    program = "import sys, textviz.export.figures; assert sys.argv[1:] == ['--log', 'x']"
    subprocess.run([sys.executable, "-c", program, "--log", "x"], check=True)
