"""The protocol's messages, to and from JSON."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NoReturn

from tci_robot.clock import WRAP

VERSION = 1
MAX_BYTES = 384

Value = bool | int | float | str | tuple[str, ...]


@dataclass(frozen=True)
class Message:
    """What a robot reads of a message, under the protocol's own names. A field that is absent is zero."""

    t: str = ""
    v: int = 0
    boot: int = 0
    lease: int = 0
    seq: int = 0
    id: int = 0
    latch: bool = False
    by: int = 0
    do: str = ""
    cam: str = ""
    px: tuple[int, int] = (0, 0)
    size: tuple[int, int] = (0, 0)
    at: int = 0
    ray: tuple[float, float, float] | None = None
    kind: str = ""
    box: tuple[int, int, int, int] | None = None
    force: float = 0
    count: int = 0
    s: float = 0
    dir: str = ""
    m: float = 0
    deg: float = 0
    detents: int = 0
    pan: float = 0
    tilt: float = 0
    pose: str = ""
    place: str = ""
    speed: float = 0
    spin: float = 0


_Check = Callable[[Any], bool]


def _exactly(kind: type) -> _Check:
    # To isinstance, True is an int.
    return lambda value: type(value) is kind


def _whole(low: int, high: int) -> _Check:
    return lambda value: type(value) is int and low <= value < high


def _number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _list_of(check: _Check, length: int | None = None) -> _Check:
    return lambda value: type(value) is list and length in (None, len(value)) and all(map(check, value))


_INTEGER = _whole(-(1 << 63), 1 << 63)
_CHECKS: dict[str, _Check] = {
    name: check
    for names, check in (
        ("boot lease seq id stops now by at lapse", _whole(0, WRAP)),
        ("v count detents presses", _INTEGER),
        ("held latch", _exactly(bool)),
        ("t name do cam dir pose place kind status reach", _exactly(str)),
        ("max_force max_travel max_reach force s m deg pan tilt speed spin range", _number),
        ("px size", _list_of(_INTEGER, 2)),
        ("box", _list_of(_INTEGER, 4)),
        ("ray", _list_of(_number, 3)),
        ("actions", _list_of(_exactly(str))),
    )
    for name in names.split()
}
_READ = frozenset(field.name for field in fields(Message))


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def decode(data: bytes) -> Message | None:
    """Reads a message of any version, or returns None for one that must be dropped."""
    if len(data) > MAX_BYTES:
        return None
    try:
        members = json.loads(data.decode(errors="replace"), parse_constant=_no_constant)
        if not isinstance(members, dict):
            return None
        known = {name: value for name, value in members.items() if name in _CHECKS and value is not None}
        if not known.get("t") or not all(_CHECKS[name](value) for name, value in known.items()):
            return None
    except (ValueError, OverflowError):
        return None
    read: dict[str, Any] = {name: tuple(v) if type(v) is list else v for name, v in known.items() if name in _READ}
    return Message(**read)


def encode(kind: str, **members: Value) -> bytes:
    """Writes a message with its members in the order given, without the zeros."""
    parts = [f'"v":{VERSION}', f'"t":"{kind}"']
    for name, value in members.items():
        if isinstance(value, float):
            # Python would write 8.0 and 1e-05 where the other kits write 8 and 0.00001.
            text = f"{value:.5f}".rstrip("0").rstrip(".") if round(value, 5) else ""
        else:
            text = json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else ""
        if text:
            parts.append(f'"{name}":{text}')
    return ("{" + ",".join(parts) + "}").encode()
