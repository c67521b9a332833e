"""Every wait goes through here, so that each one honours the halt and the runstop."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from tci_robot import BlockedError, Job, RunstoppedError
from tci_ros2.geometry import Transform
from tci_ros2.ports import Goal, GoalResult, Ros

STALE_SECONDS = 0.5
"""Odometry or joint states older than this are not steered by."""
_TICK_SECONDS = 0.02


class Motion:
    """Runs one goal at a time, and halts whatever is moving."""

    def __init__(self, ros: Ros) -> None:
        self.ros = ros
        self._goal: Goal | None = None

    def check(self, job: Job) -> None:
        """Raises unless the robot may move."""
        job.check()
        if self.ros.driver.runstopped():
            raise RunstoppedError("the runstop is on")

    def ticks(self, job: Job, seconds: float, late: str) -> Iterator[None]:
        """Yields at the control rate. When the time is up, it raises BlockedError with these words."""
        deadline = self.ros.now() + seconds
        self.check(job)
        while self.ros.now() <= deadline:
            yield
            self.ros.sleep(_TICK_SECONDS)
            self.check(job)
        raise BlockedError(late)

    def run(self, job: Job, send: Callable[[], Goal], seconds: float) -> GoalResult:
        """Sends a goal and waits for its end. If the wait ends any other way, the robot is halted."""
        self.check(job)
        goal = self._goal = send()
        try:
            ticks = self.ticks(job, seconds, f"a goal had not ended after {seconds:.0f} s")
            while not (result := goal.result()):
                next(ticks)
            self.check(job)  # A runstop or a halt ends a goal too, and must not pass for an obstacle.
        except BaseException:
            self.halt()
            raise
        finally:
            self._goal = None
        return result

    def latest(self, target: str, source: str) -> Transform:
        """The transform as it is now. Raises BlockedError if tf has nothing fresh."""
        found = self.ros.transform(target, source, None)
        if not found or self.ros.now() - found.stamp > STALE_SECONDS:
            raise BlockedError(f"tf has no fresh transform from {source} to {target}")
        return found

    def halt(self) -> None:
        """Cancels the goal, zeroes the velocity and stops the joints. Each is tried even if another fails."""
        with ExitStack() as steps:
            # Stretch's driver lets a joint run on to its target after a cancel.
            steps.callback(self.ros.driver.stop_joints)
            steps.callback(self.ros.velocity, 0.0, 0.0)
            if goal := self._goal:
                goal.cancel()
