"""Poses and transforms. Angles are radians here, as in ROS."""

import math
from dataclasses import dataclass

import numpy as np

from tci_robot.depth import Array, Surface


def wrap(angle: float) -> float:
    """The same direction, within half a turn of zero."""
    return math.remainder(angle, math.tau)


@dataclass(frozen=True)
class Pose:
    """A base on the floor."""

    x: float
    y: float
    yaw: float

    def shifted(self, metres: float, bearing: float) -> "Pose":
        """The pose moved along a bearing from its own x axis, without turning."""
        direction = self.yaw + bearing
        return Pose(self.x + metres * math.cos(direction), self.y + metres * math.sin(direction), self.yaw)

    def towards(self, other: "Pose") -> tuple[float, float]:
        """The distance to another pose, and its bearing from this one's x axis."""
        dx, dy = other.x - self.x, other.y - self.y
        return math.hypot(dx, dy), wrap(math.atan2(dy, dx) - self.yaw)


@dataclass(frozen=True)
class Transform:
    """Takes points from one frame into another, as they stood at a time."""

    stamp: float
    rotation: Array
    translation: Array

    def apply(self, surface: Surface) -> Surface:
        """The surface in the other frame."""
        return surface.moved(self.rotation, self.translation)

    def on_floor(self) -> Pose:
        """The frame's place and heading, seen from above."""
        yaw = math.atan2(self.rotation[1, 0], self.rotation[0, 0])
        return Pose(float(self.translation[0]), float(self.translation[1]), yaw)


def rotation_of(x: float, y: float, z: float, w: float) -> Array:
    """The matrix of a quaternion."""
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]], dtype=np.float64)
    rotation: Array = np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)
    return rotation
