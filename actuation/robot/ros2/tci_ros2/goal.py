"""Follows an action through rclpy's futures, without blocking on any."""

import threading
from collections.abc import Callable
from typing import Any

from tci_ros2.ports import GoalResult

_SUCCEEDED = 4  # action_msgs/GoalStatus.


class SentGoal:
    """A Goal. after_cancel is called when a goal that was cancelled has ended."""

    def __init__(self, client: Any, goal: object, after_cancel: Callable[[], None] = lambda: None) -> None:
        self._after_cancel = after_cancel
        self._lock = threading.Lock()
        self._handle: Any = None
        self._cancelled = False
        self._result: GoalResult | None = None
        if client.server_is_ready():
            client.send_goal_async(goal).add_done_callback(self._answered)
        else:
            self._result = GoalResult(succeeded=False, reason="its action server is not running")

    def result(self) -> GoalResult | None:
        """None until it has ended."""
        return self._result

    def cancel(self) -> None:
        """Cancels now, or as soon as the server accepts."""
        with self._lock:
            self._cancelled, handle = True, self._handle
        if handle and not self._result:
            handle.cancel_goal_async()

    def _answered(self, future: Any) -> None:
        handle = future.result()
        if not handle.accepted:
            self._result = GoalResult(succeeded=False, reason="its action server rejected it")
            return
        with self._lock:
            self._handle, cancelled = handle, self._cancelled
        if cancelled:
            handle.cancel_goal_async()
        handle.get_result_async().add_done_callback(self._ended)

    def _ended(self, future: Any) -> None:
        ended = future.result()
        code = getattr(ended.result, "error_code", 0)  # Nav2's results have none on Humble.
        self._result = GoalResult(ended.status == _SUCCEEDED, code, f"status {ended.status}, error code {code}")
        if self._cancelled:
            self._after_cancel()
