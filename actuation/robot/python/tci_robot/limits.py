"""Turns a cmd message into a typed command that is within the robot's limits."""

from collections.abc import Callable
from typing import cast, get_args

from tci_robot import commands
from tci_robot.clock import seconds, since
from tci_robot.job import UnreachableError
from tci_robot.message import Message
from tci_robot.robot import Robot

_LONGEST_POSE_NAME = 16


def command_of(m: Message, robot: Robot, now: int) -> object:
    """Raises UnreachableError for a command that makes no sense, or that goes further than the robot may."""
    if min(m.force, m.speed, m.spin, m.count, m.s, 0 if m.do == "strafe" else m.m) < 0:
        raise UnreachableError("a force, speed, count, time or distance is negative")
    aim = commands.Aim(m.cam, m.px, m.size, m.ray, seconds() - since(now, m.at) / 1000, m.kind, m.box)
    force, speed, spin = _cap(m.force, robot.max_force), _cap(m.speed, robot.max_speed), _cap(m.spin, robot.max_spin)
    makers: dict[str, Callable[[], object]] = {
        "press": lambda: commands.Press(aim, force, m.count or 1),
        "hold": lambda: commands.Hold(aim, force, m.s),
        "flip": lambda: commands.Flip(aim, force, _direction(m)),
        "rotate": lambda: commands.Rotate(aim, force, m.deg, m.detents),
        "swipe": lambda: commands.Swipe(aim, force, _direction(m), _travel(m, robot)),
        "approach": lambda: commands.Approach(aim, _cap(m.m, robot.max_travel), speed, spin),
        "locate": lambda: commands.Locate(aim),
        "back_up": lambda: commands.Drive(_travel(m, robot), speed),
        "strafe": lambda: commands.Drive(_travel(m, robot), speed),
        "turn": lambda: commands.Turn(m.deg, spin),
        "look": lambda: commands.Look(m.pan, m.tilt, spin),
        "retract": commands.Retract,
        "mark": lambda: commands.Mark(_pose(m)),
        "return_to": lambda: commands.ReturnTo(_pose(m), speed, spin),
        "go_to": lambda: commands.GoTo(_place(m, robot), speed, spin),
        "has_place": lambda: _place(m, robot),
    }
    return makers[m.do]()


def _cap(asked: float, limit: float) -> float:
    return float(min(asked or limit, limit))


def _travel(m: Message, robot: Robot) -> float:
    if abs(m.m) > robot.max_travel:
        raise UnreachableError(f"{abs(m.m)} m is over max_travel, {robot.max_travel} m")
    return float(m.m)


def _direction(m: Message) -> commands.Direction:
    if m.dir not in get_args(commands.Direction):
        raise UnreachableError(f"{m.dir!r} is not up, down, left or right")
    return cast("commands.Direction", m.dir)


def _pose(m: Message) -> str:
    if len(m.pose) > _LONGEST_POSE_NAME:
        raise UnreachableError(f"a pose's name is over {_LONGEST_POSE_NAME} characters")
    return m.pose


def _place(m: Message, robot: Robot) -> str:
    """The robot's own spelling of the place."""
    places = robot.places()
    for place in places:
        if place.casefold() == m.place.casefold():
            return place
    raise UnreachableError(f"there is no place {m.place!r}; there are {', '.join(places)}")
