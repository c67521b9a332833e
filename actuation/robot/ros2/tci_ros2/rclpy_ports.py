"""The ports, on rclpy. Nothing is decided here, because nothing here can be tested without ROS."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from control_msgs.action import FollowJointTrajectory
from geometry_msgs.msg import Twist, TwistStamped
from nav2_msgs.action import BackUp, DriveOnHeading, Spin
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.time import Time
from sensor_msgs import msg as sensor_msgs
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from tf2_ros import Buffer, TransformException, TransformListener
from trajectory_msgs.msg import JointTrajectoryPoint

from tci_robot.depth import DepthImage, Lens
from tci_ros2.camera import DepthCamera
from tci_ros2.geometry import Transform, rotation_of
from tci_ros2.goal import SentGoal
from tci_ros2.ports import Goal, JointState
from tci_ros2.settings import Settings

_TF_WAIT_SECONDS = 0.3


def _stamp(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


class RclpyPorts:
    """Implements ports.Ros. Another thread must spin the node."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._settings = node, settings
        self._tf = Buffer()
        self._listener = TransformListener(self._tf, node)
        self._cmd_vel = node.create_publisher(TwistStamped if settings.stamped else Twist, settings.cmd_vel_topic, 1)
        self._back_up = ActionClient(node, BackUp, "backup")
        self._drive = ActionClient(node, DriveOnHeading, "drive_on_heading")
        self._spin = ActionClient(node, Spin, "spin")
        self._trajectory = ActionClient(node, FollowJointTrajectory, "/stretch_controller/follow_joint_trajectory")
        self._stop = node.create_client(Trigger, "/stop_the_robot")
        self._latest: dict[str, Any] = {}
        if settings.stretch:
            self._keep(Bool, "is_runstopped")
            self._keep(Bool, "is_homed")
            self._keep(sensor_msgs.JointState, settings.joint_states_topic)

    def feed(self, camera: DepthCamera) -> None:
        """Subscribes the camera to its topics."""

        def on_depth(m: Any) -> None:
            camera.add(DepthImage(_stamp(m), m.width, m.height, m.encoding, bool(m.is_bigendian), m.step, m.data))

        def on_info(m: Any) -> None:
            camera.lens = Lens(m.header.frame_id, m.width, m.height, tuple(m.k), m.distortion_model, tuple(m.d))

        subscribe = self._node.create_subscription
        subscribe(sensor_msgs.Image, self._settings.depth_topic, on_depth, qos_profile_sensor_data)
        subscribe(sensor_msgs.CameraInfo, self._settings.camera_info_topic, on_info, qos_profile_sensor_data)

    def now(self) -> float:
        return float(self._node.get_clock().now().nanoseconds * 1e-9)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def transform(self, target: str, source: str, stamp: float | None) -> Transform | None:
        when = Time() if stamp is None else Time(nanoseconds=max(1, round(stamp * 1e9)))
        try:
            found = self._tf.lookup_transform(target, source, when, timeout=Duration(seconds=_TF_WAIT_SECONDS))
        except TransformException:
            return None
        q, t = found.transform.rotation, found.transform.translation
        return Transform(_stamp(found), rotation_of(q.x, q.y, q.z, q.w), np.array([t.x, t.y, t.z]))

    def velocity(self, forward: float, turning: float) -> None:
        message = twist = Twist()
        twist.linear.x, twist.angular.z = float(forward), float(turning)
        if self._settings.stamped:
            message = TwistStamped(twist=twist)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._settings.base_frame
        self._cmd_vel.publish(message)

    def back_up(self, metres: float, speed: float, allowance: float) -> Goal:
        return self._straight(self._back_up, BackUp.Goal(), metres, speed, allowance)  # It makes the signs negative.

    def drive_on_heading(self, metres: float, speed: float, allowance: float) -> Goal:
        return self._straight(self._drive, DriveOnHeading.Goal(), metres, speed, allowance)

    def spin(self, angle: float, allowance: float) -> Goal:
        goal = Spin.Goal(target_yaw=float(angle), time_allowance=Duration(seconds=allowance).to_msg())
        return SentGoal(self._spin, goal)

    def runstopped(self) -> bool:
        return "is_runstopped" in self._latest and bool(self._latest["is_runstopped"].data)

    def homed(self) -> bool:
        return "is_homed" in self._latest and bool(self._latest["is_homed"].data)

    def joint_state(self) -> JointState | None:
        m = self._latest.get(self._settings.joint_states_topic)
        return JointState(_stamp(m), dict(zip(m.name, m.position, strict=False))) if m else None

    def move_joints(self, positions: Mapping[str, float], speed: float, effort: float | None) -> Goal:
        point = JointTrajectoryPoint(positions=[float(position) for position in positions.values()])
        point.velocities = [float(speed)] * len(positions)
        point.effort = [] if effort is None else [float(effort)] * len(positions)
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names, goal.trajectory.points = list(positions), [point]
        # A goal that was still on its way at the halt starts its joints after the halt's own stop.
        return SentGoal(self._trajectory, goal, after_cancel=self.stop_joints)

    def stop_joints(self) -> None:
        if self._settings.stretch:
            if not self._stop.service_is_ready():
                raise ConnectionError("/stop_the_robot is not there; is stretch_driver running?")
            self._stop.call_async(Trigger.Request())

    def _keep(self, kind: type, topic: str) -> None:
        self._node.create_subscription(kind, topic, lambda m: self._latest.update({topic: m}), qos_profile_sensor_data)

    def _straight(self, client: ActionClient, goal: Any, metres: float, speed: float, allowance: float) -> Goal:
        goal.target.x, goal.speed = float(metres), float(speed)
        goal.time_allowance = Duration(seconds=allowance).to_msg()
        return SentGoal(client, goal)
