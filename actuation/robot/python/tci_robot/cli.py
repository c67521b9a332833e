"""A command line for any robot."""

import argparse
import logging
import os
from collections.abc import Sequence

from tci_robot.link import Link, LinkError
from tci_robot.mqtt_link import MqttLink
from tci_robot.robot import Robot
from tci_robot.serial_link import SerialLink
from tci_robot.server import DEFAULT_LAPSE_MS, serve

_PASSWORD_ENV = "TCI_MQTT_PASSWORD"  # noqa: S105 - It is the variable's name.
_BAD_USAGE, _UNUSABLE = 2, 4  # The same statuses as tci's.


def add_link_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that choose a link, and --lapse."""
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--serial", metavar="DEV", help="a serial port, best under /dev/serial/by-id")
    where.add_argument("--mqtt", metavar="URL", help="a broker, at mqtt://HOST:PORT or mqtts://HOST:PORT")
    where.add_argument("--pty", action="store_true", help="make a pseudo-terminal, and print its path")
    add = parser.add_argument
    add("--baud", type=int, default=115200, metavar="N", help="the port's speed (%(default)s)")
    add("--topic", default="tci/robot", metavar="T", help="this robot's prefix on the broker (%(default)s)")
    add("--username", default="", metavar="NAME", help="the login at the broker")
    add("--password-env", metavar="VAR", help=f"the variable that holds its password ({_PASSWORD_ENV})")
    add("--ca", default="", metavar="FILE", help="the authority that signed the broker's certificate")
    add("--cert", default="", metavar="FILE", help="a client certificate")
    add("--key", default="", metavar="FILE", help="its key")
    add("--lapse", type=int, default=DEFAULT_LAPSE_MS, metavar="MS", help="halt after so long unheard (%(default)s)")


def link_from(flags: argparse.Namespace) -> Link:
    """The link that the flags name, not yet open. Raises ValueError if they make no sense."""
    if flags.pty:
        from tci_robot.pty_link import PtyLink  # noqa: PLC0415 - Windows could not import it.

        terminal = PtyLink()
        print(terminal.path, flush=True)  # noqa: T201 - Scripts read this line.
        return terminal
    if flags.serial is not None:
        return SerialLink(flags.serial, flags.baud)
    password = os.environ.get(flags.password_env or _PASSWORD_ENV, "")
    if flags.password_env and not password:
        raise ValueError("the variable that --password-env names is empty; export the password in it")
    files = {"ca_file": flags.ca, "cert_file": flags.cert, "key_file": flags.key}
    return MqttLink(flags.mqtt, flags.topic, username=flags.username, password=password, **files)


def main(robot: Robot, argv: Sequence[str] | None = None) -> None:
    """Serves the robot on the link that the command line names, until Ctrl-C or SIGTERM."""
    parser = argparse.ArgumentParser(description=f"Lets tci drive {robot.name}.".replace("%", "%%"))
    add_link_arguments(parser)
    flags = parser.parse_args(argv)
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    try:
        serve(robot, link_from(flags), lapse_ms=flags.lapse)
    except (ValueError, LinkError) as error:
        parser.exit(_UNUSABLE if isinstance(error, LinkError) else _BAD_USAGE, f"error: {error}\n")
