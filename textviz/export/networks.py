"""Networks as files."""

import io
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from textviz import progress
from textviz.analysis.network.coword import Coword
from textviz.analysis.network.graph import Network, facet_letter
from textviz.checks import require_type
from textviz.export.tables import csv_bytes
from textviz.files import write_file
from textviz.plots.network.interactive import to_html
from textviz.plots.network.picture import Picture, draw_all
from textviz.plots.network.svg import to_svg, xml_safe

Networks = Mapping[int, tuple[str, Network]]  # titles and networks, by the place of their label or topic


def graphml_bytes(network: Network, picture: Picture) -> bytes:
    """With the positions, sizes and colours that Gephi reads."""
    import networkx as nx

    graph = network.to_networkx()
    graph.name = xml_safe(picture.title)
    for box in picture.boxes:
        label, shades = xml_safe(box.word), dict(zip("rgb", bytes.fromhex(box.fill[1:]), strict=True))
        # Gephi shows `label` and Cytoscape `name`; Gephi's y points up.
        graph.nodes[box.word].update(label=label, name=label, x=box.x, y=-box.y, size=box.size, **shades)
    file = io.BytesIO()
    nx.write_graphml_xml(nx.convert_node_labels_to_integers(graph), file)
    # Gephi would take the key "d3", whatever it holds, for the label, as yEd writes it.
    return re.sub(rb'(<key id|<data key)="d', rb'\1="k', file.getvalue())


def matrix_table(network: Coword, measure: str = "count") -> pd.DataFrame:
    """Its matrix, with the words in a first column that has no heading, as UCINET and Gephi read it."""
    table = network.matrix(measure).rename_axis(" ").reset_index()
    table.attrs["own_headings"] = True  # they are the user's words, also such as "first" or "count"
    return table


def _table(networks: Networks, rows: Callable[[Network], pd.DataFrame]) -> bytes:
    tables = [rows(network).assign(network=title) for title, network in networks.values()]
    whole = pd.concat(tables)
    return csv_bytes(whole[["network", *whole.columns[:-1]]])


def _words(network: Network) -> pd.DataFrame:
    if isinstance(network, Coword):
        return network.centralities()
    return network.nodes.assign(facet=list(map(facet_letter, network.facets)))


def write_networks(
    networks: Networks, folder: Path | str, *, title: str = "", by_facet: bool = False
) -> None:
    """Writes networks.html, pairs.csv and words.csv, and an SVG and a GraphML file for each network.

    A co-word network also gets its matrices of counts and of association strength.

    networks  each label's or topic's title and Network, by its place in the PairModel
    folder    where to write; it is made if it is missing
    title     of the HTML page
    by_facet  colour the words by community
    """
    require_type("networks", networks, Mapping)

    def write(name: str, content: bytes) -> None:
        write_file(Path(folder) / name, content)

    pictures = draw_all(networks, by_facet=by_facet)
    for (index, (name, network)), picture in zip(networks.items(), pictures, strict=True):
        stem = "-".join([f"{index + 1:02}", *re.findall(r"\w+", name.removeprefix(f"{index + 1}. "))])[:60]
        write(f"{stem}.svg", to_svg(picture).encode())
        write(f"{stem}.graphml", graphml_bytes(network, picture))
        if isinstance(network, Coword):
            for measure in ("count", "strength"):
                write(f"{stem}-matrix-{measure}.csv", csv_bytes(matrix_table(network, measure)))
    write("networks.html", to_html(pictures, title).encode())
    write("pairs.csv", _table(networks, lambda x: x.edges))
    write("words.csv", _table(networks, _words))
    progress.report(1)
