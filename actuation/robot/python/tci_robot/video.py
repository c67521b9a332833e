"""Sends raw frames to an RTSP server as H.264. A frame that cannot go at once is dropped. It needs PyAV and numpy."""

import logging
import re
import threading
import time
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray

_log = logging.getLogger("tci_robot")

# ROS's encodings, with ffmpeg's name and the bytes of a pixel.
_FORMATS = {
    "rgb8": ("rgb24", 3),
    "bgr8": ("bgr24", 3),
    "rgba8": ("rgba", 4),
    "bgra8": ("bgra", 4),
    "mono8": ("gray", 1),
    "yuv422": ("uyvy422", 2),
    "uyvy": ("uyvy422", 2),
    "yuv422_yuy2": ("yuyv422", 2),
    "yuyv": ("yuyv422", 2),
    **{f"bayer_{order}8": (f"bayer_{order}8", 1) for order in ("rggb", "bggr", "gbrg", "grbg")},
}
_STUCK_SECONDS = 5
_RETRY_SECONDS = 1
_TICKS = 90_000  # RTP's clock for video.
_KEYFRAME_EVERY = 15
# An H.264 SEI unit of unregistered user data, from which tci reads a picture's age in microseconds.
_AGE_UNIT, _OLDEST = b"\0\0\0\1\x06\x05\x1ctci-frame-age-us%012d\x80", 10**12 - 1
_FIRST_SLICE = re.compile(b"\0?\0\0\1[\x01\x21\x41\x61\x25\x45\x65]")


@dataclass(frozen=True)
class Frame:
    """A sensor_msgs/Image."""

    width: int
    height: int
    encoding: str
    step: int
    data: bytes | memoryview
    captured: float | None = None
    """When it was taken, by time.monotonic. With this, tci knows its age and needs no camera.latency."""

    def __post_init__(self) -> None:
        if self.encoding not in _FORMATS:
            raise ValueError(f"the image is {self.encoding}; use a topic in one of {', '.join(_FORMATS)}")
        if not 0 < self._row() <= self.step or not 0 < self.step * self.height <= len(self.data):
            raise ValueError("the image's size does not fit its data")

    @classmethod
    def of(cls, rgb: NDArray[np.uint8], captured: float | None = None) -> "Frame":
        """From an array of height x width x 3, in the order red, green, blue."""
        height, width, _ = rgb.shape
        return cls(width, height, "rgb8", 3 * width, rgb.tobytes(), captured)

    def converted(self) -> av.VideoFrame:
        """The picture in the colours that are encoded."""
        frame = av.VideoFrame(self.width, self.height, _FORMATS[self.encoding][0])
        plane = np.frombuffer(memoryview(frame.planes[0]), np.uint8).reshape(self.height, -1)
        plane[:, : self._row()] = np.ndarray((self.height, self._row()), np.uint8, self.data, strides=(self.step, 1))
        if self.encoding.startswith("bayer"):  # FFmpeg's direct way gives the wrong levels.
            frame = frame.reformat(format="rgb24")
        # 4:2:0 needs even sides, and a crop or a scale would move the pixels that tci aims with.
        return frame.reformat(format="yuv444p" if self.width % 2 or self.height % 2 else "yuv420p")

    def _row(self) -> int:
        return self.width * _FORMATS[self.encoding][1]


def _with_age(packet: "av.Packet[av.VideoStream]", captured: float, began: float) -> "av.Packet[av.stream.Stream]":
    """The age counts up to the packet's RTP time, from which tci adds whatever holds the packet up on its way."""
    data, now = bytes(packet), time.monotonic()
    unit = _AGE_UNIT % min(max(0, round((now - captured) * 1e6)), _OLDEST)
    start = first.start() if (first := _FIRST_SLICE.search(data)) else 0
    aged = av.Packet(data[:start] + unit + data[start:])
    aged.stream, aged.time_base, aged.is_keyframe = packet.stream, Fraction(1, _TICKS), packet.is_keyframe
    aged.pts = aged.dts = round((now - began) * _TICKS)
    return aged


class Streamer:
    """Connects again when the server goes away or sticks, and when the picture changes its size."""

    def __init__(self, url: str) -> None:
        if not url.startswith(("rtsp://", "rtsps://")):
            raise ValueError("url must start with rtsp:// or rtsps://")
        self._url = url
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._closed = threading.Event()
        self._trouble = ""
        self.dropped = 0
        self.sent = 0
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    def offer(self, frame: Frame) -> None:
        """Replaces the frame that is waiting, and never blocks."""
        with self._changed:
            self.dropped += self._newest is not None
            self._newest = frame
            self._changed.notify()

    def close(self) -> None:
        """Ends the stream."""
        self._closed.set()
        with self._changed:
            self._changed.notify()
        self._thread.join(_RETRY_SECONDS)

    def _take(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closed.is_set())
            frame, self._newest = self._newest, None
        return None if self._closed.is_set() else frame

    def _run(self) -> None:
        while frame := self._take():
            try:
                self._stream(frame)
            except av.FFmpegError as error:  # noqa: PERF203 - Each pass is a whole connection.
                self._complain(str(error))
                self._closed.wait(_RETRY_SECONDS)

    def _stream(self, first: Frame) -> None:
        link = {"rtsp_transport": "tcp", "timeout": str(_STUCK_SECONDS * 1_000_000)}
        # A fixed quantiser does not depend on the frame rate, which is not known.
        coding = {"preset": "ultrafast", "tune": "zerolatency", "qp": "20", "g": str(_KEYFRAME_EVERY), "threads": "1"}
        with av.open(self._url, "w", format="rtsp", container_options=link) as output:
            stream, picture = output.add_stream("libx264", options=coding), first.converted()
            assert isinstance(stream, av.VideoStream)  # noqa: S101 - For the type checker.
            stream.width, stream.height, stream.pix_fmt = first.width, first.height, picture.format.name
            stream.codec_context.time_base = Fraction(1, _TICKS)
            output.start_encoding()
            began, last = time.monotonic(), first
            while (frame := self._take()) and (frame.width, frame.height) == (first.width, first.height):
                if frame is not last:
                    picture, last = frame.converted(), frame
                picture.pts, picture.time_base = round((time.monotonic() - began) * _TICKS), Fraction(1, _TICKS)
                for packet in stream.encode(picture):
                    output.mux(packet if frame.captured is None else _with_age(packet, frame.captured, began))
                self.sent += 1

    def _complain(self, trouble: str) -> None:
        trouble = re.sub(r"(?<=://)\S*@", "", trouble.replace(self._url, "the RTSP server"))
        if trouble != self._trouble and not self._closed.is_set():
            self._trouble = trouble
            _log.warning(
                "the video could not be sent, and will be tried again; is the RTSP server running? %s", trouble
            )
