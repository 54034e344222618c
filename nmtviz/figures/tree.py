"""The beam search as a tree, in which a shared beginning appears once and branches read across."""

from collections import Counter
from collections.abc import Sequence

from nmtviz.figures.markup import (
    EM,
    NEUTRAL,
    TARGET,
    Html,
    el,
    picture,
    stepper,
    svg,
    table,
    text_width,
)
from nmtviz.lesson.wording import percent
from nmtviz.results import Node
from nmtviz.text.words import END_MARK

ROW = 27
FORK = 20  # room before a word for the line that leads to it
BADGE_PADDING = 0.6  # ems, around the rank that ends a guess
NEVER = 10**6


class Layout:
    """A word follows its parent on the same row, or forks to the first row below with room."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.children: dict[int, list[int]] = {i: [] for i in range(-1, len(nodes))}
        # The best translation that each node leads to, and the last step at which it led anywhere.
        self.rank = [NEVER if node.hypothesis is None else node.hypothesis for node in nodes]
        self.last = [node.step for node in nodes]
        for i, node in reversed(list(enumerate(nodes))):
            self.children[node.parent].append(i)
            if node.parent >= 0:
                self.rank[node.parent] = min(self.rank[node.parent], self.rank[i])
                self.last[node.parent] = max(self.last[node.parent], self.last[i])
        for children in self.children.values():
            children.sort(key=lambda i: (self.rank[i], -self.last[i], -nodes[i].probability))
            children[1:] = sorted(children[1:], key=self.last.__getitem__)  # short ones fit nearest
        self.start: dict[int, float] = {}
        self.end: dict[int, float] = {-1: 0}
        for i, node in enumerate(nodes):
            gap = FORK if self.children[node.parent][1:] else 4
            self.start[i] = self.end[node.parent] + gap
            padding = BADGE_PADDING if node.word == END_MARK else 0
            self.end[i] = self.start[i] + EM * (text_width(label(node)) + padding)
        self.row = {-1: 0}
        self._place()

    def _place(self) -> None:
        # Forks are placed from right to left, so each row only needs its leftmost taken point.
        taken: dict[int, float] = {}
        waiting = self.children[-1][::-1]
        while waiting:
            chain = [waiting.pop()]
            parent = self.nodes[chain[0]].parent
            while self.children[chain[-1]]:
                chain.append(self.children[chain[-1]][0])
            row = self.row[parent] + 1 if taken else self.row[parent]
            while taken.get(row, NEVER) < self.end[chain[-1]] + 8:
                row += 1
            for crossed in range(self.row[parent], row + 1):
                taken[crossed] = min(taken.get(crossed, NEVER), self.end[parent])
            for i in chain:
                self.row[i] = row
                waiting += self.children[i][:0:-1]


def label(node: Node) -> str:
    if node.word == END_MARK:
        return "=" if node.hypothesis is None else str(node.hypothesis + 1)
    return f"{node.word} ×" if node.pruned else node.word


def view(nodes: Sequence[Node], chosen: int = 0, edits: str = "") -> Html:
    layout = Layout(nodes)
    lit = set()
    at = next(i for i, node in enumerate(nodes) if node.hypothesis == chosen)
    while at >= 0:
        lit.add(at)
        at = nodes[at].parent
    steps = max(node.step for node in nodes) + 1
    drawn = (_node(layout, i, i in lit) for i in reversed(range(len(nodes))))
    width, height = max(layout.end.values()) + 4, ROW * (max(layout.row.values()) + 1)
    dropped = Counter(node.step + 1 for node in nodes if node.pruned)
    ended = Counter(node.step for node in nodes if node.word == END_MARK)

    def caption(step: int) -> str:
        finished = sum(count for at, count in ended.items() if at <= step)
        counts = {"dropped here": dropped[step], "finished so far": finished}
        events = ", ".join(f"{count} {event}" for event, count in counts.items() if count)
        return f"Step {step + 1} of {steps}: {events}" if events else f"Step {step + 1} of {steps}"

    captions = list(map(caption, range(steps)))
    rows = (
        (
            node.step + 1,
            nodes[node.parent].word if node.parent >= 0 else "",
            label(node),
            percent(node.probability),
        )
        for node in nodes
    )
    spoken = table("Every word the search tried", ["Step", "After", "Word", "Chance"], rows)
    title = "Every guess it tried. Faded branches were dropped at the ×."
    tree = picture("tree", title, svg("tree scroll", width, height, drawn), spoken, edits)
    return stepper("search", "Search step", captions, steps - 1, tree)


def _node(layout: Layout, index: int, lit: bool) -> Html:
    node, start, end = layout.nodes[index], layout.start[index], layout.end[index]
    y, parent_y = (ROW * (layout.row[i] + 0.5) for i in (index, node.parent))
    fork = layout.end[node.parent] + 2
    turn = f"M{fork:.0f} {parent_y}h4V{y - 6}q0 6 6 6" if y != parent_y else f"M{fork:.0f} {y}"
    ends, dies = node.word == END_MARK, layout.rank[index] == NEVER
    box = {
        "x": start - 2,
        "y": y - 12,
        "width": end - start + 4,
        "height": 24,
        "rx": 13 if ends else 4,
    }
    return el(
        "g",
        "node lit" if lit else "node",
        el("title", "", f"{node.word}: {percent(node.probability)} likely here"),
        start - fork > 4
        and el(
            "path", "", d=f"{turn}H{start - 3:.0f}", fill="none", stroke=NEUTRAL, stroke_width=1.5
        ),
        (lit or ends) and el("rect", "", fill=TARGET if lit else NEUTRAL, fill_opacity=0.25, **box),
        el("text", "", label(node), x=(start + end) / 2, y=y + 6.5, text_anchor="middle"),
        opacity=0.42 if dies else None,
        data_from=node.step,
        data_until=layout.last[index] + 1 if dies else None,
        data_send=None if dies else {"choose": layout.rank[index]},
    )
