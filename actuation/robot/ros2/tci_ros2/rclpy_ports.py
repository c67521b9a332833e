"""The ports, on rclpy. Nothing is decided here, so that the logic can be tested without ROS."""

import importlib
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from tf2_ros import Buffer, TransformException, TransformListener

from tci_robot import BlockedError
from tci_robot.depth import DepthImage, Lens
from tci_ros2.camera import DepthCamera
from tci_ros2.geometry import Transform, rotation_of
from tci_ros2.ports import Driver, Goal, Navigation
from tci_ros2.settings import Settings
from tci_ros2.topics import MatchedSubscription, now, time_of

_TF_WAIT_SECONDS = 0.3
_DEPTH_QUEUE = 5  # An aim needs the image of its own time, and not the newest.


def feed(node: Node, settings: Settings, camera: DepthCamera) -> None:
    """Subscribes the camera to its topics."""

    def on_depth(m: Any) -> None:
        camera.add(DepthImage(time_of(node, m), m.width, m.height, m.encoding, bool(m.is_bigendian), m.step, m.data))

    def on_info(m: Any) -> None:
        camera.lens = Lens(m.header.frame_id, m.width, m.height, tuple(m.k), m.distortion_model, tuple(m.d))

    MatchedSubscription(node, Image, settings.depth_topic, on_depth, _DEPTH_QUEUE)
    MatchedSubscription(node, CameraInfo, settings.camera_info_topic, on_info)


def _needed(module: str, needer: str) -> Any:
    """Imports a module whose messages only some robots have."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ValueError(f"{needer} needs a package that is missing ({error}); install it with rosdep") from error


class _NoDriver:
    """Implements ports.Driver for a robot that is no Stretch."""

    def runstopped(self) -> bool:
        return False

    def homed(self) -> bool:
        return False

    def joint_state(self) -> None:
        return None

    def move_joints(self, positions: Mapping[str, float], speed: float, effort: float | None) -> Goal:
        del speed, effort
        raise BlockedError(f"there is no Stretch driver to move {', '.join(positions)}")

    def stop_joints(self) -> None:
        pass


class RclpyPorts:
    """Implements ports.Ros. Another thread must spin the node."""

    nav2: Navigation

    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._settings = node, settings
        self._tf = Buffer()
        self._listener = TransformListener(self._tf, node)
        self._cmd_vel = node.create_publisher(TwistStamped if settings.stamped else Twist, settings.cmd_vel_topic, 1)
        self.driver: Driver = _NoDriver()
        if settings.stretch:
            module = _needed("tci_ros2.stretch_driver", "stretch: true")
            self.driver = module.StretchDriver(node, settings.joint_states_topic)
        if settings.base == "nav2" or settings.places:
            self.nav2 = _needed("tci_ros2.nav2", "base: nav2" if settings.base == "nav2" else "places").Nav2(node)

    def now(self) -> float:
        return now(self._node)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def transform(self, target: str, source: str, stamp: float | None) -> Transform | None:
        when = Time() if stamp is None else Time(nanoseconds=max(1, round(stamp * 1e9)))
        try:
            found = self._tf.lookup_transform(target, source, when, timeout=Duration(seconds=_TF_WAIT_SECONDS))
        except TransformException:
            return None
        at = found.header.stamp.sec + found.header.stamp.nanosec * 1e-9
        q, t = found.transform.rotation, found.transform.translation
        return Transform(at, rotation_of(q.x, q.y, q.z, q.w), np.array([t.x, t.y, t.z]))

    def velocity(self, forward: float, turning: float) -> None:
        message = twist = Twist()
        twist.linear.x, twist.angular.z = float(forward), float(turning)
        if self._settings.stamped:
            message = TwistStamped(twist=twist)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._settings.base_frame
        self._cmd_vel.publish(message)
