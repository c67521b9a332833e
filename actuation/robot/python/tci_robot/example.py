"""A robot that only pretends to move: python -m tci_robot.example --pty."""

from tci_robot import Aim, Drive, Hold, Job, Locate, Located, Look, Press, Retract, Robot, Turn, main

_HALF_STROKE_SECONDS = 0.2


def _say(line: str) -> None:
    print(line, flush=True)  # noqa: T201 - Printing is all that this robot does.


def _where(aim: Aim) -> str:
    return f"at {aim.pixel[0]},{aim.pixel[1]}"


class Pretend(Robot):
    """Prints each action as it starts, and takes as long as the motion would."""

    name = "example"
    max_force = 8
    max_travel = 1.5
    max_reach = 0.6
    max_speed = 0.5
    max_spin = 90

    def __init__(self) -> None:
        self._pan = self._tilt = 0.0

    def halt(self) -> None:
        """A real robot stops its motors here. This one has only sleeps, which the halt itself ends."""

    def press(self, command: Press, job: Job) -> None:
        """Makes one stroke for each press."""
        _say(f"press {_where(command.aim)}, {command.force:g} N, count {command.count}")
        for _ in range(command.count):
            self._stroke(job, 0)

    def hold(self, command: Hold, job: Job) -> None:
        """Makes one stroke, with a wait at its end."""
        _say(f"hold {_where(command.aim)}, {command.force:g} N, {command.seconds:g} s")
        self._stroke(job, command.seconds)

    def back_up(self, command: Drive, job: Job) -> None:
        """Drives straight back."""
        _say(f"back_up {command.metres:g} m at {command.speed:g} m/s")
        job.sleep(command.metres / command.speed)

    def turn(self, command: Turn, job: Job) -> None:
        """Turns on the spot."""
        _say(f"turn {command.degrees:g} degrees at {command.spin:g} a second")
        job.sleep(abs(command.degrees) / command.spin)

    def look(self, command: Look, job: Job) -> None:
        """Moves both joints of the head at once."""
        _say(f"look pan {command.pan:g}, tilt {command.tilt:g}")
        job.sleep(max(abs(command.pan - self._pan), abs(command.tilt - self._tilt)) / command.spin)
        self._pan, self._tilt = command.pan, command.tilt

    def retract(self, command: Retract, job: Job) -> None:
        """Draws the arm in."""
        del command
        _say("retract")
        job.sleep(_HALF_STROKE_SECONDS)

    def locate(self, command: Locate, job: Job) -> Located:
        """With no depth camera, the true answer is that it does not know."""
        del job
        _say(f"locate {_where(command.aim)}")
        return Located()

    def _stroke(self, job: Job, held: float) -> None:
        job.sleep(_HALF_STROKE_SECONDS)
        job.contact()
        job.sleep(held + _HALF_STROKE_SECONDS)


if __name__ == "__main__":
    main(Pretend())
