"""Boxes, and the controls that they bound."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A Picture is height x width x RGB. Floats are pictures from 0 to 1, masks and network inputs.
Picture = NDArray[np.uint8]
Floats = NDArray[np.float32]


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @staticmethod
    def around(x: float, y: float, w: float, h: float) -> "Box":
        return Box(x - w / 2, y - h / 2, x + w / 2, y + h / 2)

    @property
    def w(self) -> float:
        return self.x2 - self.x1

    @property
    def h(self) -> float:
        return self.y2 - self.y1

    @property
    def x(self) -> float:
        return (self.x1 + self.x2) / 2

    @property
    def y(self) -> float:
        return (self.y1 + self.y2) / 2

    @property
    def side(self) -> float:
        """The shorter side."""
        return min(self.w, self.h)

    def part(self, u1: float, v1: float, u2: float, v2: float) -> "Box":
        """A box given in shares of this one's width and height."""
        return Box(self.x1 + u1 * self.w, self.y1 + v1 * self.h, self.x1 + u2 * self.w, self.y1 + v2 * self.h)

    def inset(self, by: float) -> "Box":
        return Box(self.x1 + by, self.y1 + by, self.x2 - by, self.y2 - by)

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x1 + dx, self.y1 + dy, self.x2 + dx, self.y2 + dy)

    def scaled(self, across: float, down: float | None = None) -> "Box":
        return Box.around(self.x, self.y, self.w * across, self.h * (down or across))

    def square(self) -> "Box":
        return Box.around(self.x, self.y, self.side, self.side)

    def grid(self, columns: int, rows: int) -> list["Box"]:
        return [self.part(i / columns, j / rows, (i + 1) / columns, (j + 1) / rows) for j in range(rows) for i in range(columns)]

    def shared(self, other: "Box") -> float:
        """The area that both boxes cover."""
        return max(0, min(self.x2, other.x2) - max(self.x1, other.x1)) * max(0, min(self.y2, other.y2) - max(self.y1, other.y1))

    def iou(self, other: "Box") -> float:
        shared = self.shared(other)
        return shared / (self.w * self.h + other.w * other.h - shared + 1e-9)


# The detector's kinds. A switch plate holds other controls, so it has outputs of its own.
KINDS = ["key", "name plate", "rocker", "lever", "knob", "slider", "display", "lamp", "socket", "keyhole", "fire alarm"]
SWITCH_PLATE = "switch plate"
# UNLABELLED marks a region whose controls have no boxes. It teaches nothing about them.
UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Control:
    box: Box
    kind: str
    # The key reader's answers, or None where nobody knows them.
    name: str | None = None
    lit: bool | None = None
