"""Pipes raw frames through ffmpeg to an RTSP server. A frame that cannot go at once is dropped, never queued."""

import contextlib
import logging
import re
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from typing import IO

_log = logging.getLogger("tci_ros2")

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
}
_STUCK_SECONDS = 5
_RETRY_SECONDS = 1


@dataclass(frozen=True)
class Frame:
    """A sensor_msgs/Image."""

    width: int
    height: int
    encoding: str
    step: int
    data: bytes | memoryview

    def __post_init__(self) -> None:
        if self.encoding not in _FORMATS:
            raise ValueError(f"the image is {self.encoding}; use a topic in one of {', '.join(_FORMATS)}")
        if not 0 < self._row() <= self.step or not 0 < self.step * self.height <= len(self.data):
            raise ValueError("the image's size does not fit its data")

    def packed(self) -> bytes:
        """The pixels, without the padding at the end of each row."""
        rows = range(0, self.step * self.height, self.step)
        return b"".join(self.data[start : start + self._row()] for start in rows)

    def _row(self) -> int:
        return self.width * _FORMATS[self.encoding][1]


def _command(frame: Frame, url: str) -> list[str]:
    # 4:2:0 needs even sides, and a crop or a scale would move the pixels that tci aims with.
    chroma = "yuv444p" if frame.width % 2 or frame.height % 2 else "yuv420p"
    # Frames are stamped as they come, in steps of 1/framerate. A fixed quantiser does not depend on that rate.
    words = (
        f"ffmpeg -loglevel error -f rawvideo -pixel_format {_FORMATS[frame.encoding][0]} "
        f"-video_size {frame.width}x{frame.height} -framerate 200 -use_wallclock_as_timestamps 1 "
        f"-probesize 32 -i pipe:0 -vsync passthrough -c:v libx264 -preset ultrafast -tune zerolatency "
        f"-qp 20 -g 15 -pix_fmt {chroma} -f rtsp -rtsp_transport tcp"
    )
    return [*words.split(), url]


class Streamer:
    """Starts ffmpeg again when it ends, when it is stuck, and when the picture changes its size."""

    def __init__(self, url: str) -> None:
        if not url.startswith(("rtsp://", "rtsps://")):
            raise ValueError("url must start with rtsp:// or rtsps://")
        self._url = url
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._closed = threading.Event()
        self._ffmpeg: subprocess.Popen[bytes] | None = None
        self._writing_since: float | None = None
        self._trouble = ""
        self.dropped = 0
        self._thread = threading.Thread(target=self._run, name="ffmpeg", daemon=True)
        self._thread.start()

    def offer(self, frame: Frame) -> None:
        """Replaces the frame that is waiting, and never blocks."""
        with self._changed:
            self.dropped += self._newest is not None
            self._newest = frame
            self._changed.notify()
        if (since := self._writing_since) and time.monotonic() - since > _STUCK_SECONDS:
            self._kill()

    def close(self) -> None:
        """Ends ffmpeg."""
        self._closed.set()
        with self._changed:
            self._changed.notify()
        while self._thread.is_alive():  # It may be starting an ffmpeg just now.
            self._kill()
            self._thread.join(0.05)

    def _kill(self) -> None:
        if ffmpeg := self._ffmpeg:
            ffmpeg.kill()

    def _take(self) -> Frame | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closed.is_set())
            frame, self._newest = self._newest, None
        return None if self._closed.is_set() else frame

    def _run(self) -> None:
        while frame := self._take():
            with tempfile.TemporaryFile() as errors:
                try:
                    self._stream(frame, errors)
                except OSError as error:
                    errors.seek(0)
                    self._complain(errors.read(1000).decode(errors="replace").strip() or str(error))
                    self._closed.wait(_RETRY_SECONDS)

    def _stream(self, first: Frame, errors: IO[bytes]) -> None:
        command = _command(first, self._url)
        ffmpeg = self._ffmpeg = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)  # noqa: S603 - No shell.
        frame: Frame | None = first
        try:
            while ffmpeg.stdin and frame and _command(frame, self._url) == command:
                self._writing_since = time.monotonic()
                ffmpeg.stdin.write(frame.packed())
                ffmpeg.stdin.flush()
                self._writing_since = None
                frame = self._take()
        finally:
            self._writing_since = None
            ffmpeg.kill()
            with contextlib.suppress(OSError):
                ffmpeg.communicate()

    def _complain(self, trouble: str) -> None:
        trouble = re.sub(r"(?<=://)\S*@| @ 0x\w+", "", trouble.replace(self._url, "the RTSP server"))
        if trouble != self._trouble and not self._closed.is_set():
            self._trouble = trouble
            _log.warning("ffmpeg failed, and will be started again; is the RTSP server running? %s", trouble)
