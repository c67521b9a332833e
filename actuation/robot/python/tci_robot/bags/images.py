"""Writes a ROS bag's image topic as a video in which each picture keeps its time."""

import contextlib
import itertools
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from tci_robot.bags import BagError, replacing
from tci_robot.bags.record import SECOND
from tci_robot.video import Frame

_RAW, _COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
_CODECS = {b"\xff\xd8": "mjpeg", b"\x89P": "png"}
_TICKS = 90_000
# Stamps that step this much further than the recorder's clock have jumped, as when a robot first finds a time server.
_JUMP = 60 * SECOND
_MOST_LISTED = 40


class _Topic:
    """The images of one topic in an open bag."""

    def __init__(self, reader: rosbag1.Reader | rosbag2.Reader, name: str) -> None:
        self._reader, self.name = reader, _choose(reader, name)
        if isinstance(reader, rosbag1.Reader):
            self._deserialize = get_typestore(Stores.ROS1_NOETIC).deserialize_ros1
        else:  # The two types are the same in every release, and older bags hold no definitions.
            self._deserialize = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        """Yields each message, with the time at which it was recorded."""
        connections = [c for c in self._reader.connections if c.topic == self.name and c.msgtype in (_RAW, _COMPRESSED)]
        with _reading():
            for connection, recorded, data in self._reader.messages(connections):
                yield recorded, self._deserialize(data, connection.msgtype)


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged bag fails in SQLite, zstd, struct or the reader, each with its own type.
        raise BagError(
            f"the bag cannot be read ({error}); if its recorder was killed, try `ros2 bag reindex`"
        ) from error


def _choose(reader: rosbag1.Reader | rosbag2.Reader, name: str) -> str:
    topics = reader.topics
    images = [topic for topic, info in topics.items() if info.msgtype in (_RAW, _COMPRESSED) and info.msgcount]
    named = [topic for topic in images if not name or topic.strip("/") == name.strip().strip("/")]
    if len(named) == 1:
        return named[0]
    listed = images or list(topics)
    lines = [f"\n  {t} ({topics[t].msgtype}, {topics[t].msgcount} messages)" for t in listed[:_MOST_LISTED]]
    lines += [f"\n  and {len(listed) - _MOST_LISTED} more"] * (len(listed) > _MOST_LISTED)
    if not images:
        raise BagError("the bag has no images of sensor_msgs' types; it has:" + ("".join(lines) or " nothing"))
    problem = f"no images on {name}" if name else "several image topics"
    raise BagError(f"the bag has {problem}; choose one with --topic:" + "".join(lines))


def _times(topic: _Topic) -> tuple[list[int], str]:
    """The stamps say when each picture was taken, unless the driver left them out, or its clock jumped."""
    pairs = [(m.header.stamp.sec * SECOND + m.header.stamp.nanosec, recorded) for recorded, m in topic]
    if not pairs:
        raise BagError(f"the bag's files have no message on {topic.name}")
    steps = [(later[0] - stamp, later[1] - recorded) for (stamp, recorded), later in itertools.pairwise(pairs)]
    jumped = any(not -SECOND < step < recorded + _JUMP for step, recorded in steps)
    if jumped or 2 * sum(step > 0 for step, _ in steps) < len(steps):
        return [recorded for _, recorded in pairs], "by the times of recording, since the stamps stand still or jump"
    return [stamp for stamp, _ in pairs], "by their stamps"


def _picture(m: Any) -> av.VideoFrame:  # noqa: ANN401 - The bag's types are made at run time.
    if hasattr(m, "encoding"):
        return Frame(m.width, m.height, m.encoding, m.step, m.data.data).converted()
    if not (codec := _CODECS.get(m.data[:2].tobytes())):
        raise ValueError(f"the image is {m.format!r}; use a topic of JPEG or PNG pictures")
    decoder = av.CodecContext.create(codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)  # noqa: S101 - For the type checker.
    pictures = decoder.decode(av.Packet(m.data.tobytes())) or decoder.decode(None)
    if not pictures:
        raise ValueError("the image is empty")
    # JPEG's levels span a wider range than a video's, and red, green and blue have only one.
    rgb = pictures[0].reformat(format="rgb24")
    return Frame(rgb.width, rgb.height, "rgb8", rgb.planes[0].line_size, memoryview(rgb.planes[0])).converted()


def _pictures(topic: _Topic, times: list[int]) -> Iterator[av.VideoFrame]:
    """Leaves out a picture that is damaged, or no later than the last. It raises if there is no other."""
    first, last, trouble = None, -1, ""
    for time, (_, message) in zip(times, topic, strict=True):
        try:
            picture = _picture(message)
        except (ValueError, av.FFmpegError) as error:
            trouble = str(error)
            continue
        first = time if first is None else first
        if (ticks := (time - first) * _TICKS // SECOND) > last:
            picture.pts, picture.time_base, last = ticks, Fraction(1, _TICKS), ticks
            yield picture
    if first is None:
        raise BagError(f"{topic.name}: {trouble}")


def write_video(bag: Path, name: str, out: Path) -> str:
    """Returns a line that says what was written."""
    if bag.name == "metadata.yaml" or bag.suffix == ".zstd":  # Only the metadata says how a file was compressed.
        bag = bag.parent
    with contextlib.ExitStack() as stack:
        with _reading():
            reader = rosbag1.Reader(bag) if bag.suffix == ".bag" and bag.is_file() else rosbag2.Reader(bag)
            reader.open()
        stack.callback(reader.close)
        topic = _Topic(reader, name)
        times, clock = _times(topic)
        video = stack.enter_context(av.open(str(stack.enter_context(replacing(out))), "w", format="mp4"))
        stream = video.add_stream("libx264", options={"preset": "ultrafast", "qp": "14", "g": "30"})
        count, seconds = 0, 0.0
        for count, picture in enumerate(_pictures(topic, times), 1):
            if count == 1:  # Later pictures of another size are scaled to this one.
                stream.width, stream.height, stream.pix_fmt = picture.width, picture.height, picture.format.name
                stream.codec_context.time_base = Fraction(1, _TICKS)
            seconds = picture.time
            video.mux(stream.encode(picture))
        video.mux(stream.encode(None))
    skipped = f"; {len(times) - count} more are damaged or out of order" if count < len(times) else ""
    return f"{topic.name}: {count} pictures over {seconds:.1f} s, {clock}{skipped}"
