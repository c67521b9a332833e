"""Where to stand, and a press that stops at a force. Positions are in any one frame whose z is up. It needs numpy."""

import math
from typing import Protocol

import numpy as np

from tci_robot.depth import Array, Surface
from tci_robot.job import BlockedError, Job, NoContactError, UnreachableError

TICK = 0.02
"""The seconds between one position for the fingertip and the next."""
TOUCH = 0.5
"""The newtons from which the fingertip has touched something."""
_MOST_SLOPE = 0.7  # The z of a normal. A flatter surface has no front to stand at.
_CLEARANCE, _OVERTRAVEL = 0.035, 0.02
_TRAVEL_SPEED, _STROKE_SPEED = 0.4, 0.05
_DWELL = 0.15


class Finger(Protocol):
    """What an arm must offer."""

    def goal(self) -> Array:
        """Where the fingertip was last sent."""

    def send(self, position: Array) -> None:
        """Sends the fingertip to a position that is at most a centimetre away, and does not wait."""

    def force(self) -> float:
        """The newtons on the fingertip."""


def stand_off(surface: Surface, metres: float) -> tuple[float, float, float]:
    """The x, y and heading in degrees of a base that stands square to an upright surface, so far from its point."""
    x, y, z = surface.normal
    if abs(z) > _MOST_SLOPE:
        raise UnreachableError("the surface lies flat, so it has no front to stand at")
    away = metres / math.hypot(x, y)
    return float(surface.point[0] + away * x), float(surface.point[1] + away * y), math.degrees(math.atan2(-y, -x))


def guarded_move(job: Job, finger: Finger, to: Array, force: float = math.inf, speed: float = _TRAVEL_SPEED) -> float:
    """Moves in a straight line until the end or the force, and returns the highest force that was felt."""
    start, highest = finger.goal(), 0.0
    steps = max(1, math.ceil(float(np.linalg.norm(to - start)) / (speed * TICK)))
    for position in np.linspace(start, to, steps + 1)[1:]:
        job.check()
        finger.send(position)
        job.sleep(TICK)
        if (highest := max(highest, finger.force())) >= force:
            break
    return highest


def touch(job: Job, finger: Finger, surface: Surface, force: float) -> Array:
    """Pushes along the normal up to a force, and counts the contact. Returns where to withdraw to.

    Raises BlockedError if something is in the way, and NoContactError, clear of the surface, if it is not there.
    """
    clear = surface.point + _CLEARANCE * surface.normal
    if guarded_move(job, finger, clear, min(force, 4 * TOUCH)) >= TOUCH:
        job.contact()
        raise BlockedError("the finger met something on its way")
    beyond = surface.point - _OVERTRAVEL * surface.normal
    if guarded_move(job, finger, beyond, TOUCH, _STROKE_SPEED) < TOUCH:
        guarded_move(job, finger, clear)
        raise NoContactError("the stroke ended in the air")
    job.contact()
    # A small step adds little force, so the limit is hardly passed.
    guarded_move(job, finger, beyond, 0.8 * force, _STROKE_SPEED / 3)
    return clear


def guarded_press(job: Job, finger: Finger, surface: Surface, force: float, seconds: float = _DWELL) -> None:
    """Touches a point, stays for some seconds, and withdraws clear of it."""
    clear = touch(job, finger, surface, force)
    job.sleep(seconds)
    guarded_move(job, finger, clear, speed=2 * _STROKE_SPEED)
