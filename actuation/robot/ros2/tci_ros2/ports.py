"""All that the logic needs of ROS. Times are seconds on ROS's clock, and angles are radians."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from tci_ros2.geometry import Pose, Transform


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


class Navigation(Protocol):
    """Nav2."""

    def back_up(self, metres: float, speed: float, allowance: float) -> Goal:
        """Sends Nav2's BackUp. Both numbers are positive."""

    def drive_on_heading(self, metres: float, speed: float, allowance: float) -> Goal:
        """Sends Nav2's DriveOnHeading. Both numbers are positive."""

    def spin(self, angle: float, allowance: float) -> Goal:
        """Sends Nav2's Spin."""

    def navigate(self, frame: str, pose: Pose) -> Goal:
        """Sends Nav2's NavigateToPose."""

    def limit_speed(self, speed: float) -> None:
        """Caps the speed of Nav2's controller. Zero lifts the cap."""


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


class Ros(Clock, Frames, Wheels, Protocol):
    """All of them."""

    @property
    def nav2(self) -> Navigation:
        """It is there only with base: nav2, or with places."""

    @property
    def driver(self) -> Driver:
        """Without a Stretch, it has no runstop and no joints."""
