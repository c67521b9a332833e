"""Every action of the protocol, on a base that drives any way, a head, and an arm with one finger."""

import math
from collections.abc import Collection

import numpy as np

from tci_robot import Aim, BlockedError, Job, Located, Robot, UnreachableError, commands
from tci_robot.depth import Array, Surface, surface_at
from tci_robot.physics.hardware import Hardware, Pose
from tci_robot.stroke import TICK, guarded_move, guarded_press, stand_off, touch

_STAND_OFF = 0.44  # From the base's middle to a control, after an approach.
_NEAREST, _FURTHEST = np.array([0.25, -0.2, 0.7]), np.array([0.58, 0.2, 1.45])
_SQUARE = math.cos(math.radians(35))  # The finger slides off a surface that is turned further.
_WAYS = {"up": (0, 0, 1), "down": (0, 0, -1), "left": (0, 1, 0), "right": (0, -1, 0)}
_LEVER_SWEEP, _DETENT, _TWIST_SPEED = 0.022, 30, 120


class Manipulator(Robot):
    """Nothing moves between two calls to the hardware, so a halt has nothing more to do."""

    name = "physics"
    max_force = 8
    max_travel = 3
    max_speed = 0.8
    max_spin = 180

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._marks: dict[str, tuple[Pose, Array, float]] = {}

    def actions(self) -> tuple[str, ...]:
        """With its camera on the wrist, it has no head."""
        return tuple(action for action in super().actions() if action != "look" or not self._hardware.wrist)

    def places(self) -> Collection[str]:
        """One for each device."""
        return self._hardware.places

    def halt(self) -> None:
        """A real robot stops its motors here."""

    def locate(self, command: commands.Locate, job: Job) -> Located:
        """Measures the range, and whether the arm would reach."""
        del job
        try:
            surface = self._surface(command.aim)
        except UnreachableError:
            return Located()
        return Located(float(np.linalg.norm(surface.point - self._hardware.camera_pose()[1])), _reaches(surface))

    def approach(self, command: commands.Approach, job: Job) -> None:
        """Stands square to the surface, and looks at the point."""
        surface = self._surface(command.aim)
        step = Pose(*stand_off(surface, _STAND_OFF))
        if math.hypot(step.x, step.y) > command.metres:
            raise UnreachableError(f"it is {math.hypot(step.x, step.y):.2f} m away")
        if self._hardware.wrist:
            self._hardware.parked[2] = np.clip(surface.point[2] - 0.04, _NEAREST[2], _FURTHEST[2])
        self._drive(job, step, command.speed, command.spin)
        below = self._hardware.camera_pose()[1][2] - surface.point[2]
        self._look(job, np.array([0, -math.degrees(math.atan2(below, _STAND_OFF))]), command.spin)

    def press(self, command: commands.Press, job: Job) -> None:
        """Makes one guarded stroke for each press."""
        surface = self._reach_for(job, command.aim)
        for _ in range(command.count):
            guarded_press(job, self._hardware, surface, command.force)

    def hold(self, command: commands.Hold, job: Job) -> None:
        """Makes one stroke, with a wait at its end."""
        guarded_press(job, self._hardware, self._reach_for(job, command.aim), command.force, command.seconds)

    def flip(self, command: commands.Flip, job: Job) -> None:
        """Finds the plate beside the lever, and sweeps across just clear of it."""
        lever, way = self._reach_for(job, command.aim), np.array(_WAYS[command.direction])
        beside = Surface(lever.point - _LEVER_SWEEP * way - 0.008 * lever.normal, lever.normal)
        touch(job, self._hardware, beside, 1)
        guarded_move(job, self._hardware, self._hardware.goal() + 0.011 * lever.normal, speed=0.1)
        guarded_move(job, self._hardware, self._hardware.goal() + 1.8 * _LEVER_SWEEP * way, 0.7 * command.force, 0.04)
        guarded_move(job, self._hardware, self._hardware.goal() + 0.04 * lever.normal, speed=0.1)

    def rotate(self, command: commands.Rotate, job: Job) -> None:
        """Turns a knob by the friction of the fingertip on its face."""
        clear = touch(job, self._hardware, self._reach_for(job, command.aim), command.force)
        degrees = command.degrees + _DETENT * command.detents
        ticks = math.ceil(abs(degrees) / (_TWIST_SPEED * TICK))
        for _ in range(ticks):
            self._hardware.twist(degrees / ticks)
            job.sleep(TICK)
        self._hardware.settle()
        guarded_move(job, self._hardware, clear, speed=0.1)

    def retract(self, command: commands.Retract, job: Job) -> None:
        """Draws the finger straight back, and then out of the view."""
        del command
        self._park(job)

    def back_up(self, command: commands.Drive, job: Job) -> None:
        """Drives straight back."""
        self._drive(job, Pose(x=-command.metres), command.speed)

    def strafe(self, command: commands.Drive, job: Job) -> None:
        """Drives sideways."""
        self._drive(job, Pose(y=command.metres), command.speed)

    def turn(self, command: commands.Turn, job: Job) -> None:
        """Turns on the spot."""
        self._drive(job, Pose(yaw=command.degrees), spin=command.spin)

    def look(self, command: commands.Look, job: Job) -> None:
        """Moves both joints of the head at once."""
        self._look(job, np.array([command.pan, command.tilt]), command.spin)

    def mark(self, command: commands.Mark, job: Job) -> None:
        """Stores the pose by odometry."""
        del job
        self._marks[command.pose] = self._hardware.odometry, self._hardware.head(), self._hardware.parked[2]

    def return_to(self, command: commands.ReturnTo, job: Job) -> None:
        """Goes back in a straight line."""
        if command.pose not in self._marks:
            raise UnreachableError(f"there is no mark {command.pose!r}")
        pose, head, self._hardware.parked[2] = self._marks[command.pose]
        self._drive(job, self._hardware.odometry.to(pose), command.speed, command.spin)
        self._look(job, head, command.spin)

    def go_to(self, command: commands.GoTo, job: Job) -> None:
        """Crosses the room, whose middle is clear."""
        self._drive(job, self._hardware.navigate(command.place), command.speed, command.spin)
        self._look(job, np.zeros(2), command.spin)

    def _surface(self, aim: Aim) -> Surface:
        """The robot has not moved since the aim's frame, or tci would not have sent it."""
        hardware = self._hardware
        return surface_at(aim.pixel, aim.size, hardware.depth(), hardware.lens).moved(*hardware.camera_pose())

    def _reach_for(self, job: Job, aim: Aim) -> Surface:
        """Lines the finger up while it is still far from the wall."""
        surface = self._surface(aim)
        if not _reaches(surface):
            raise UnreachableError("the arm does not reach it from here")
        guarded_move(job, self._hardware, np.array([self._hardware.goal()[0], *surface.point[1:]]), speed=0.8)
        return surface

    def _park(self, job: Job) -> None:
        hardware = self._hardware
        if not np.allclose(hardware.goal(), hardware.parked):
            guarded_move(job, hardware, np.array([hardware.parked[0], *hardware.goal()[1:]]), speed=0.8)
            guarded_move(job, hardware, hardware.parked, speed=0.8)
            hardware.settle()

    def _drive(self, job: Job, step: Pose, speed: float = max_speed, spin: float = max_spin) -> None:
        self._park(job)
        start = self._hardware.odometry
        for share in _eased(max(math.hypot(step.x, step.y) / speed, abs(step.yaw) / spin)):
            to = self._hardware.odometry.to(start.then(Pose(share * step.x, share * step.y, share * step.yaw)))
            if not self._hardware.drive(to):
                raise BlockedError("the base has met something")
            job.sleep(TICK)
        self._hardware.settle()

    def _look(self, job: Job, angles: Array, spin: float) -> None:
        start = self._hardware.head()
        if self._hardware.wrist or np.allclose(start, angles):
            return
        for share in _eased(float(np.abs(angles - start).max()) / spin):
            self._hardware.turn_head(start + share * (angles - start))
            job.sleep(TICK)
        self._hardware.settle()


def _reaches(surface: Surface) -> bool:
    return bool(((surface.point > _NEAREST) & (surface.point < _FURTHEST)).all() and -surface.normal[0] > _SQUARE)


def _eased(seconds: float) -> Array:
    """The share of a way at each tick, starting and ending gently, and never faster than it would be in the seconds."""
    ramp = 6
    speeds = np.convolve(np.ones(max(1, math.ceil(seconds / TICK))), np.ones(ramp))
    shares: Array = np.cumsum(speeds) / speeds.sum()
    return shares
