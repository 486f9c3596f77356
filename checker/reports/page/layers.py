"""Lay a dependency graph out in layers, from the inputs at the top to the rules at the bottom."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from unicodedata import east_asian_width

from checker.prover.verdict import Verdict
from checker.reports.page.coverage import AFFECTED, GIVEN, UNCHECKED, CoverageRow

MAX_NODES_DRAWN = 250
MAX_LABEL = 32

WIDTH, BOX_HEIGHT = 1040, 26
_LAYER_HEIGHT, _GAP, _LETTER, _PADDING = 58, 14, 7.3, 18


@dataclass(eq=False)
class Box:
    """One node of the picture. `x` is its middle."""

    row: CoverageRow
    needs: list["Box"] = field(default_factory=list)
    users: list["Box"] = field(default_factory=list)
    layer: int = 0
    x: float = WIDTH / 2

    @property
    def label(self) -> str:
        name = self.row.node.name
        return name if len(name) <= MAX_LABEL else f"{name[: MAX_LABEL - 1]}…"

    @property
    def width(self) -> float:
        return _PADDING + _LETTER * sum(1.7 if east_asian_width(letter) in "WF" else 1 for letter in self.label)

    @property
    def y(self) -> int:
        return 4 + self.layer * _LAYER_HEIGHT

    def edges(self, *, spreading: bool) -> str:
        """The SVG path of the arriving edges: either those that carry a fault, or the others."""
        curves = []
        for source in self.needs:
            if spreading != ({source.row.state, self.row.state} <= {Verdict.REFUTED, AFFECTED}):
                continue
            top = source.y + BOX_HEIGHT
            middle = (top + self.y) // 2
            curves.append(f"M{source.x:.0f} {top}C{source.x:.0f} {middle} {self.x:.0f} {middle} {self.x:.0f} {self.y}")
        return "".join(curves)


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    left_out: int

    @property
    def height(self) -> int:
        return max(box.y for box in self.boxes) + BOX_HEIGHT + 4

    @property
    def left(self) -> int:
        return int(min(box.x - box.width / 2 for box in self.boxes)) - 4

    @property
    def width(self) -> int:
        return int(max(box.x + box.width / 2 for box in self.boxes)) + 4 - self.left


def draw(rows: list[CoverageRow]) -> Drawing | None:
    """Lays out `rows`, which are in dependency order. Inputs and constants that nothing uses are not drawn."""
    needed = {name for row in rows for name in row.node.needs}
    relevant = [row for row in rows if row.state != GIVEN or row.node.name in needed]
    boxes = _connect(_most_telling(relevant))
    if not boxes:
        return None
    layers = _layers(boxes)
    for downward in (True, False, True, False, True):
        for layer in layers if downward else reversed(layers):
            _spread(layer, downward)
    return Drawing([box for layer in layers for box in layer], len(relevant) - len(boxes))


def _most_telling(rows: list[CoverageRow]) -> list[CoverageRow]:
    """Chooses the rows to draw if there are too many. Refuted and undecided ones come first."""
    rank = {"refuted": 0, "unknown": 1, "tested": 2, UNCHECKED: 3}
    kept = sorted(range(len(rows)), key=lambda number: rank.get(rows[number].state, 4))[:MAX_NODES_DRAWN]
    return [rows[number] for number in sorted(kept)]


def _connect(rows: list[CoverageRow]) -> list[Box]:
    boxes = [Box(row) for row in rows]
    named = {box.row.node.name: box for box in boxes if box.row.node.is_name}
    for box in boxes:
        box.needs = [named[name] for name in box.row.node.needs if name in named]
        for source in box.needs:
            source.users.append(box)
    return boxes


def _layers(boxes: list[Box]) -> list[list[Box]]:
    """Each box goes below what it needs. One that needs nothing goes just above its first user, to shorten edges."""
    filled: defaultdict[int, float] = defaultdict(float)

    def place(box: Box, layer: int, direction: int) -> None:
        while filled[layer] + box.width > WIDTH:
            layer += direction
        filled[layer] += box.width + _GAP
        box.layer = layer

    for box in boxes:
        if box.needs:
            place(box, 1 + max(source.layer for source in box.needs), 1)
    for box in boxes:
        if not box.needs:
            place(box, min((user.layer for user in box.users), default=1) - 1, -1)
    layers = [[box for box in boxes if box.layer == layer] for layer in sorted({box.layer for box in boxes})]
    for number, layer in enumerate(layers):
        for box in layer:
            box.layer = number
    return layers


def _spread(layer: list[Box], downward: bool) -> None:
    """Put each box near its neighbours, without overlaps, and inside the picture."""
    wanted = {}
    for box in layer:
        neighbours = (box.needs or box.users) if downward else (box.users + box.needs)
        wanted[box] = fmean(other.x for other in neighbours) if neighbours else box.x
    layer.sort(key=wanted.__getitem__)
    room = min(2 * _GAP, (WIDTH - sum(box.width for box in layer)) / max(len(layer) - 1, 1))
    edge = float("-inf")
    for box in layer:
        box.x = max(wanted[box], edge + box.width / 2)
        edge = box.x + box.width / 2 + room
    drift = fmean(box.x - wanted[box] for box in layer)
    edge = 0
    for box in layer:
        box.x = max(box.x - drift, edge + box.width / 2)
        edge = box.x + box.width / 2 + room
    edge = WIDTH
    for box in reversed(layer):
        box.x = min(box.x, edge - box.width / 2)
        edge = box.x - box.width / 2 - room
