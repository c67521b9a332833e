from dataclasses import dataclass, field
from typing import Any


@dataclass
class DeclareLaunchArgument:
    name: str
    default_value: str
    description: str


@dataclass
class OpaqueFunction:
    function: Any


class Shutdown:
    pass


@dataclass
class ExecuteProcess:
    cmd: list[str]
    output: str
    on_exit: Shutdown
    additional_env: dict[str, str] = field(default_factory=dict)
