"""All that the logic needs of ROS. Times are seconds on ROS's clock, and angles are radians."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from tci_ros2.geometry import Transform


@dataclass(frozen=True)
class GoalResult:
    """How an action ended."""

    succeeded: bool
    error_code: int = 0
    reason: str = ""


@dataclass(frozen=True)
class JointState:
    """Where the joints were at a time."""

    stamp: float
    positions: Mapping[str, float]


class Goal(Protocol):
    """An action that has been sent."""

    def result(self) -> GoalResult | None:
        """None until it has ended."""

    def cancel(self) -> None:
        """Asks for it to end, even if it has yet to be accepted, and does not wait."""


class Clock(Protocol):
    """ROS's clock."""

    def now(self) -> float:
        """The time."""

    def sleep(self, seconds: float) -> None:
        """Waits."""


class Frames(Protocol):
    """The tf tree."""

    def transform(self, target: str, source: str, stamp: float | None) -> Transform | None:
        """From source into target at a time, or at the latest one. None if that is not known."""


class Wheels(Protocol):
    """The base."""

    def velocity(self, forward: float, turning: float) -> None:
        """Publishes on cmd_vel."""

    def back_up(self, metres: float, speed: float, allowance: float) -> Goal:
        """Sends Nav2's BackUp. Both numbers are positive."""

    def drive_on_heading(self, metres: float, speed: float, allowance: float) -> Goal:
        """Sends Nav2's DriveOnHeading. Both numbers are positive."""

    def spin(self, angle: float, allowance: float) -> Goal:
        """Sends Nav2's Spin."""


class Driver(Protocol):
    """Stretch's driver."""

    def runstopped(self) -> bool:
        """Whether the runstop is on."""

    def homed(self) -> bool:
        """Whether the joints are known to have been homed."""

    def joint_state(self) -> JointState | None:
        """The latest, if any has come."""

    def move_joints(self, positions: Mapping[str, float], speed: float, effort: float | None) -> Goal:
        """Sends one trajectory point. The effort is a contact threshold, in place of the driver's own."""

    def stop_joints(self) -> None:
        """Asks every joint to hold still, and does not wait."""


class Ros(Clock, Frames, Wheels, Driver, Protocol):
    """All of them."""
