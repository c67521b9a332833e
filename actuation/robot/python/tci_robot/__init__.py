"""The robot's end of the tci protocol: subclass Robot, write its actions, and call main or serve."""

from tci_robot.cli import add_link_arguments, link_from, main
from tci_robot.commands import (
    Aim,
    Approach,
    Drive,
    Flip,
    GoTo,
    Hold,
    Locate,
    Look,
    Mark,
    Press,
    Retract,
    ReturnTo,
    Rotate,
    Swipe,
    Turn,
)
from tci_robot.job import BlockedError, Halted, Job, NoContactError, RunstoppedError, UnreachableError
from tci_robot.link import Link, LinkError
from tci_robot.mqtt_link import MqttLink
from tci_robot.robot import Located, Robot
from tci_robot.serial_link import SerialLink
from tci_robot.server import serve

__all__ = [
    "Aim",
    "Approach",
    "BlockedError",
    "Drive",
    "Flip",
    "GoTo",
    "Halted",
    "Hold",
    "Job",
    "Link",
    "LinkError",
    "Locate",
    "Located",
    "Look",
    "Mark",
    "MqttLink",
    "NoContactError",
    "Press",
    "Retract",
    "ReturnTo",
    "Robot",
    "Rotate",
    "RunstoppedError",
    "SerialLink",
    "Swipe",
    "Turn",
    "UnreachableError",
    "add_link_arguments",
    "link_from",
    "main",
    "serve",
]
