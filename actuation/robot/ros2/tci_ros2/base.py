"""Moves a base that drives straight and turns on the spot, through cmd_vel or Nav2."""

import math
from collections.abc import Callable

from tci_robot import BlockedError, Job, UnreachableError
from tci_ros2.geometry import Pose, wrap
from tci_ros2.motion import Motion
from tci_ros2.ports import Goal
from tci_ros2.settings import Settings

_GAIN = 2.0  # Per second: the speed asked for each unit of error.
_SLOWEST_DRIVE, _SLOWEST_TURN = 0.01, 0.03  # Motors stall below some speed.
_DRIVE_TOLERANCE, _TURN_TOLERANCE = 0.0015, math.radians(0.3)
_STALL_SECONDS = 2
_SETTLE_SECONDS = 0.2
# Nav2 stops once it is past its target, so a pose cannot be held to the servo's tolerance.
_NEAR, _FACING = 0.03, math.radians(3)
_TRIES = 3
_CREEP_METRES = 0.02  # At the slowest speed, Nav2 overshoots by less than a fingertip may be off.


def _allowance(amount: float, rate: float) -> float:
    return 2 * abs(amount) / rate + 5


class Base:
    """Closes the loop on odometry through cmd_vel. It sees no obstacles."""

    def __init__(self, motion: Motion, settings: Settings) -> None:
        self._motion, self._settings = motion, settings

    def pose(self) -> Pose:
        """Where odometry puts the base."""
        return self._motion.latest(self._settings.odom_frame, self._settings.base_frame).on_floor()

    def drive(self, job: Job, metres: float, speed: float) -> None:
        """Drives along the base's x axis."""
        start = self.pose()

        def error() -> float:
            distance, bearing = start.towards(self.pose())
            return metres - distance * math.cos(bearing)

        limits = min(_SLOWEST_DRIVE, speed), speed
        self._servo(job, error, lambda rate: self._motion.ros.velocity(rate, 0.0), limits, _DRIVE_TOLERANCE)

    def shift(self, job: Job, metres: float, speed: float) -> None:
        """Drives a short way, to the millimetre if it is repeated."""
        self.drive(job, metres, speed)

    def turn(self, job: Job, angle: float, spin: float) -> None:
        """Turns by any angle, also past half a turn."""
        left, last = angle, self.pose().yaw

        def error() -> float:
            nonlocal left, last
            yaw = self.pose().yaw
            left, last = left - wrap(yaw - last), yaw
            return left

        limits = min(_SLOWEST_TURN, spin), spin
        self._servo(job, error, lambda rate: self._motion.ros.velocity(0.0, rate), limits, _TURN_TOLERANCE)

    def go_to(self, job: Job, goal: Pose, speed: float, spin: float) -> None:
        """Turns, drives and turns, forwards or backwards, whichever needs less turning."""
        for attempt in range(_TRIES + 1):
            here = self.pose()
            distance, bearing = here.towards(goal)
            # A short way is driven only once, and only if that takes no turning.
            in_line = attempt == 0 and abs(math.sin(bearing)) < _FACING
            if distance <= (2 * _DRIVE_TOLERANCE if in_line else _NEAR):
                break
            if attempt == _TRIES:
                raise BlockedError(f"the base is still {distance:.2f} m from its goal")
            turning = wrap(goal.yaw - here.yaw)
            ways = (bearing, distance), (wrap(bearing + math.pi), -distance)
            first, metres = min(ways, key=lambda way: round(abs(way[0]) + abs(wrap(turning - way[0])), 3))
            if abs(first) > _TURN_TOLERANCE:
                self.turn(job, first, spin)
            self.drive(job, metres, speed)
        self._face(job, goal.yaw, spin)

    def _face(self, job: Job, yaw: float, spin: float) -> None:
        for attempt in range(_TRIES):
            if abs(error := wrap(yaw - self.pose().yaw)) <= (_FACING if attempt else _TURN_TOLERANCE):
                return
            self.turn(job, error, spin)
        if abs(error := wrap(yaw - self.pose().yaw)) > _FACING:
            raise BlockedError(f"the base is still {math.degrees(error):.0f} degrees from its heading")

    def _servo(
        self,
        job: Job,
        error: Callable[[], float],
        command: Callable[[float], None],
        limits: tuple[float, float],
        tolerance: float,
    ) -> None:
        ros, (slowest, fastest) = self._motion.ros, limits
        best, improved = math.inf, ros.now()
        try:
            for _ in self._motion.ticks(job, _allowance(error(), fastest), "the base did not get there in time"):
                if abs(left := error()) <= tolerance:
                    break
                if abs(left) < best - tolerance:
                    best, improved = abs(left), ros.now()
                if ros.now() - improved > _STALL_SECONDS:
                    raise BlockedError("the base does not move; is it stuck, or not listening to cmd_vel?")
                command(math.copysign(min(max(_GAIN * abs(left), slowest), fastest), left))
        finally:
            command(0.0)
        self._settle(job)

    def _settle(self, job: Job) -> None:
        """Lets the base come to rest, and odometry catch up."""
        self._motion.ros.sleep(_SETTLE_SECONDS)
        self._motion.check(job)


class Nav2Base(Base):
    """Uses Nav2's behaviours, which stop for obstacles in the costmap."""

    def drive(self, job: Job, metres: float, speed: float) -> None:
        """Sends DriveOnHeading or BackUp."""
        nav2 = self._motion.ros.nav2
        send = nav2.drive_on_heading if metres > 0 else nav2.back_up
        self._behave(job, lambda allowance: send(abs(metres), speed, allowance), _allowance(metres, speed))

    def shift(self, job: Job, metres: float, speed: float) -> None:
        """Stops short of a far target, and creeps to a near one."""
        if abs(metres) > _CREEP_METRES:
            self.drive(job, metres - math.copysign(_CREEP_METRES / 2, metres), speed)
        else:
            self.drive(job, metres, min(speed, _SLOWEST_DRIVE))

    def turn(self, job: Job, angle: float, spin: float) -> None:
        """Sends Spin. That takes no speed, so a turn that must be slower than Nav2's own is refused."""
        own = math.radians(self._settings.nav2_spin)
        if spin < own:
            raise UnreachableError(
                f"Nav2 turns at {math.degrees(own):.0f} degrees a second, and the limit is {math.degrees(spin):.0f}; "
                "raise limits.spin, or lower Nav2's max_rotational_vel and nav2_spin"
            )
        self._behave(job, lambda allowance: self._motion.ros.nav2.spin(angle, allowance), _allowance(angle, own))

    def _behave(self, job: Job, send: Callable[[float], Goal], allowance: float) -> None:
        result = self._motion.run(job, lambda: send(allowance), allowance + 1)
        if not result.succeeded:
            raise BlockedError(f"Nav2 did not finish: {result.reason}")
        self._settle(job)
