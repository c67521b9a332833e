"""The node's parameters. config/stretch.yaml explains each."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

_MAY_BE_ZERO = "effort_in_air", "effort_per_newton"
_SIGNED = "facing", "tip_offset"


@dataclass(frozen=True)
class Settings:
    """In metres, seconds, newtons and degrees."""

    name: str = "stretch"
    max_force: float = 8.0
    max_travel: float = 1.5
    max_speed: float = 0.2
    max_spin: float = 60.0

    base: str = "nav2"
    places: str = ""
    cmd_vel_topic: str = "/stretch/cmd_vel"
    stamped: bool = False
    nav2_spin: float = 57.3
    odom_frame: str = "odom"
    base_frame: str = "base_link"
    facing: float = -90.0
    stand_off: float = 0.65

    camera: str = ""
    depth_topic: str = "/camera/aligned_depth_to_color/image_raw"
    camera_info_topic: str = "/camera/color/camera_info"
    depth_skew: float = 0.15

    stretch: bool = True
    joint_states_topic: str = "/stretch/joint_states"
    tip_frame: str = "link_grasp_center"
    tip_offset: float = 0.0
    overtravel: float = 0.02
    effort_in_air: float = 0.0
    effort_per_newton: float = 0.0


def settings_from(parameters: Mapping[str, object]) -> Settings:
    """Raises ValueError for a parameter that is unknown or makes no sense."""
    values: dict[str, Any] = asdict(Settings())
    for name, given in parameters.items():
        if name not in values:
            raise ValueError(f"there is no parameter {name}; use {', '.join(values)}")
        value = float(given) if type(given) is int else given
        if type(value) is not type(values[name]):
            raise ValueError(f"{name} is {given!r}; use a value such as {values[name]!r}")
        if isinstance(value, float):
            allowed = value > 0 or name in _SIGNED or (value == 0 and name in _MAY_BE_ZERO)
            if not (allowed and math.isfinite(value)):
                raise ValueError(f"{name} is {value}; use a positive number")
        values[name] = value
    settings = Settings(**values)
    if settings.base not in ("cmd_vel", "nav2"):
        raise ValueError(f"base is {settings.base!r}; use cmd_vel or nav2")
    if settings.base == "nav2" and settings.max_spin < settings.nav2_spin:
        raise ValueError(
            f"Nav2 turns faster than max_spin, {settings.max_spin}; lower its max_rotational_vel and nav2_spin"
        )
    if settings.stretch and settings.facing != Settings.facing:
        raise ValueError(f"facing is {settings.facing}, but a Stretch's arm is at -90; use that, or stretch: false")
    return settings
