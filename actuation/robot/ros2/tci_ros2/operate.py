"""The action server: ros2 run tci_ros2 operate --ros-args -p url:=http://127.0.0.1:8420."""

import os
import re
import threading
import time
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node
from tci_interfaces.action import Operate

from tci_robot.client import Client, Event, Result, Run, TciError
from tci_ros2.process import ros_node, spinning, text_parameter

_POLL_SECONDS = 0.1  # A cancel waits this long at most.
_THREADS = 16  # Each goal holds one, and a cancel must find another free.
_EXIT_SECONDS, _FLUSH_SECONDS = 8, 0.2
_STEP = re.compile(r"step (\d{1,6})")


class OperateServer:
    """Hands each goal to the daemon. It accepts all, since a rejection could not carry a reason."""

    def __init__(self, node: Node, client: Client) -> None:
        self._client, self._closing = client, False
        self._idle, self._goals = threading.Condition(), 0
        self._server = ActionServer(
            node,
            Operate,
            "tci/operate",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    def close(self) -> None:
        """Cancels what is running, and waits until its client has been told. The node must still be spinning."""
        self._closing = True
        with self._idle:
            self._idle.wait_for(lambda: not self._goals, _EXIT_SECONDS)
        time.sleep(_FLUSH_SECONDS)

    def _execute(self, handle: Any) -> Any:
        with self._idle:
            self._goals += 1
        try:
            answer = self._pursue(handle)
            if answer.verdict == Operate.Result.VERIFIED:
                handle.succeed()
            elif handle.is_cancel_requested and not answer.error_code:
                handle.canceled()
            else:
                handle.abort()
            return answer
        finally:
            with self._idle:
                self._goals -= 1
                self._idle.notify_all()

    def _pursue(self, handle: Any) -> Any:
        goal = handle.request
        request_id = goal.id or "ros-" + bytes(handle.goal_id.uuid).hex()
        keys = {key: getattr(goal, key) for key in ("task_name", "place", "model", "box", "dry_run")}
        try:
            if self._closing:
                raise TciError("the action server is shutting down", "unavailable")  # noqa: TRY301
            result = self._follow(handle, self._client.start(goal.goal, task=goal.task or None, id=request_id, **keys))
        except TciError as error:
            return Operate.Result(verdict="unknown", reason=str(error), id=request_id, error_code=error.code)
        told = {key: getattr(result, key) for key in ("verdict", "reason", "warning", "record", "id", "armed")}
        return Operate.Result(**told, error_code=_error_code(result))

    def _follow(self, handle: Any, run: Run) -> Result:
        step = 0
        while True:
            if handle.is_cancel_requested or self._closing:
                run.cancel()
            for event in run.poll(_POLL_SECONDS):
                step = int(number[1]) if (number := _STEP.fullmatch(event.topic)) else step
                _tell(handle, step, event)
            if run.done:
                return run.result()


def _tell(handle: Any, step: int, event: Event) -> None:
    if event.type != "ended":
        handle.publish_feedback(Operate.Feedback(step=step, topic=event.topic or event.type, text=event.text))


def _error_code(result: Result) -> str:
    if result.state in ("stopped", "interrupted"):
        return result.state
    return "unusable" if result.state == "finished" and result.error else ""


def main() -> None:
    """Serves goals until Ctrl-C or SIGTERM."""
    with ros_node("tci_operate") as node:
        token = os.environ.get(text_parameter(node, "token_env", "TCI_TOKEN"), "")
        url, ca = text_parameter(node, "url", "http://127.0.0.1:8420"), text_parameter(node, "ca", "")
        server = OperateServer(node, Client(url, token, ca=ca or None))
        with spinning(node, MultiThreadedExecutor(_THREADS)) as ending:
            ending.wait()
            server.close()
