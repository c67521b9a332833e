"""tci's actions, on a ROS robot."""

import logging
import math
from collections.abc import Collection

from tci_robot import (
    Approach,
    BlockedError,
    Drive,
    GoTo,
    Job,
    Locate,
    Located,
    Look,
    Mark,
    Press,
    Retract,
    ReturnTo,
    Robot,
    Turn,
    UnreachableError,
)
from tci_robot.depth import Surface
from tci_ros2.base import Base, Nav2Base
from tci_ros2.camera import DepthCamera
from tci_ros2.geometry import Pose
from tci_ros2.joints import Head, Joints
from tci_ros2.motion import Motion
from tci_ros2.places import load_places
from tci_ros2.ports import Ros
from tci_ros2.settings import Settings
from tci_ros2.stretch import StretchArm

_log = logging.getLogger("tci_ros2")

_MOST_MARKS = 64
_NAVIGATION_SECONDS = 3600  # tci gives up sooner, and then halts the robot.
_MOST_SLOPE = 0.7  # The z of a normal. A flatter surface has no front to stand at.


class RosRobot(Robot):
    """To tci, straight ahead is where the robot works: on a Stretch, along the arm."""

    def __init__(self, ros: Ros, settings: Settings) -> None:
        self.name, self.max_force, self.max_travel = settings.name, settings.max_force, settings.max_travel
        self.max_speed, self.max_spin = settings.max_speed, settings.max_spin
        self.camera = DepthCamera(ros, settings)
        self._settings, self._facing, self._motion = settings, math.radians(settings.facing), Motion(ros)
        self._base = (Nav2Base if settings.base == "nav2" else Base)(self._motion, settings)
        joints = Joints(self._motion)
        self._arm, self._head = StretchArm(self._motion, joints, self._base, settings), Head(joints)
        self._marks: dict[str, tuple[Pose, tuple[float, float] | None]] = {}
        self._places = load_places(settings.places) if settings.places else {}

    def actions(self) -> tuple[str, ...]:
        """Leaves out what lacks a Stretch, a known force or places, unless a subclass has its own."""
        lacking = () if self._settings.effort_per_newton else ("press",)
        own: tuple[str, ...] = ("press", "retract", "look") if not self._settings.stretch else lacking
        own += () if self._places else ("go_to",)
        return tuple(a for a in super().actions() if a not in own or getattr(type(self), a) is not getattr(RosRobot, a))

    def places(self) -> Collection[str]:
        """Those in the file of places."""
        return self._places.keys()

    def halt(self) -> None:
        """Cancels the goal, zeroes the velocity and stops the joints."""
        self._motion.halt()

    def press(self, command: Press, job: Job) -> None:
        """Makes guarded strokes at the aim."""
        self._motion.check(job)
        self._arm.press(job, self.camera.find(command.aim).surface, command.force, command.count)

    def locate(self, command: Locate, job: Job) -> Located:
        """Measures the range, and whether a press would reach."""
        del job
        try:
            target = self.camera.find(command.aim)
            return Located(target.range, self._arm.reaches(target.surface) if self._settings.stretch else None)
        except (UnreachableError, BlockedError) as error:
            _log.info("locate: %s", error)
            return Located()

    def approach(self, command: Approach, job: Job) -> None:
        """Stands square to the surface, with the tool in line with the point, and looks at it."""
        surface = self.camera.find(command.aim).surface
        (x, y, _), normal = surface.point, surface.normal
        if abs(normal[2]) > _MOST_SLOPE:
            raise UnreachableError("the surface lies flat, so it has no front to stand at")
        goal = Pose(float(x), float(y), math.atan2(-normal[1], -normal[0]) - self._facing)
        goal = goal.shifted(-self._settings.stand_off, self._facing)
        if self._settings.stretch:
            goal = goal.shifted(-float(self._arm.tip()[0]), 0)
        self._drive_to(job, goal, command.speed, command.spin, command.metres)
        if self._settings.stretch:
            self._look_at(job, surface, math.radians(command.spin))

    def back_up(self, command: Drive, job: Job) -> None:
        """Moves away from where the robot works."""
        goal = self._base.pose().shifted(-command.metres, self._facing)
        self._drive_to(job, goal, command.speed, self.max_spin)

    def strafe(self, command: Drive, job: Job) -> None:
        """Moves along the panel."""
        goal = self._base.pose().shifted(command.metres, self._facing + math.pi / 2)
        self._drive_to(job, goal, command.speed, self.max_spin)

    def turn(self, command: Turn, job: Job) -> None:
        """Turns on the spot."""
        self._draw_in(job)
        self._base.turn(job, math.radians(command.degrees), math.radians(command.spin))

    def look(self, command: Look, job: Job) -> None:
        """Sets the head's angles."""
        pan, tilt, spin = map(math.radians, (command.pan, command.tilt, command.spin))
        self._head.look(job, self._facing + pan, tilt, spin)

    def retract(self, command: Retract, job: Job) -> None:
        """Draws the arm in."""
        del command
        self._draw_in(job)

    def mark(self, command: Mark, job: Job) -> None:
        """Stores the pose. Past 64 names, the oldest is forgotten."""
        del job
        self._marks.pop(command.pose, None)
        self._marks[command.pose] = self._base.pose(), self._head.angles() if self._settings.stretch else None
        if len(self._marks) > _MOST_MARKS:
            del self._marks[next(iter(self._marks))]

    def return_to(self, command: ReturnTo, job: Job) -> None:
        """Goes back to a mark, in a straight line."""
        if command.pose not in self._marks:
            raise UnreachableError(f"there is no mark {command.pose!r}")
        pose, head = self._marks[command.pose]
        self._drive_to(job, pose, command.speed, command.spin)
        if head:
            self._head.look(job, *head, math.radians(command.spin))

    def go_to(self, command: GoTo, job: Job) -> None:
        """Has Nav2 find the way, and then looks straight ahead."""
        place, nav2 = self._places[command.place], self._motion.ros.nav2
        self._draw_in(job)
        nav2.limit_speed(command.speed)
        try:
            result = self._motion.run(job, lambda: nav2.navigate(place.frame, place.pose), _NAVIGATION_SECONDS)
        finally:
            nav2.limit_speed(0)
        if not result.succeeded:
            raise BlockedError(f"Nav2 did not reach {command.place}: {result.reason}")
        if self._settings.stretch:
            self._head.look(job, self._facing, 0, math.radians(command.spin))

    def _drive_to(self, job: Job, goal: Pose, speed: float, spin: float, furthest: float = math.inf) -> None:
        if (distance := self._base.pose().towards(goal)[0]) > furthest:
            raise UnreachableError(f"the place to stand is {distance:.2f} m away, and the limit is {furthest:g}")
        self._draw_in(job)
        self._base.go_to(job, goal, speed, math.radians(spin))

    def _draw_in(self, job: Job) -> None:
        """An arm that was out would sweep across the panel as the base turned."""
        self._motion.check(job)
        if self._settings.stretch:
            self._arm.retract(job)

    def _look_at(self, job: Job, surface: Surface, spin: float) -> None:
        settings, lens = self._settings, self.camera.lens
        if lens:
            point = self._motion.latest(settings.base_frame, settings.odom_frame).apply(surface).point
            x, y, z = point - self._motion.latest(settings.base_frame, lens.frame).translation
            self._head.look(job, math.atan2(y, x), math.atan2(z, math.hypot(x, y)), spin)
