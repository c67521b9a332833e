"""The video node: ros2 run tci_ros2 image_to_rtsp --ros-args -r image:=TOPIC -p url:=rtsp://HOST:8554/head."""

import contextlib
import logging
import sys
from typing import Any

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from tci_robot.video import Frame, Streamer


def main() -> None:
    """Streams the topic until Ctrl-C or SIGTERM."""
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    rclpy.init()
    node = Node("image_to_rtsp")
    try:
        with contextlib.closing(
            Streamer(node.declare_parameter("url", "rtsp://127.0.0.1:8554/head").value)
        ) as streamer:

            def on_image(m: Any) -> None:
                streamer.offer(Frame(m.width, m.height, m.encoding, m.step, m.data))

            newest_only = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
            node.create_subscription(Image, "image", on_image, newest_only)
            with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
                rclpy.spin(node)
    except ValueError as error:
        sys.exit(f"error: {error}")
    finally:
        rclpy.try_shutdown()
