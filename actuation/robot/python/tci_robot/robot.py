"""The class that a robot's owner subclasses."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tci_robot import commands
from tci_robot.endpoint import Abilities
from tci_robot.job import Job

ACTIONS = (
    *("press", "hold", "flip", "rotate", "swipe"),
    *("approach", "locate", "back_up", "strafe", "turn", "look", "retract", "mark", "return_to", "go_to"),
)
# Beats come every 200 ms, so a shorter lapse would end the lease whenever one came a little late.
_SHORTEST_LAPSE_MS, _LONGEST_LAPSE_MS = 300, 1000
_FURTHEST = 1e6  # Metres. It keeps a result within a message.


@dataclass(frozen=True)
class Located:
    """The answer to a locate. Leave out what is not known."""

    range: float = 0
    """Metres from the camera."""
    reachable: bool | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.range < _FURTHEST:
            raise ValueError(f"a range of {self.range} is no distance in metres; use Located() when it is unknown")


class Robot(ABC):
    """A robot offers the actions whose methods it has, and must have halt.

    Each action is a plain blocking method, run on a worker thread, one at a time. It returns when the
    motion has ended, or raises NoContactError, UnreachableError, BlockedError or RunstoppedError.
    """

    name: str = "robot"
    max_force: float = 8
    """Newtons."""
    max_travel: float = 1
    """Metres in one move."""
    max_reach: float = 0
    """Metres from the camera to the furthest control, or 0 if that is unknown."""
    max_speed: float = 0.2
    """Metres a second."""
    max_spin: float = 45
    """Degrees a second."""

    @abstractmethod
    def halt(self) -> None:
        """Tells every motor to stop, and returns at once.

        It is called while a handler runs on another thread, so it must take no lock that a handler holds
        for long. It is also called when nothing moves, and more than once.
        """

    def actions(self) -> tuple[str, ...]:
        """The actions on offer. Override it where they depend on what is fitted."""
        return tuple(action for action in ACTIONS if callable(getattr(self, action, None)))

    def places(self) -> Collection[str]:
        """The names that go_to takes. The kit refuses any other, and tells tci so before anything moves."""
        return ()

    if TYPE_CHECKING:  # These exist only where a subclass writes them, and a type checker holds it to these forms.

        def press(self, command: commands.Press, job: Job) -> None: ...
        def hold(self, command: commands.Hold, job: Job) -> None: ...
        def flip(self, command: commands.Flip, job: Job) -> None: ...
        def rotate(self, command: commands.Rotate, job: Job) -> None: ...
        def swipe(self, command: commands.Swipe, job: Job) -> None: ...
        def approach(self, command: commands.Approach, job: Job) -> None: ...
        def locate(self, command: commands.Locate, job: Job) -> Located: ...
        def back_up(self, command: commands.Drive, job: Job) -> None: ...
        def strafe(self, command: commands.Drive, job: Job) -> None: ...
        def turn(self, command: commands.Turn, job: Job) -> None: ...
        def look(self, command: commands.Look, job: Job) -> None: ...
        def retract(self, command: commands.Retract, job: Job) -> None: ...
        def mark(self, command: commands.Mark, job: Job) -> None: ...
        def return_to(self, command: commands.ReturnTo, job: Job) -> None: ...
        def go_to(self, command: commands.GoTo, job: Job) -> None: ...


def abilities(robot: Robot, lapse_ms: int) -> Abilities:
    """What the robot declares. Raises ValueError for a robot that cannot be served safely."""
    kind, actions = type(robot).__name__, robot.actions()
    if not _SHORTEST_LAPSE_MS <= lapse_ms <= _LONGEST_LAPSE_MS:
        raise ValueError(f"the lapse is {lapse_ms} ms; use {_SHORTEST_LAPSE_MS} to {_LONGEST_LAPSE_MS}")
    if not actions:
        raise ValueError(f"{kind} offers no action; give it a method such as press(self, command, job)")
    for limit in ("max_force", "max_travel", "max_speed", "max_spin", "max_reach"):
        value = getattr(robot, limit)
        if not (0 < value < math.inf or (limit == "max_reach" and value == 0)):
            raise ValueError(f"{kind}.{limit} is {value}; use a number above 0")
    _check_method(robot, "halt")
    for action in actions:
        if action not in ACTIONS:
            raise ValueError(f"{kind} offers {action}, which is none of {', '.join(ACTIONS)}")
        _check_method(robot, action, "command", "job")
    if "go_to" in actions:
        if not robot.places():
            raise ValueError(f"{kind} offers go_to, and has no places; return their names from places(self)")
        actions = (*actions, "has_place")
    limits = float(robot.max_force), float(robot.max_travel), float(robot.max_reach)
    return Abilities(str(robot.name), tuple(actions), *limits, int(lapse_ms))


def _check_method(robot: Robot, name: str, *arguments: str) -> None:
    """Finds at the start a method that would fail, or silently do nothing, when it was needed."""
    method = getattr(robot, name, None)
    problem = f"{type(robot).__name__}.{name} must be a plain method, {name}({', '.join(('self', *arguments))})"
    if method is None or inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
        raise ValueError(problem)
    try:
        inspect.signature(method).bind(*arguments)
    except TypeError:
        raise ValueError(problem) from None
