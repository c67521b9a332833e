"""Nav2's actions, on rclpy. It is imported only for a robot that uses them."""

import math
from typing import Any

from nav2_msgs.action import BackUp, DriveOnHeading, NavigateToPose, Spin
from nav2_msgs.msg import SpeedLimit
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.node import Node

from tci_ros2.geometry import Pose
from tci_ros2.goal import SentGoal
from tci_ros2.ports import Goal


class Nav2:
    """Implements ports.Navigation."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._back_up = ActionClient(node, BackUp, "backup")
        self._drive = ActionClient(node, DriveOnHeading, "drive_on_heading")
        self._spin = ActionClient(node, Spin, "spin")
        self._navigate = ActionClient(node, NavigateToPose, "navigate_to_pose")
        self._speed_limit = node.create_publisher(SpeedLimit, "speed_limit", 10)

    def back_up(self, metres: float, speed: float, allowance: float) -> Goal:
        return _straight(self._back_up, BackUp.Goal(), metres, speed, allowance)  # It makes the signs negative.

    def drive_on_heading(self, metres: float, speed: float, allowance: float) -> Goal:
        return _straight(self._drive, DriveOnHeading.Goal(), metres, speed, allowance)

    def spin(self, angle: float, allowance: float) -> Goal:
        goal = Spin.Goal(target_yaw=float(angle), time_allowance=Duration(seconds=allowance).to_msg())
        return SentGoal(self._spin, goal)

    def navigate(self, frame: str, pose: Pose) -> Goal:
        goal = NavigateToPose.Goal()
        goal.pose.header.frame_id, goal.pose.header.stamp = frame, self._node.get_clock().now().to_msg()
        position, orientation = goal.pose.pose.position, goal.pose.pose.orientation
        position.x, position.y = float(pose.x), float(pose.y)
        orientation.z, orientation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)
        return SentGoal(self._navigate, goal)

    def limit_speed(self, speed: float) -> None:
        self._speed_limit.publish(SpeedLimit(percentage=False, speed_limit=float(speed)))


def _straight(client: ActionClient, goal: Any, metres: float, speed: float, allowance: float) -> Goal:
    goal.target.x, goal.speed = float(metres), float(speed)
    goal.time_allowance = Duration(seconds=allowance).to_msg()
    return SentGoal(client, goal)
