"""A guarded press with Stretch's arm, which extends along the base's -y axis."""

import math
from dataclasses import dataclass

from tci_robot import BlockedError, Job, NoContactError, RunstoppedError, UnreachableError
from tci_robot.depth import Array, Surface
from tci_ros2.base import Base
from tci_ros2.joints import CONTACT, ContactError, Joints
from tci_ros2.motion import Motion
from tci_ros2.settings import Settings

_ARM, _LIFT, _WRIST = "wrist_extension", "joint_lift", ("joint_wrist_yaw", "joint_wrist_pitch")
_LONGEST_ARM, _LIFT_RANGE = 0.51, (0.15, 1.09)  # Lower than this, the tool could meet the base.
_ARM_SPEED, _LIFT_SPEED, _SHIFT_SPEED, _STROKE_SPEED = 0.08, 0.12, 0.05, 0.03
_MOST_SKEW = math.radians(30)  # Between the stroke and the surface's normal, and of the wrist.
_MOST_SHIFT = 0.25  # A longer drive is an approach.
_CLEARANCE = 0.05  # From the tip to the surface, between strokes.
_ALIGNED = 0.003
_ARM_TOLERANCE = 0.008
_TOO_EARLY = 0.025  # A contact this far before the surface is with something else.
_STOPPED_SHORT = 0.003
_TRIES = 4


@dataclass(frozen=True)
class _Plan:
    """What would put the tip on the point."""

    shift: float  # Of the base, along its x axis.
    rise: float
    lift: float
    extension: float


class StretchArm:
    """Lines the tip up with base and lift, and strokes with the arm until the driver reports contact."""

    def __init__(self, motion: Motion, joints: Joints, base: Base, settings: Settings) -> None:
        self._motion, self._joints, self._base, self._settings = motion, joints, base, settings

    def tip(self) -> Array:
        """Where the fingertip is, in the base's frame."""
        settings = self._settings
        found = self._motion.ros.transform(settings.base_frame, settings.tip_frame, self._joints.state().stamp)
        if not found:
            raise BlockedError(f"tf has no transform from {settings.tip_frame} to {settings.base_frame}")
        tip: Array = found.translation - (0, settings.tip_offset, 0)
        return tip

    def reaches(self, surface: Surface) -> bool:
        """Whether a press could be made from here."""
        try:
            self._plan(surface)
        except UnreachableError:
            return False
        return True

    def retract(self, job: Job) -> None:
        """Draws the arm all the way in."""
        self._withdraw(job, 0)

    def press(self, job: Job, surface: Surface, force: float, count: int) -> None:
        """Counts each contact on the job, and leaves the tip clear of the surface."""
        self._joints.check(job)
        effort = self._settings.effort_in_air + force * self._settings.effort_per_newton
        positions = self._joints.state().positions
        if any(abs(positions.get(name, 0)) > _MOST_SKEW for name in _WRIST):
            raise BlockedError("the wrist does not point along the arm; set its yaw and pitch to 0")
        clear = max(0, self._plan(surface).extension - _CLEARANCE)
        try:
            self._withdraw(job, clear)
            self._align(job, surface)
            self._joints.reach(job, {_ARM: clear}, _ARM_SPEED, _ARM_TOLERANCE, effort)
            extension = self._align(job, surface).extension  # The arm sags and swings as it extends.
        except ContactError:
            job.contact()
            raise
        for _ in range(count):
            stopped_at = self._stroke(job, extension + self._settings.overtravel, effort)
            self._withdraw(job, clear)
            if stopped_at is None:
                raise NoContactError("the stroke ended in the air")
            if stopped_at < extension - _TOO_EARLY:
                raise BlockedError(f"the tip met something {extension - stopped_at:.3f} m before the surface")

    def _plan(self, surface: Surface) -> _Plan:
        local = self._motion.latest(self._settings.base_frame, self._settings.odom_frame).apply(surface)
        if local.normal[1] < math.cos(_MOST_SKEW):
            raise UnreachableError("the surface does not face the arm")
        positions = self._joints.state().positions
        shift, sideways, rise = map(float, local.point - self.tip())
        plan = _Plan(shift, rise, positions[_LIFT] + rise, positions[_ARM] - sideways)
        if abs(shift) > min(_MOST_SHIFT, self._settings.max_travel):
            raise UnreachableError(f"the point is {abs(shift):.2f} m to the side of the arm")
        if not _LIFT_RANGE[0] <= plan.lift <= _LIFT_RANGE[1]:
            raise UnreachableError("the point is too high or too low for the lift")
        if not _TOO_EARLY <= plan.extension <= _LONGEST_ARM - self._settings.overtravel:
            raise UnreachableError("the point is too near or too far for the arm")
        return plan

    def _align(self, job: Job, surface: Surface) -> _Plan:
        plan = self._plan(surface)
        for _ in range(_TRIES):
            if abs(plan.shift) > _ALIGNED:
                self._base.shift(job, plan.shift, min(_SHIFT_SPEED, self._settings.max_speed))
            if abs(plan.rise) > _ALIGNED:
                self._joints.reach(job, {_LIFT: plan.lift}, _LIFT_SPEED, _ALIGNED)
            plan = self._plan(surface)
            if max(abs(plan.shift), abs(plan.rise)) <= _ALIGNED:
                return plan
        raise BlockedError("the tip cannot be lined up with the point")

    def _stroke(self, job: Job, end: float, effort: float) -> float | None:
        """Returns the extension at the contact, or None if there is known to have been none."""
        try:
            result = self._joints.send(job, {_ARM: end}, _STROKE_SPEED, effort)
            if result.error_code == CONTACT:
                job.contact()
            elif not result.succeeded:
                raise RunstoppedError(f"the stroke failed, and may have touched: {result.reason}")
            # The driver reports success 8 mm before the end, and nothing of a contact after that.
            elif self._joints.settle(job, {_ARM: end}) > _STOPPED_SHORT:
                job.contact()
            else:
                return None
            return self._joints.state().positions[_ARM]
        except BlockedError as error:
            raise RunstoppedError(f"the stroke may have touched: {error}") from error

    def _withdraw(self, job: Job, extension: float) -> None:
        """Draws the arm in, unless it is that far in already."""
        if self._joints.state().positions[_ARM] <= extension + _ARM_TOLERANCE:
            return
        try:
            self._joints.reach(job, {_ARM: extension}, _ARM_SPEED, _ARM_TOLERANCE)
        except ContactError:
            # The driver's contact flag outlasts a stroke, and can abort the goal that follows.
            self._joints.settle(job, {_ARM: extension})
            self._joints.reach(job, {_ARM: extension}, _ARM_SPEED, _ARM_TOLERANCE)
