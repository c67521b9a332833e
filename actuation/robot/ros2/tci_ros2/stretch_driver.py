"""Stretch's driver, on rclpy. It is imported only for a Stretch."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionClient
from rclpy.node import Node
from sensor_msgs import msg as sensor_msgs
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectoryPoint

from tci_ros2.goal import SentGoal
from tci_ros2.ports import Goal, JointState
from tci_ros2.topics import MatchedSubscription, time_of


class StretchDriver:
    """Implements ports.Driver."""

    def __init__(self, node: Node, joint_states_topic: str) -> None:
        self._node = node
        self._trajectory = ActionClient(node, FollowJointTrajectory, "/stretch_controller/follow_joint_trajectory")
        self._stop = node.create_client(Trigger, "/stop_the_robot")
        self._flags = {"is_runstopped": False, "is_homed": False}
        self._joints: JointState | None = None
        for topic in self._flags:
            MatchedSubscription(node, Bool, topic, partial(self._on_flag, topic))
        MatchedSubscription(node, sensor_msgs.JointState, joint_states_topic, self._on_joints)

    def runstopped(self) -> bool:
        return self._flags["is_runstopped"]

    def homed(self) -> bool:
        return self._flags["is_homed"]

    def joint_state(self) -> JointState | None:
        return self._joints

    def move_joints(self, positions: Mapping[str, float], speed: float, effort: float | None) -> Goal:
        point = JointTrajectoryPoint(positions=[float(position) for position in positions.values()])
        point.velocities = [float(speed)] * len(positions)
        point.effort = [] if effort is None else [float(effort)] * len(positions)
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names, goal.trajectory.points = list(positions), [point]
        # A goal that was still on its way at the halt starts its joints after the halt's own stop.
        return SentGoal(self._trajectory, goal, after_cancel=self.stop_joints)

    def stop_joints(self) -> None:
        if not self._stop.service_is_ready():
            raise ConnectionError("/stop_the_robot is not there; is stretch_driver running?")
        self._stop.call_async(Trigger.Request())

    def _on_flag(self, topic: str, m: Any) -> None:
        self._flags[topic] = bool(m.data)

    def _on_joints(self, m: Any) -> None:
        self._joints = JointState(time_of(self._node, m), dict(zip(m.name, m.position, strict=False)))
