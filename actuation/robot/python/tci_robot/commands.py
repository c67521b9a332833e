"""What a handler is asked to do. Units are metres, seconds, newtons and degrees.

A force, speed or spin is the most that the robot may use. It is above zero, and within the robot's own limit.
"""

from dataclasses import dataclass
from typing import Literal

from tci_robot.clock import seconds

Direction = Literal["up", "down", "left", "right"]


@dataclass(frozen=True)
class Aim:
    """A point in one camera frame, in the sensor's own optical frame: x right, y down, z forward."""

    camera: str
    pixel: tuple[int, int]
    size: tuple[int, int]
    """The frame's width and height."""
    ray: tuple[float, float, float] | None
    """A unit vector, when tci knows the lens."""
    captured: float
    """On the kit's own clock. Use age."""
    kind: str = ""
    """Such as key, rocker, lever or knob, when tci knows it."""
    box: tuple[int, int, int, int] | None = None
    """The whole control, as x1, y1, x2, y2. The pixel is where on it to touch, which need not be its middle."""

    def age(self) -> float:
        """The seconds from the frame's capture until now."""
        return seconds() - self.captured


@dataclass(frozen=True)
class Press:
    """Press and let go, count times."""

    aim: Aim
    force: float
    count: int


@dataclass(frozen=True)
class Hold:
    """Press, and let go after a time."""

    aim: Aim
    force: float
    seconds: float


@dataclass(frozen=True)
class Flip:
    """Move a lever, in a direction as the camera sees it."""

    aim: Aim
    force: float
    direction: Direction


@dataclass(frozen=True)
class Rotate:
    """Turn a knob by degrees or by detents. Clockwise is positive."""

    aim: Aim
    force: float
    degrees: float
    detents: int


@dataclass(frozen=True)
class Swipe:
    """Slide along a surface, in a direction as the camera sees it."""

    aim: Aim
    force: float
    direction: Direction
    metres: float


@dataclass(frozen=True)
class Approach:
    """Go to where the point could be operated, unless that is further than metres."""

    aim: Aim
    metres: float
    speed: float
    spin: float


@dataclass(frozen=True)
class Locate:
    """Say how far away a point is, and move nothing."""

    aim: Aim


@dataclass(frozen=True)
class Drive:
    """Back up, or strafe with left positive."""

    metres: float
    speed: float


@dataclass(frozen=True)
class Turn:
    """Turn on the spot. Left is positive."""

    degrees: float
    spin: float


@dataclass(frozen=True)
class Look:
    """Set the head's angles from straight ahead. Left and up are positive."""

    pan: float
    tilt: float
    spin: float


@dataclass(frozen=True)
class Retract:
    """Take the arm out of the view."""


@dataclass(frozen=True)
class Mark:
    """Store the pose of base and head under a name."""

    pose: str


@dataclass(frozen=True)
class ReturnTo:
    """Go back to a marked pose."""

    pose: str
    speed: float
    spin: float


@dataclass(frozen=True)
class GoTo:
    """Go to one of the robot's places, by its own navigation."""

    place: str
    speed: float
    spin: float
