"""Starts the video bridge, the robot's node, the daemon and the action server. If one ends, all do.

The addresses come from tci's config. An RTSP server or a broker that it puts on this computer is started too,
unless one is listening there already.
"""

import re
import shutil
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription

SHIPPED = Path(get_package_share_directory("tci_ros2")) / "config"
ARGUMENTS = {
    "image": ("/camera/color/image_raw", "The raw colour picture."),
    "depth": ("", "Depth that is registered to it. By default, the depth_topic in params."),
    "camera_info": ("", "The colour camera's. By default, the camera_info_topic in params."),
    "config": (str(SHIPPED / "tci.yaml"), "tci's config, with an rtsp:// camera and an MQTT robot."),
    "params": (str(SHIPPED / "stretch.yaml"), "The robot node's parameters."),
    "places": ("", "A file of places for go_to. By default, the places in params."),
    "arm": ("false", "true starts the daemon armed, so that goals move the robot."),
    "use_sim_time": ("false", "true takes the time from /clock."),
}
MQTT_FLAGS = {"topic": "--topic", "username": "--username", "password_env": "--password-env"}
MQTT_FILES = {"ca": "--ca", "certificate": "--cert", "key": "--key"}


def generate_launch_description() -> LaunchDescription:
    """ROS's entry point."""
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_processes)])


def _processes(context: object) -> list[Any]:
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    for name in ("arm", "use_sim_time"):
        if given[name].lower() not in ("true", "false"):
            raise ValueError(f"{name} is {given[name]!r}; use true or false")
    file = Path(given["config"]).expanduser()
    config = yaml.safe_load(file.read_bytes())
    try:
        video, mqtt, serve = config["camera"]["url"], config["robot"]["mqtt"], config.get("serve") or {}
        link = ["--mqtt", mqtt["broker"]]
    except (KeyError, TypeError):
        raise ValueError(f"{file} needs camera.url and robot.mqtt.broker, as {SHIPPED / 'tci.yaml'} has them") from None
    if "@" in video + mqtt["broker"]:  # ROS would show it in its logs and parameters.
        raise ValueError(
            f"{file} has a login in a URL; keep the RTSP server on loopback, and use robot.mqtt.password_env"
        )
    link += [f"{flag}={mqtt[key]}" for key, flag in MQTT_FLAGS.items() if mqtt.get(key)]
    link += [f"{flag}={_beside(file, mqtt[key])}" for key, flag in MQTT_FILES.items() if mqtt.get(key)]
    robot = ["--params-file", str(Path(given["params"]).expanduser())]
    for name, parameter in (("depth", "depth_topic"), ("camera_info", "camera_info_topic"), ("places", "places")):
        # With the node's name, it outweighs the file's value.
        robot += ["-p", f"tci_robot:{parameter}:={given[name]}"] if given[name] else []

    def node(executable: str, **more: Any) -> Node:  # noqa: ANN401
        parameters = [{"use_sim_time": given["use_sim_time"].lower() == "true", **more.pop("parameters", {})}]
        return Node(package="tci_ros2", executable=executable, parameters=parameters, **more, **_ending())

    daemon = ["tci", "serve", "--config", str(file), f"--arm={given['arm'].lower()}"]
    return [
        *_servers(video, mqtt["broker"]),
        node("image_to_rtsp", parameters={"url": video}, remappings=[("image", given["image"])]),
        node("robot", arguments=link, ros_arguments=robot),
        ExecuteProcess(cmd=daemon, **_ending()),
        node("operate", parameters=_daemon_address(file, serve)),
    ]


def _ending() -> dict[str, Any]:
    return {"output": "screen", "on_exit": Shutdown()}


def _beside(config: Path, name: str) -> str:
    return str(config.parent / Path(name).expanduser())


def _daemon_address(file: Path, serve: dict[str, str]) -> dict[str, str]:
    listen = re.sub(r"^(0\.0\.0\.0|\[::\]|):", "127.0.0.1:", serve.get("listen") or "127.0.0.1:8420")
    address = {"url": f"http://{listen}", "token_env": serve.get("token_env") or "TCI_TOKEN"}
    if certificate := serve.get("certificate"):
        address |= {"url": f"https://{listen}", "ca": _beside(file, certificate)}
    return address


def _servers(video: str, broker: str) -> list[ExecuteProcess]:
    servers = []
    if port := _vacant(video, {"rtsp": 554}):
        address = {"MTX_RTSPADDRESS": f"127.0.0.1:{port}"}
        servers.append(
            ExecuteProcess(cmd=["mediamtx", str(SHIPPED / "mediamtx.yml")], additional_env=address, **_ending())
        )
    if port := _vacant(broker, {"mqtt": 1883, "tcp": 1883}):  # With no config, Mosquitto listens on loopback alone.
        servers.append(
            ExecuteProcess(cmd=[shutil.which("mosquitto") or "/usr/sbin/mosquitto", "-p", str(port)], **_ending())
        )
    return servers


def _vacant(url: str, ports: dict[str, int]) -> int | None:
    """The port of an address on this computer where nothing listens."""
    parts = urlsplit(url)
    if parts.scheme not in ports or parts.hostname not in ("127.0.0.1", "localhost"):
        return None
    port = parts.port or ports[parts.scheme]
    with socket.socket() as probe:
        return port if probe.connect_ex(("127.0.0.1", port)) else None
