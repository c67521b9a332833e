"""Reads a run's record. docs/records.md has the format."""

import codecs
import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from tci_robot.bags import BagError

SECOND = 1_000_000_000
_VERSION = 1
_TIME = re.compile(r"(.{19})(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)")


def nanoseconds(text: str) -> int:
    """From a time as Go writes it, which has more digits than a datetime holds."""
    if not (parts := _TIME.fullmatch(text)):
        raise ValueError(f"{text!r} is no time")
    whole = datetime.fromisoformat(parts[1] + parts[3].replace("Z", "+00:00"))
    return max(0, round(whole.timestamp()) * SECOND + int((parts[2] or "").ljust(9, "0")))


@dataclass(frozen=True)
class Event:
    """One line, with its time in nanoseconds since 1970."""

    time: int
    name: str
    data: Any
    line: bytes


def read(run: Path) -> list[Event]:
    """A last line that a crash cut short is left out."""
    path, events, start = run / "events.jsonl", list[Event](), 0
    if not path.is_file():
        raise BagError(f"{run} is no run's folder, since it has no events.jsonl")
    for number, line in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), 1):
        if not line.strip():
            continue
        try:
            event = json.loads(line)
            if event["v"] > _VERSION:
                raise BagError(f"{path} has version {event['v']}, but this kit reads up to {_VERSION}; update it")
            since = round(float(event["t"]) * SECOND)
            if not events:
                start = nanoseconds(event["data"]["time"]) - since
            events.append(Event(start + since, str(event["event"]), event["data"], line.strip()))
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            if line.endswith(b"\n"):
                raise BagError(f"{path}:{number} is damaged ({error!r})") from error
    if not events:
        raise BagError(f"{path} has no events")
    return events


def file_in(run: Path, name: str) -> Path | None:
    """None for a file that has been deleted. A record from someone else cannot name one outside its folder."""
    path = (run / name).resolve()
    return path if path.is_relative_to(run.resolve()) and path.is_file() else None
