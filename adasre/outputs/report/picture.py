"""The best-supported part of the graph, laid out so that no two names overlap: a tree for each connected part."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import log2

from adasre.outputs.graph import Graph

LINKS = 28
CANDIDATES = 2000  # the triples that links are chosen from
ROW, PILL, MARGIN = 38, 26, 6  # pixels
BEND, ARROW = 34, 8
NAME_WIDTH, LABEL_WIDTH, LABEL_SCALE = 190, 150, 0.88


@dataclass(frozen=True)
class Link:
    head: int
    tail: int
    relation: str
    support: int
    mutual: bool = False

    def other(self, entity: int) -> int:
        return self.tail if entity == self.head else self.head


@dataclass
class Node:
    name: str
    label: str
    width: float
    depth: int
    link: Link | None  # to its parent
    children: list["Node"] = field(default_factory=list)
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Edge:
    link: Link
    title: str
    branch: str  # an SVG path, like the next
    arrow: str  # from the head to the tail
    thickness: float
    label: tuple[str, float, float] | None  # and its centre


@dataclass(frozen=True)
class Cluster:
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    width: float
    height: float


def draw(graph: Graph) -> list[Cluster]:
    links_of: dict[int, list[Link]] = defaultdict(list)
    for link in _best_links(graph):
        links_of[link.head].append(link)
        links_of[link.tail].append(link)
    clusters, drawn = [], set[int]()
    for root in sorted(links_of, key=lambda entity: (-len(links_of[entity]), links_of[entity][0].head != entity)):
        if root not in drawn:
            nodes = _tree(graph, root, links_of)
            drawn.update(nodes)
            clusters.append(_cluster(nodes, list(dict.fromkeys(link for key in nodes for link in links_of[key]))))
    return sorted(clusters, key=lambda cluster: -len(cluster.nodes))


def _best_links(graph: Graph) -> list[Link]:
    """By support; among equals, those that join what is already drawn."""
    links: dict[tuple[int, int, str], Link] = {}
    for place, triple in enumerate(graph.triples.select(["relation", "support"]).slice(0, CANDIDATES).to_pylist()):
        head, tail, relation = int(graph.heads[place]), int(graph.tails[place]), triple["relation"]
        if head != tail and (tail, head, relation) in links:
            links[tail, head, relation] = replace(links[tail, head, relation], mutual=True)
        elif head != tail:
            links[head, tail, relation] = Link(head, tail, relation, triple["support"])
    waiting, chosen, shown = list(links.values()), list[Link](), set[int]()
    while waiting and len(chosen) < LINKS:
        best = max(waiting, key=lambda link: (link.support, link.head in shown or link.tail in shown))
        waiting.remove(best)
        chosen.append(best)
        shown.update((best.head, best.tail))
    return chosen


def _tree(graph: Graph, root: int, links_of: dict[int, list[Link]]) -> dict[int, Node]:
    def node(entity: int, depth: int, link: Link | None) -> Node:
        name = graph.entities["name"][entity].as_py()
        label = _shortened(name, NAME_WIDTH)
        return Node(name, label, round(_width(label)) + PILL, depth, link)

    nodes, queue = {root: node(root, 0, None)}, [root]
    for entity in queue:
        for link in sorted(links_of[entity], key=lambda link: link.relation):
            if (child := link.other(entity)) not in nodes:
                nodes[child] = node(child, nodes[entity].depth + 1, link)
                nodes[entity].children.append(nodes[child])
                queue.append(child)
    return nodes


def _cluster(nodes: dict[int, Node], links: list[Link]) -> Cluster:
    ordered = list(nodes.values())
    rows, right = _place_rows(ordered[0], 0), 0.0
    for depth in range(ordered[-1].depth + 1):
        column = [node for node in ordered if node.depth == depth]
        bend = BEND if len(column) > 1 else 0
        gaps = (_width(_label(node.link)) * LABEL_SCALE + bend + 4 * ARROW for node in column if node.link)
        left = right + round(max(gaps, default=MARGIN))
        for node in column:
            node.x = left
        right = left + max(node.width for node in column)
    edges = [_edge(link, nodes[link.head], nodes[link.tail]) for link in links]
    spare = BEND if any(edge.label is None for edge in edges) else 0
    return Cluster(ordered, edges, right + MARGIN + spare, rows * ROW + spare / 2)


def _place_rows(node: Node, row: int) -> int:
    """Leaves take a row each from `row` on, and a parent sits amid its children. Returns the next free row."""
    first = row
    for child in node.children:
        row = _place_rows(child, row)
    row = max(row, first + 1)
    node.y = (first + row) * ROW / 2
    return row


def _edge(link: Link, head: Node, tail: Node) -> Edge:
    near, far = (head, tail) if head.depth <= tail.depth else (tail, head)
    start, end = (near.x + near.width + 2, near.y), (far.x - 2, far.y)
    branch, label = "", None
    if far.link is link:
        if len(near.children) > 1:  # the arrow starts past the fork, where it is this link's alone
            fork, start = start, (start[0] + BEND, far.y)
            branch = _curve(fork, (fork[0] + BEND / 2, near.y), (fork[0] + BEND / 2, far.y), start)
        points = [start, start, end, end]
        label = (_label(link), (start[0] + end[0]) / 2, far.y - 6)
    elif near.depth == far.depth:
        end = (far.x + far.width + 2, far.y)
        reach = max(start[0], end[0]) + BEND
        points = [start, (reach, near.y), (reach, far.y), end]
    else:  # sags, to stay clear of the tree's own links
        points = [
            (start[0], near.y + 8),
            (start[0] + BEND, near.y + 22),
            (end[0] - BEND, far.y + 22),
            (end[0], far.y + 8),
        ]
    title = f"{head.name} — {link.relation} — {tail.name} (support {link.support:,})"
    thickness = round(min(1.2 + log2(link.support) / 2, 3.5), 1)
    return Edge(link, title, branch, _curve(*(points if near is head else points[::-1])), thickness, label)


def _curve(*points: tuple[float, float]) -> str:
    first, *rest = (f"{x:g} {y:g}" for x, y in points)
    return f"M{first} C{' '.join(rest)}"


def _label(link: Link) -> str:
    return _shortened(link.relation, LABEL_WIDTH)


def _shortened(text: str, width: float) -> str:
    kept = text[: int(width)]
    while _width(kept) > width:
        kept = kept[:-1]
    return text if kept == text else f"{kept.rstrip()}…"


def _width(text: str) -> float:
    """Generous, in pixels at 13 px, since the reader's font is unknown."""
    wide = sum(char in "mwMW" or unicodedata.east_asian_width(char) in "WF" for char in text)
    return 6.8 * len(text) + 2 * sum(map(str.isupper, text)) + 6.2 * wide
