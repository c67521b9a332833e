"""Subscribes with the reliability that a topic's publishers have."""

import logging
from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

_log = logging.getLogger("tci_ros2")

_LOOK_SECONDS = 0.5
_LARGE_BYTES = 500_000


def now(node: Node) -> float:
    """The seconds on ROS's clock."""
    return float(node.get_clock().now().nanoseconds * 1e-9)


def time_of(node: Node, message: Any) -> float:
    """A message's time. One that its driver left unstamped counts as new."""
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9) or now(node)


class MatchedSubscription:
    """Follows the publishers as they come and go.

    Fast DDS loses most large messages on their way to a best-effort subscriber,
    and a reliable subscriber gets nothing from a best-effort publisher.
    By default only the newest message waits, since a queue would make each one older.
    """

    def __init__(self, node: Node, kind: type, topic: str, callback: Callable[[Any], None], queue: int = 1) -> None:
        self._queue = queue
        self._node, self._kind, self._topic, self._callback = node, kind, topic, callback
        self._reliability, self._warned = ReliabilityPolicy.RELIABLE, False
        self._subscription = self._subscribe()
        node.create_timer(_LOOK_SECONDS, self._match, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def _subscribe(self) -> Any:
        quality = QoSProfile(depth=self._queue, reliability=self._reliability)
        return self._node.create_subscription(self._kind, self._topic, self._receive, quality)

    def _match(self) -> None:
        publishers = self._node.get_publishers_info_by_topic(self._subscription.topic_name, no_mangle=False)
        offered = {publisher.qos_profile.reliability for publisher in publishers}
        lossy = ReliabilityPolicy.BEST_EFFORT in offered
        wanted = ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE
        if offered and wanted != self._reliability:
            self._node.destroy_subscription(self._subscription)
            self._reliability = wanted
            self._subscription = self._subscribe()

    def _receive(self, message: Any) -> None:
        large = getattr(message, "step", 0) * getattr(message, "height", 0) > _LARGE_BYTES
        if large and self._reliability == ReliabilityPolicy.BEST_EFFORT and not self._warned:
            self._warned = True
            name = self._subscription.topic_name
            _log.warning("%s is best effort, and Fast DDS loses most such large images; publish it reliably", name)
        self._callback(message)
