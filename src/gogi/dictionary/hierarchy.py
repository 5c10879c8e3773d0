"""A mutable graph of parents and children, by sense id."""

from collections import defaultdict
from collections.abc import Iterable

from gogi.dictionary.model import Edge, Link


class Hierarchy:
    def __init__(self, edges: Iterable[Edge | Link] = ()) -> None:
        self._parents, self._children = defaultdict[str, dict[str, None]](dict), defaultdict[str, dict[str, None]](dict)
        for edge in edges:
            self.add_edge(edge.child, edge.parent)

    def add_edge(self, child: str, parent: str) -> None:
        self._parents[child][parent] = self._children[parent][child] = None

    def remove_edge(self, child: str, parent: str) -> None:
        del self._parents[child][parent], self._children[parent][child]

    def list_parents(self, sense_id: str) -> list[str]:
        return list(self._parents.get(sense_id, ()))

    def list_children(self, sense_id: str) -> list[str]:
        return list(self._children.get(sense_id, ()))

    def list_roots(self) -> list[str]:
        """Return the senses that have children and no parent, those with the most children first."""
        roots = [
            sense_id for sense_id, children in self._children.items() if children and not self._parents.get(sense_id)
        ]
        return sorted(roots, key=lambda sense_id: -len(self._children[sense_id]))

    def list_path_from_root(self, sense_id: str) -> list[str]:
        """Return the ancestors of `sense_id` along each one's first parent, farthest first."""
        path = {sense_id: None}
        while (parent := next(iter(self._parents.get(sense_id, ())), sense_id)) not in path:
            path[sense_id := parent] = None
        return list(path)[:0:-1]

    def list_edges(self) -> list[Edge]:
        return [Edge(child, parent) for child, parents in self._parents.items() for parent in parents]

    def list_ancestors(self, sense_id: str) -> list[str]:
        """Return `sense_id` and its ancestors, nearest first."""
        ancestors, visited = [sense_id], {sense_id}
        for ancestor in ancestors:
            parents = [parent for parent in self._parents.get(ancestor, ()) if parent not in visited]
            visited.update(parents)
            ancestors += parents
        return ancestors


def break_cycles(edges: Iterable[Edge]) -> list[Edge]:
    """Return `edges` without each one that closes a cycle of earlier ones."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    if not (edges := list(edges)):
        return []
    indices: dict[str, int] = {}
    pairs = [[indices.setdefault(sense_id, len(indices)) for sense_id in edge] for edge in edges]
    graph = csr_array(([1] * len(pairs), tuple(zip(*pairs, strict=True))), (len(indices), len(indices)))
    components, hierarchy, retained = connected_components(graph, connection="strong")[1].tolist(), Hierarchy(), []
    for edge, (child, parent) in zip(edges, pairs, strict=True):
        if components[child] == components[parent]:  # only these edges can be on a cycle
            if edge.child in hierarchy.list_ancestors(edge.parent):
                continue
            hierarchy.add_edge(*edge)
        retained.append(edge)
    return retained
