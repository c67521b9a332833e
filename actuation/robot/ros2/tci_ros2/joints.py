"""Moves Stretch's joints. Its driver calls a goal reached while a joint is still well short, so joint_states decide."""

import math
from collections import deque
from collections.abc import Mapping

from tci_robot import BlockedError, Job, UnreachableError
from tci_ros2.motion import STALE_SECONDS, Motion
from tci_ros2.ports import GoalResult, JointState

CONTACT = 100
"""The error code with which the driver aborts a goal when a joint meets its contact threshold."""
_GOAL_SECONDS = 12  # The driver gives up after 10.
_STILL_SECONDS, _STILL = 0.25, 0.0005  # A joint is at rest when it has moved less than this in that time.
_TRIES = 3
_STALL_TICKS, _TICK_SECONDS = 50, 0.02  # No velocity is being sent while joint states are awaited.

_PAN, _TILT = "joint_head_pan", "joint_head_tilt"
_PAN_RANGE, _TILT_RANGE = (-3.9, 1.5), (-1.53, 0.44)
_HEAD_TOLERANCE, _HEAD_IN_PLACE = math.radians(3), math.radians(0.5)


class ContactError(BlockedError):
    """A joint met something on its way."""


class Joints:
    """The joints of one robot."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion

    def state(self) -> JointState:
        """The latest. It outwaits a short stall, and raises BlockedError if there is none that is fresh."""
        ros = self._motion.ros
        for _ in range(_STALL_TICKS):
            state = ros.driver.joint_state()
            if state and ros.now() - state.stamp <= STALE_SECONDS:
                return state
            ros.sleep(_TICK_SECONDS)
        raise BlockedError("there are no fresh joint_states")

    def check(self, job: Job) -> None:
        """Raises unless the joints may move."""
        self._motion.check(job)
        if not self._motion.ros.driver.homed():
            raise BlockedError("the robot is not homed; call /home_the_robot")

    def send(self, job: Job, goal: Mapping[str, float], speed: float, effort: float | None = None) -> GoalResult:
        """Sends one goal, and returns the driver's word on it."""
        ros = self._motion.ros
        self.check(job)
        return self._motion.run(job, lambda: ros.driver.move_joints(goal, speed, effort), _GOAL_SECONDS)

    def settle(self, job: Job, goal: Mapping[str, float]) -> float:
        """Waits until these joints are at rest, and returns how far the worst is from its goal."""
        seen: deque[JointState] = deque()
        ticks = self._motion.ticks(job, _GOAL_SECONDS, "a joint does not come to rest")
        while True:
            next(ticks)
            seen.append(state := self.state())
            if state.stamp - seen[0].stamp >= _STILL_SECONDS:
                before = seen.popleft()
                if all(abs(state.positions[name] - before.positions[name]) < _STILL for name in goal):
                    return max(abs(state.positions[name] - position) for name, position in goal.items())

    def reach(
        self, job: Job, goal: Mapping[str, float], speed: float, tolerance: float, effort: float | None = None
    ) -> None:
        """Gets the joints within the tolerance. Raises ContactError at the first contact, or else BlockedError."""
        for _ in range(_TRIES):
            result = self.send(job, goal, speed, effort)
            if result.error_code == CONTACT:
                raise ContactError(f"{', '.join(goal)} met something")
            if self.settle(job, goal) <= tolerance:
                return
        self._motion.halt()
        raise BlockedError(f"{', '.join(goal)} did not get there ({result.reason})")


class Head:
    """Its angles are from the base's x axis, with left and up positive."""

    def __init__(self, joints: Joints) -> None:
        self._joints = joints

    def angles(self) -> tuple[float, float]:
        """The pan and the tilt."""
        positions = self._joints.state().positions
        return positions[_PAN], positions[_TILT]

    def look(self, job: Job, pan: float, tilt: float, spin: float) -> None:
        """Raises UnreachableError, before any motion, for angles that the head does not have."""
        pan = _PAN_RANGE[0] + (pan - _PAN_RANGE[0]) % math.tau
        if pan > _PAN_RANGE[1] or not _TILT_RANGE[0] <= tilt <= _TILT_RANGE[1]:
            raise UnreachableError("the head does not turn that far")
        self._joints.check(job)
        # A goal that moves nothing takes half a second, and tci takes a long stillness in a move for a frozen video.
        if math.dist(self.angles(), (pan, tilt)) > _HEAD_IN_PLACE:
            self._joints.reach(job, {_PAN: pan, _TILT: tilt}, spin, _HEAD_TOLERANCE)
