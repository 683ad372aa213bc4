import io
import json
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import textviz as tv
from textviz.analysis.network.topic import compare_networks, topic_network
from textviz.cli import main
from textviz.export.networks import graphml_bytes, write_networks
from textviz.export.pins import pinned_svg
from textviz.paths import DATA
from textviz.plots.network.interactive import to_html, viewer_data
from textviz.plots.network.picture import RED, draw
from textviz.plots.network.svg import to_svg

HOTLINE = str(DATA / "samples" / "hotline.csv")
ODD_WORDS = ["007", "7", "</script><b>x", 'a"&href', "=1+1", "nul\x00"]
ODD_TITLE = "../<img src=x onerror=x>\x1a"


@pytest.fixture(scope="module")
def odd():
    return topic_network(tv.pl_lda(tv.Terms.from_tokens([ODD_WORDS], labels=["x"])), 0)


def tags(svg):
    return {element.tag.split("}")[1] for element in ElementTree.fromstring(svg).iter()}


def test_the_picture_follows_the_paper(sotu):
    picture = draw(topic_network(sotu, 0))
    top, others = picture.boxes[:20], picture.boxes[20:]
    assert {box.fill for box in top} == {RED} and len({box.fill for box in others} - {RED}) == 1
    sizes, widths = [box.size for box in top], [line.width for line in picture.lines]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > sizes[-1] > max(box.size for box in others)
    assert widths == sorted(widths, reverse=True) and widths[0] > 3 * widths[-1]


def test_facets_and_sides_do_not_rest_on_colour_alone(hotline):
    picture = draw(topic_network(hotline, 0), by_facet=True)
    assert (
        len({(box.hue, box.badge) for box in picture.boxes}) == len({box.badge for box in picture.boxes}) > 2
    )
    network = compare_networks(hotline, 0, 1)
    assert [line.dash > 0 for line in draw(network).lines] == (network.edges["side"] == "second").tolist()


def test_users_words_stay_text_in_every_file(odd, tmp_path):
    picture = draw(odd, ODD_TITLE, by_facet=True)
    assert sorted(node["box"]["word"] for node in viewer_data(picture)["nodes"]) == sorted(ODD_WORDS)
    assert tags(to_svg(picture)) == {"svg", "title", "rect", "circle", "text", "path", "g"}
    assert set(ODD_WORDS[:-1]) <= set(ElementTree.fromstring(to_svg(picture)).itertext())
    page = to_html([picture], ODD_TITLE)
    assert page.count("</script>") == 2 and "<img src=x" not in page
    write_networks({0: (ODD_TITLE, odd)}, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert "'=1+1" in (tmp_path / "out" / "words.csv").read_text("utf-8-sig")
    assert len(nx.read_graphml(next((tmp_path / "out").glob("*.graphml")))) == len(ODD_WORDS)


@pytest.mark.parametrize("compared", [False, True])
def test_graphml_holds_the_network_as_arranged(hotline, compared):
    network = compare_networks(hotline, 0, 1) if compared else topic_network(hotline, 0)
    picture = draw(network).moved({network.words[0]: (5, 7)})
    graph = nx.read_graphml(io.BytesIO(graphml_bytes(network, picture)))
    labels = dict(graph.nodes(data="label"))
    assert list(labels.values()) == network.words
    assert (graph.nodes["0"]["x"], graph.nodes["0"]["y"]) == (5, -7)
    assert {frozenset((labels[a], labels[b])): x for a, b, x in graph.edges(data="weight")} == {
        frozenset((x.word_a, x.word_b)): x.probability for x in network.edges.itertuples()
    }


def test_a_pin_is_drawn_as_it_was(odd, hotline):
    for network in (odd, topic_network(hotline, 0), compare_networks(hotline, 0, 1)):
        picture = draw(network, ODD_TITLE, index=2, by_facet=True)
        assert pinned_svg(picture.to_json()) == to_svg(picture)


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("boxes", "fill", "url(#elsewhere)"),
        ("boxes", "x", '0" onload="x'),
        ("boxes", "y", float("nan")),
        ("boxes", "width", -1),
        ("boxes", "label", ["a"]),
        ("lines", "a", 99),
        ("lines", "b", -1),
        ("lines", "stroke", 5),
        ("legend", "fill", "#123456\n"),
    ],
)
def test_a_pin_with_a_bad_field_is_refused(odd, part, field, value):
    content = json.loads(draw(odd).to_json())
    content[part][0][field] = value
    with pytest.raises(tv.TextvizError, match="damaged"):
        pinned_svg(json.dumps(content))


@pytest.mark.parametrize("content", ["", "[]", "null", "{}", '{"title": 1}', "[" * 100_000], ids=range(6))
def test_a_pin_that_is_no_network_is_refused(content):
    with pytest.raises(tv.TextvizError, match="damaged"):
        pinned_svg(content)


def test_the_command_writes_each_labels_network(hotline, tmp_path):
    assert main(["network", HOTLINE, "--pairs", "10", "--out", str(tmp_path)]) == 0
    pairs = pd.read_csv(tmp_path / "pairs.csv")
    assert pairs["network"].unique().tolist() == hotline.names
    assert pairs["probability"][:10].tolist() == pytest.approx(
        hotline.top_pairs(0, 10)["probability"].tolist(), rel=1e-4
    )
    assert len(list(tmp_path.glob("*.svg"))) == len(list(tmp_path.glob("*.graphml"))) == 8
    assert "施工" in (tmp_path / "01-噪声扰民.svg").read_text("utf-8")


def test_the_command_follows_a_projects_names_and_settings(hotline, tmp_path):
    chosen = {"source": "topics", "n_pairs": 10}
    project = tv.Project(hotline.terms.corpus, topics=tv.TopicSettings(n_topics=3), network=chosen)
    tv.save_project(project, tmp_path / "p.textviz")
    assert main(["network", str(tmp_path / "p.textviz"), "--only", "2", "--out", str(tmp_path)]) == 0
    assert pd.read_csv(tmp_path / "pairs.csv")["network"].tolist() == [project.model.titles[1]] * 10


@pytest.mark.parametrize("n_documents", [1, 2, 5])
def test_the_command_takes_tiny_corpora(n_documents, tmp_path):
    rows = pd.read_csv(HOTLINE).head(n_documents)[["text"]]
    rows.to_csv(tmp_path / "tiny.csv", index=False)
    assert main(["network", str(tmp_path / "tiny.csv"), "--out", str(tmp_path / "out")]) == 0
    words = pd.read_csv(tmp_path / "out" / "words.csv")["word"]
    assert set(words) <= set(tv.preprocess(tv.read(tmp_path / "tiny.csv")).vocabulary)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--window", "0"], "from 1 to 10"),
        (["--only", "none"], "供暖"),
        (["--min-label-size", "999"], "label"),
    ],
)
def test_the_command_says_what_to_mend(options, message, tmp_path, capsys):
    assert main(["network", HOTLINE, *options, "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()
