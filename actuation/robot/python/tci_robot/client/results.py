"""What the daemon answers."""

import base64
from dataclasses import dataclass, field, fields
from typing import Any, Literal

Json = dict[str, Any]


def _known(kind: type, members: Json) -> Json:
    """Leaves out the keys that a later daemon has added."""
    return {f.name: members[f.name] for f in fields(kind) if f.name in members}


@dataclass(frozen=True)
class Result:
    """How a request ended. It is true only if it is verified."""

    id: str
    goal: str
    state: Literal["finished", "cancelled", "stopped", "interrupted"]
    armed: bool
    """False for a dry run, in which nothing moved."""
    verdict: Literal["verified", "failed", "impossible", "unknown"] = "unknown"
    reason: str = ""
    warning: str = ""
    """For the person beside the robot."""
    error: str = ""
    """Set if the run was cut short, or a camera, model or robot could not be used."""
    record: str = ""
    """The run's folder, on the daemon's computer."""
    steps: int = 0
    details: Json = field(default_factory=dict, repr=False)
    """All that `tci run --json` prints, with the checks and their evidence."""

    @classmethod
    def of(cls, request: Json) -> "Result":
        """From a request that has ended."""
        details = request.get("result", {})
        record = details.get("record", request.get("run", ""))
        return cls(**_known(cls, request), record=record, steps=details.get("steps", 0), details=details)

    def __bool__(self) -> bool:
        return self.verdict == "verified"


@dataclass(frozen=True)
class Event:
    """One thing that happened in a run."""

    id: int
    type: str
    """started, line, question, answered or ended."""
    topic: str = ""
    """Of a line, such as "step 1" or "expect". Of the end, the verdict."""
    text: str = ""
    data: Json | None = None
    """The question, or the request that ended."""

    @classmethod
    def of(cls, event: Json) -> "Event":
        """From the daemon's JSON."""
        return cls(**_known(cls, event))


@dataclass(frozen=True)
class Control:
    """Something that can be operated. Its name is empty if none could be read."""

    name: str
    kind: str
    box: tuple[int, ...]


@dataclass(frozen=True)
class View:
    """A frame, upright, with the controls found in it."""

    frame: str
    """Its name, for a request whose box is drawn in it."""
    age: float
    size: tuple[int, ...]
    controls: list[Control]
    panel: str
    values: dict[str, str | None]
    """The lamps and displays of a stored panel."""
    note: str
    jpeg: bytes = field(repr=False)

    @classmethod
    def of(cls, look: Json) -> "View":
        """From the daemon's JSON."""
        controls = [Control(c["name"], c.get("kind", ""), tuple(c["box"])) for c in look["controls"]]
        stored = look.get("panel", ""), look.get("values", {}), look.get("note", "")
        return cls(look["frame"], look["age"], tuple(look["size"]), controls, *stored, base64.b64decode(look["jpeg"]))
