"""The places that go_to takes, from a YAML file. config/places.yaml is an example."""

import math
from dataclasses import dataclass
from pathlib import Path

import yaml

from tci_ros2.geometry import Pose

_MOST_BYTES = 1 << 20
_NUMBERS = "x", "y", "yaw"
_FORM = "hall: {x: 1.5, y: -0.4, yaw: 90}"


@dataclass(frozen=True)
class Place:
    """Where the base stands, in one of tf's frames."""

    frame: str
    pose: Pose


def load_places(file: str) -> dict[str, Place]:
    """Raises ValueError, with the line, for a file that cannot be trusted to send the robot to the right spot."""
    try:
        with Path(file).expanduser().open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise ValueError(f"{file} is over the limit of 1 MB")
        # As bare nodes, a name such as 101 or no stays text, and a repeated one can be seen.
        root = yaml.compose(data, yaml.BaseLoader)
    except (OSError, yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"the places in {file} cannot be read: {error}") from error
    places = {name: _place(file, name, node) for name, node in _members(file, root).items()}
    if not places:
        raise ValueError(f"{file} has no place; write a line such as {_FORM}")
    return places


def _at(file: str, node: yaml.Node | None) -> str:
    return f"{file}:{node.start_mark.line + 1}" if node else file


def _members(file: str, node: yaml.Node | None) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode) or not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
        raise ValueError(f"{_at(file, node)}: write each place as {_FORM}")
    members, seen = {}, {""}
    for key, value in node.value:
        if (name := " ".join(key.value.split())).casefold() in seen:
            raise ValueError(f"{_at(file, key)}: the name {name!r} is empty, or stands twice")
        seen.add(name.casefold())
        members[name] = value
    return members


def _place(file: str, name: str, node: yaml.Node) -> Place:
    given = {key: value.value for key, value in _members(file, node).items()}
    frame = given.pop("frame", "map")
    try:
        x, y, yaw = (float(given.pop(key)) for key in _NUMBERS)
    except (KeyError, ValueError, TypeError):
        x = y = yaw = math.nan
    if given or not math.isfinite(x + y + yaw) or not (frame and isinstance(frame, str)):
        raise ValueError(
            f"{_at(file, node)}: {name} takes the numbers x, y and yaw, and perhaps a frame, as in {_FORM}"
        )
    return Place(frame, Pose(x, y, math.radians(yaw)))
