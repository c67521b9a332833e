"""The robot's node: ros2 run tci_ros2 robot --mqtt URL --topic T --ros-args --params-file FILE."""

import argparse
import logging
import threading
import time
from collections.abc import Callable

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

from tci_robot import LinkError, add_link_arguments, link_from, serve
from tci_ros2.ports import Ros
from tci_ros2.rclpy_ports import RclpyPorts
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
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    # rclpy's own signal handler would shut ROS down before the halt could be published.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        _serve(Node("tci_robot", automatically_declare_parameters_from_overrides=True), flags, make_robot)
    except (ValueError, LinkError) as error:
        parser.exit(4 if isinstance(error, LinkError) else 2, f"error: {error}\n")
    finally:
        rclpy.try_shutdown()


def _serve(node: Node, flags: argparse.Namespace, make_robot: Callable[[Ros, Settings], RosRobot]) -> None:
    given = node.get_parameters_by_prefix("")
    settings = settings_from({name: p.value for name, p in given.items() if name not in _ROS_OWN and "." not in name})
    ports = RclpyPorts(node, settings)
    robot = make_robot(ports, settings)
    ports.feed(robot.camera)
    if settings.stretch and "press" not in robot.actions():
        _log.warning("press is not offered until effort_per_newton is set")
    executor, ended = SingleThreadedExecutor(), threading.Event()
    executor.add_node(node)

    def spin() -> None:
        try:
            executor.spin()
        finally:
            ended.set()  # Without its topics, the robot must not go on taking commands.

    threading.Thread(target=spin, name="ros", daemon=True).start()
    try:
        serve(robot, link_from(flags), lapse_ms=flags.lapse, until=ended)
    finally:
        time.sleep(_FLUSH_SECONDS)
        executor.shutdown()
