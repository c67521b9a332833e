"""What a real robot's drivers would give: odometry that drifts, joints, a force sensor and depth."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from tci_robot.depth import Array, DepthImage, Lens
from tci_robot.physics import room
from tci_robot.physics.camera import Camera
from tci_robot.physics.world import PARKED, WRIST_PARKED, World
from tci_robot.stroke import TICK

_ARM, _HEAD, _BASE = ("ahead", "left", "up"), ("pan", "tilt"), ("x", "y", "yaw")
_BUMP = 0.03  # Metres by which the base has been kept from its goal.
_PLACES = {"hall": "rocker", "kitchen": "keypad", "workshop": "lever", "lounge": "gang", "laundry": "knob"}


@dataclass(frozen=True)
class Pose:
    """A base on the floor, in metres and degrees."""

    x: float = 0
    y: float = 0
    yaw: float = 0

    def then(self, step: "Pose") -> "Pose":
        """The pose after a step that is given in this one's own frame."""
        way = complex(step.x, step.y) * np.exp(1j * math.radians(self.yaw))
        return Pose(self.x + way.real, self.y + way.imag, self.yaw + step.yaw)

    def to(self, goal: "Pose") -> "Pose":
        """The step to another pose, turning the short way."""
        way = complex(goal.x - self.x, goal.y - self.y) * np.exp(-1j * math.radians(self.yaw))
        return Pose(way.real, way.imag, math.remainder(goal.yaw - self.yaw, 360))


class Hardware:
    """Positions are in the base's frame: x ahead, y left, z up. Each method that moves takes one tick."""

    def __init__(self, world: World, camera: Camera) -> None:
        self._world, self._camera = world, camera
        self._dice = Random(f"wheels {world.options.seed}")  # noqa: S311 - It is no secret.
        self._slip = self._dice.uniform(0.985, 1.015), self._dice.uniform(0.995, 1.005), self._dice.uniform(-0.6, 0.6)
        self.odometry = Pose()
        self.wrist = world.options.wrist
        self.parked: Array = np.array(list((WRIST_PARKED if self.wrist else PARKED).values()))
        self.places = tuple(_PLACES)
        self.lens = Lens.pinhole(room.SIZE, (room.FOCAL, room.FOCAL), (room.SIZE[0] / 2 - 0.5, room.SIZE[1] / 2 - 0.5))

    def drive(self, step: Pose) -> bool:
        """Moves the base, and reports whether it got there."""
        distance, turning, veer = self._slip
        true = self._true().then(Pose(step.x * distance, step.y * distance, step.yaw * turning + step.x * veer))
        self._world.advance(TICK, x=true.x, y=true.y, yaw=math.radians(true.yaw))
        self.odometry = self.odometry.then(step)
        x, y, _ = self._world.joints(*_BASE)
        if math.hypot(x - true.x, y - true.y) < _BUMP:
            return True
        self._world.advance(TICK, x=x, y=y)
        return False

    def navigate(self, place: str) -> Pose:
        """The step to a place, as a map and a laser would give it."""
        x, y, yaw = self._world.facing(_PLACES[place], 1)
        off = self._dice.uniform
        return self._true().to(Pose(x + off(-0.08, 0.08), y + off(-0.08, 0.08), math.degrees(yaw) + off(-6, 6)))

    def head(self) -> Array:
        """Pan and tilt, in degrees."""
        return np.degrees(self._goals(_HEAD))

    def turn_head(self, angles: Array) -> None:
        """Sends the head to a pan and a tilt."""
        self._world.advance(TICK, **dict(zip(_HEAD, np.radians(angles), strict=True)))

    def goal(self) -> Array:
        """Where the fingertip was last sent."""
        return self._goals(_ARM)

    def send(self, position: Array) -> None:
        """Sends the fingertip to a position."""
        self._world.advance(TICK, **dict(zip(_ARM, position, strict=True)))

    def force(self) -> float:
        """The newtons on the finger."""
        return float(self._world.data.sensordata[0])

    def twist(self, degrees: float) -> None:
        """Turns the finger about its own axis, clockwise as the robot sees it."""
        self._world.advance(TICK, roll=self._goals(("roll",))[0] + math.radians(degrees))

    def settle(self) -> None:
        """Lets every joint come to rest."""
        self._world.advance(10 * TICK)

    def depth(self) -> DepthImage:
        """The present depth image."""
        return DepthImage.of(self._camera.depth())

    def camera_pose(self) -> tuple[Array, Array]:
        """The rotation and the place of the optical frame, by the robot's calibration, which is a little wrong."""
        pan, tilt = (0, 0) if self.wrist else self._world.joints(*_HEAD)
        ahead = np.array([math.cos(pan) * math.cos(tilt), math.sin(pan) * math.cos(tilt), math.sin(tilt)])
        right = np.array([math.sin(pan), -math.cos(pan), 0])
        place = self._world.joints(*_ARM) + room.WRIST if self.wrist else np.array(room.HEAD)
        return np.column_stack([right, np.cross(ahead, right), ahead]), place

    def _goals(self, names: tuple[str, ...]) -> Array:
        return np.array([self._world.data.actuator(name).ctrl[0] for name in names])

    def _true(self) -> Pose:
        x, y, yaw = self._goals(_BASE)
        return Pose(x, y, math.degrees(yaw))
