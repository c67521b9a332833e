"""The video bridge: ros2 run tci_ros2 image_to_rtsp --ros-args -r image:=TOPIC -p url:=rtsp://HOST:8554/head."""

import contextlib
import logging
import time
from typing import Any

from sensor_msgs.msg import Image

from tci_robot.video import Frame, Streamer
from tci_ros2.process import ros_node, spinning, text_parameter
from tci_ros2.topics import MatchedSubscription, now, time_of

_log = logging.getLogger("tci_ros2")

_PLAUSIBLE_AGES = -0.05, 1
_WARNING_SECONDS = 30


def main() -> None:
    """Streams the topic until Ctrl-C or SIGTERM."""
    with ros_node("image_to_rtsp") as node:
        streamer, next_warning = Streamer(text_parameter(node, "url", "rtsp://127.0.0.1:8554/head")), 0.0

        def on_image(m: Any) -> None:
            nonlocal next_warning
            age = now(node) - time_of(node, m)
            streamer.offer(Frame(m.width, m.height, m.encoding, m.step, m.data, time.monotonic() - age))
            if not _PLAUSIBLE_AGES[0] < age < _PLAUSIBLE_AGES[1] and time.monotonic() > next_warning:
                next_warning = time.monotonic() + _WARNING_SECONDS
                _log.warning("an image is %.2f s old by its stamp; check the camera's clock, and use_sim_time", age)

        MatchedSubscription(node, Image, "image", on_image)
        with contextlib.closing(streamer), spinning(node) as ending:
            ending.wait()
