"""Links to and from the graphs of NetworkX.

A node is an agent's id. Between two kinds, whose ids overlap, it is a pair such as ("wolves", 3).
"""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, TypeAlias

from throng import arrays, columns
from throng.arrays import Array
from throng.columns import NamedColumns
from throng.errors import InvalidInputError, warn
from throng.v1 import model_pb2

if TYPE_CHECKING:
    import networkx

Edges: TypeAlias = "NamedColumns | Iterable[Iterable[int]] | networkx.Graph"


def make_graph(
    links: model_pb2.LinkSet, agents: Mapping[str, Array], edges: Array
) -> "networkx.Graph":
    """`agents` has those of each kind at the links' ends."""
    import networkx

    def nodes(kind: str, ids: Array) -> list[Any]:
        return ids.tolist() if len(agents) == 1 else [(kind, it) for it in ids.tolist()]

    graph = networkx.DiGraph() if links.directed else networkx.Graph()
    graph.name = links.name
    for kind, rows in agents.items():
        graph.add_nodes_from(zip(nodes(kind, rows["id"]), _attributes(rows, 1), strict=True))
    ends = nodes(links.source, edges["source"]), nodes(links.target, edges["target"])
    graph.add_edges_from(zip(*ends, _attributes(edges, 2), strict=True))
    return graph


def edge_table(links: model_pb2.LinkSet, edges: Any) -> NamedColumns:
    """Gives named columns to a graph, or to pairs of ids."""
    # A graph's `edges` are a set, though they also have `items`.
    if isinstance(edges, Set | Iterator):
        edges = list(edges)
    if columns.is_table(edges):
        return edges  # type: ignore[no-any-return]
    if hasattr(edges, "is_directed"):
        return _from_graph(links, edges)
    pairs = arrays.converted(f"an end of {links.name}", edges, arrays.UINT)
    if pairs.shape != (0,) and pairs.shape[1:] != (2,):
        raise InvalidInputError(
            f"{links.name} takes a table with the columns source and target, a graph, or pairs of "
            f"ids, but not an array of the shape {pairs.shape}"
        )
    return dict(zip(("source", "target"), pairs.reshape(-1, 2).T, strict=True))


def _attributes(rows: Array, first: int) -> Iterable[dict[str, Any]]:
    """Yields each row's columns from `first` on."""
    names = (rows.dtype.names or ())[first:]
    return (dict(zip(names, row[first:], strict=True)) for row in rows.tolist())


def _from_graph(links: model_pb2.LinkSet, graph: "networkx.Graph") -> dict[str, list[Any]]:
    edges = list(graph.edges(data=True))
    if links.source != links.target:
        if not graph.is_directed():
            edges = [(a, b, it) if _is_of(links.source, a) else (b, a, it) for a, b, it in edges]
    elif links.directed and not graph.is_directed():
        edges += [(b, a, it) for a, b, it in edges]
    table = {
        "source": [_id(links, links.source, it[0]) for it in edges],
        "target": [_id(links, links.target, it[1]) for it in edges],
    }

    given = {key for *_, attributes in edges for key in attributes}
    fields = columns.link_types(links).keys() - table.keys()
    if unused := sorted(map(str, given - fields)):
        warn(f"{links.name} has no field for these attributes of the edges: {', '.join(unused)}")
    for key in sorted(given & fields):
        if lacking := next((it[:2] for it in edges if key not in it[2]), None):
            raise InvalidInputError(f"the edge {lacking} lacks {key!r}, which other edges have")
        table[key] = [attributes[key] for *_, attributes in edges]
    return table


def _is_of(kind: str, node: object) -> bool:
    return isinstance(node, tuple) and len(node) == 2 and node[0] == kind


def _id(links: model_pb2.LinkSet, kind: str, node: Any) -> int:
    if links.source == links.target:
        if isinstance(node, numbers.Integral):
            return int(node)
        raise InvalidInputError(
            f"the node {node!r:.80} is not an agent's id; "
            "networkx.convert_node_labels_to_integers numbers a graph's nodes"
        )
    if _is_of(kind, node) and isinstance(node[1], numbers.Integral):
        return int(node[1])
    raise InvalidInputError(
        f"{links.name} lead from nodes like ({links.source!r}, 0) to nodes like "
        f"({links.target!r}, 0), so {node!r:.80} cannot be at that end of one"
    )
