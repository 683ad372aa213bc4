"""A network as GraphML, with the positions, sizes and colours that Gephi reads."""

import io

from textviz.analysis.network.graph import Network
from textviz.plots.network.picture import Picture
from textviz.plots.network.svg import xml_safe


def graphml_bytes(network: Network, picture: Picture) -> bytes:
    import networkx as nx

    graph = network.to_networkx()
    graph.name = xml_safe(picture.title)
    for box in picture.boxes:
        label, shades = xml_safe(box.word), dict(zip("rgb", bytes.fromhex(box.fill[1:]), strict=True))
        # Gephi shows `label` and Cytoscape `name`; Gephi's y points up.
        graph.nodes[box.word].update(label=label, name=label, x=box.x, y=-box.y, size=box.size, **shades)
    file = io.BytesIO()
    nx.write_graphml_xml(nx.convert_node_labels_to_integers(graph), file, named_key_ids=True)
    return file.getvalue()
