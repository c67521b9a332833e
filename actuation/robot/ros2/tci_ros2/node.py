"""The robot's node: ros2 run tci_ros2 robot --mqtt URL --topic T --ros-args --params-file FILE."""

import argparse
import logging
import time
from collections.abc import Callable

from rclpy.utilities import remove_ros_args

from tci_robot import add_link_arguments, link_from, serve
from tci_ros2.ports import Ros
from tci_ros2.process import ros_node, spinning
from tci_ros2.rclpy_ports import RclpyPorts, feed
from tci_ros2.robot import RosRobot
from tci_ros2.settings import Settings, settings_from

_log = logging.getLogger("tci_ros2")

_ROS_OWN = "use_sim_time", "start_type_description_service"  # Parameters that every node has.
_FLUSH_SECONDS = 0.3  # For the last halt to leave.


def main(make_robot: Callable[[Ros, Settings], RosRobot] = RosRobot) -> None:
    """Serves a RosRobot, or a subclass of it, until Ctrl-C or SIGTERM."""
    parser = argparse.ArgumentParser(description="Lets tci drive this ROS robot.")
    add_link_arguments(parser)
    flags = parser.parse_args(remove_ros_args()[1:])
    with ros_node("tci_robot") as node:
        given = {name: p.value for name, p in node.get_parameters_by_prefix("").items()}
        settings = settings_from({name: v for name, v in given.items() if name not in _ROS_OWN and "." not in name})
        robot = make_robot(RclpyPorts(node, settings), settings)
        feed(node, settings, robot.camera)
        if settings.stretch and "press" not in robot.actions():
            _log.warning("press is not offered until effort_per_newton is set")
        if settings.base == "cmd_vel":
            _log.warning("base is cmd_vel, so only go_to looks out for obstacles")
        with spinning(node) as ending:  # Without its topics, the robot must not go on taking commands.
            try:
                serve(robot, link_from(flags), lapse_ms=flags.lapse, until=ending)
            finally:
                time.sleep(_FLUSH_SECONDS)
