"""Writes a run in Foxglove's schemas, on one timeline."""

import heapq
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import foxglove
from av.bitstream import BitStreamFilterContext
from foxglove import messages

from tci_robot.bags import BagError, record, replacing
from tci_robot.bags.record import SECOND, Event

Message = tuple[int, str, Any]
"""A time, a topic, and one of Foxglove's messages or a line of JSON."""

_CAMERA = "camera"
_BLACK = messages.Color(a=0.7)
_TARGET, _EVIDENCE = messages.Color(r=1, g=0.85, a=1), messages.Color(g=0.85, b=1, a=1)
_LONGEST_LINE = 400


@dataclass
class _Shot:
    """A stored frame, with all that any event marked in it."""

    file: str
    time: int
    boxes: dict[tuple[int, ...], tuple[str, messages.Color]] = field(default_factory=dict)


def export(run: Path, out: Path) -> str:
    """Returns a line that says what was written."""
    events, missing = record.read(run), list[str]()
    context, channels = foxglove.Context(), dict[str, foxglove.Channel]()
    try:
        streams = _lines(events), _pictures(run, events, missing), _video(run, events, missing)
        with replacing(out) as draft, foxglove.open_mcap(draft, allow_overwrite=True, context=context):
            for time, topic, message in heapq.merge(*streams, key=lambda message: message[0]):
                if topic not in channels:
                    channels[topic] = _channel(topic, message, context)
                channels[topic].log(message if isinstance(message, bytes) else message.encode(), log_time=time)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise BagError(f"the record in {run} is damaged ({error!r})") from error
    lost = f"; left out, as missing or damaged: {', '.join(dict.fromkeys(missing))}" if missing else ""
    return f"{out}: {len(events)} events on {len(channels)} topics{lost}"


def _channel(topic: str, message: Any, context: foxglove.Context) -> foxglove.Channel:  # noqa: ANN401
    if isinstance(message, bytes):
        members = {"v": {"type": "integer"}, "t": {"type": "number"}, "event": {"type": "string"}}
        schema = {"title": "tci.Event", "type": "object", "properties": members}
        return foxglove.Channel(topic, schema=schema, context=context)
    return foxglove.Channel(topic, schema=message.get_schema(), message_encoding="protobuf", context=context)


def _stamp(time: int) -> messages.Timestamp:
    return messages.Timestamp(*divmod(time, SECOND))


def _lines(events: list[Event]) -> Iterator[Message]:
    for event in sorted(events, key=lambda event: event.time):
        doubtful = event.name in ("refused", "not_done", "unfinished")
        doubtful |= event.name == "verdict" and event.data["verdict"] != "verified"
        level = messages.LogLevel.Warning if doubtful else messages.LogLevel.Info
        log = messages.Log(timestamp=_stamp(event.time), level=level, name=event.name, message=_words(event))
        yield event.time, f"/tci/events/{event.name}", event.line
        yield event.time, "/tci/log", log


def _words(event: Event) -> str:
    match event.name, event.data:
        case "goal", {"goal": goal}:
            return str(goal)
        case "command", {"command": {"do": verb} as command}:
            return f"{verb} {command.get('target', '')}".strip()
        case "result", {"outcome": {"status": status}}:
            return str(status)
        case "evidence", {"check": check, "evidence": {"source": source, "answer": answer}}:
            return f"{check}: {answer} ({source})"
        case "verdict", {"verdict": verdict, "reason": reason}:
            return f"{verdict}: {reason}"
    return json.dumps(event.data, ensure_ascii=False)[:_LONGEST_LINE]


def _shots(events: list[Event]) -> list[_Shot]:
    """A scene that stands still may have one file for several times."""
    shots: dict[tuple[str, int], _Shot] = {}
    aimed = 0
    for event in events:
        if event.name == "command" and "aim" in event.data["command"]:
            aimed = event.time
        data = event.data["evidence"] if event.name == "evidence" else event.data
        if not isinstance(data, dict) or not data.get("frame"):
            continue
        time = (record.nanoseconds(data["captured"]) if "captured" in data else 0) or event.time
        if before := data.get("before"):  # The record gives it no time, so it gets its command's.
            shots.setdefault((before, aimed or time), _Shot(before, aimed or time))
        shot = shots.setdefault((data["frame"], time), _Shot(data["frame"], time))
        label = data.get("target") or data.get("command", {}).get("target") or data.get("answer", "")
        box = data.get("box") or data.get("grounding", {}).get("box") or data.get("crop")
        if box and any(box):
            shot.boxes[tuple(box)] = label, _EVIDENCE if event.name == "evidence" else _TARGET
    return list(shots.values())


def _pictures(run: Path, events: list[Event], missing: list[str]) -> Iterator[Message]:
    pictures = [("/tci/camera", shot) for shot in _shots(events)]
    for event in (event for event in events if event.name == "model"):
        pictures += [("/tci/model_pictures", _Shot(name, event.time)) for name in event.data.get("pictures") or ()]
    for topic, shot in sorted(pictures, key=lambda picture: picture[1].time):
        time = shot.time
        if not (file := record.file_in(run, shot.file)):
            missing.append(shot.file)
            continue
        image = messages.CompressedImage(
            timestamp=_stamp(time), frame_id=_CAMERA, data=file.read_bytes(), format="jpeg"
        )
        yield time, topic, image
        if topic == "/tci/camera":  # Also with no boxes, which takes the last frame's away.
            yield time, "/tci/boxes", _annotations(shot)


def _annotations(shot: _Shot) -> messages.ImageAnnotations:
    stamp, outlines, texts = _stamp(shot.time), [], []
    for (x1, y1, x2, y2), (label, colour) in shot.boxes.items():
        corners = [messages.Point2(x=x, y=y) for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2))]
        loop = messages.PointsAnnotationType.LineLoop
        outlines.append(
            messages.PointsAnnotation(timestamp=stamp, type=loop, points=corners, outline_color=colour, thickness=2)
        )
        if label:
            style: dict[str, Any] = {"font_size": 18, "text_color": colour, "background_color": _BLACK}
            texts.append(messages.TextAnnotation(timestamp=stamp, position=corners[0], text=label, **style))
    return messages.ImageAnnotations(timestamp=stamp, points=outlines, texts=texts)


def _video(run: Path, events: list[Event], missing: list[str]) -> Iterator[Message]:
    for event in (event for event in events if event.name == "video"):
        name, began = event.data["file"], record.nanoseconds(event.data["began"])
        if not (file := record.file_in(run, name)):
            missing.append(name)
            continue
        try:
            with av.open(str(file), format="matroska") as video:
                # Foxglove wants start codes, and the parameter sets before each keyframe.
                annex_b = BitStreamFilterContext("h264_mp4toannexb", video.streams.video[0])
                for stored in video.demux(video=0):
                    if stored.pts is None or stored.time_base is None:
                        continue
                    time = began + round(stored.pts * stored.time_base * SECOND)
                    data = b"".join(bytes(packet) for packet in annex_b.filter(stored))
                    frame = messages.CompressedVideo(timestamp=_stamp(time), frame_id=_CAMERA, data=data, format="h264")
                    yield time, "/tci/video", frame
        except av.FFmpegError:
            missing.append(f"the rest of {name}")
