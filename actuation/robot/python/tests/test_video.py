"""The streamer, against a real MediaMTX."""

import contextlib
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

from peer import PATIENCE, wait_for
from tci_robot.video import Frame, Streamer


def frame(width, height):
    """Red on the left and blue on the right, with padded rows."""
    row = b"\0\0\xff" * (width // 2) + b"\xff\0\0" * (width - width // 2) + b"\x55" * 5
    return Frame(width, height, "bgr8", len(row), row * height)


@contextlib.contextmanager
def mediamtx(folder, port):
    tools = Path(__file__).parents[4] / ".tools/bin"
    program = shutil.which("mediamtx", path=f"{tools}{os.pathsep}{os.environ['PATH']}")
    assert program, "this test needs mediamtx"
    off = "".join(f"{server}: false\n" for server in ("rtmp", "hls", "webrtc", "srt"))
    config = folder / "mediamtx.yml"
    config.write_text(f"logLevel: error\nrtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{off}paths:\n  head:\n")
    with subprocess.Popen([program, config], cwd=folder) as server:
        try:
            yield
        finally:
            server.kill()


@contextlib.contextmanager
def camera(streamer, frames):
    """Offers the last of the frames at 50 Hz."""
    done = threading.Event()

    def run():
        while not done.wait(0.02):
            streamer.offer(frames[-1])

    thread = threading.Thread(target=run)
    thread.start()
    with contextlib.closing(streamer):
        try:
            yield
        finally:
            done.set()
            thread.join()


def shows(url, width, height):
    line = f"ffmpeg -v quiet -rtsp_transport tcp -probesize 32 -i {url} -frames:v 1 -f rawvideo -pix_fmt rgb24 -"
    data = subprocess.run(line.split(), capture_output=True, timeout=PATIENCE, check=False).stdout
    if len(data) != width * height * 3:
        return False
    picture = np.frombuffer(data, np.uint8).reshape(height, width, 3)
    assert picture[-1, 5] == pytest.approx([255, 0, 0], abs=12)
    assert picture[-1, -5] == pytest.approx([0, 0, 255], abs=12)
    return True


def test_the_picture_arrives_from_a_late_server_and_after_a_change_of_size(tmp_path, caplog):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, frames = f"rtsp://127.0.0.1:{port}/head", [frame(320, 240)]
    with camera(Streamer(url.replace("//", "//robot:hunter2@")), frames):
        wait_for(lambda: "refused" in caplog.text)
        with mediamtx(tmp_path, port):
            wait_for(lambda: shows(url, 320, 240))
            frames.append(frame(161, 121))
            wait_for(lambda: shows(url, 161, 121))
    assert "hunter2" not in caplog.text


def test_frames_are_dropped_behind_a_server_that_does_not_answer():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        streamer = Streamer(f"rtsp://127.0.0.1:{mute.getsockname()[1]}/head")
        with camera(streamer, [frame(640, 480)]):
            mute.settimeout(PATIENCE)
            with mute.accept()[0]:
                before = streamer.dropped
                wait_for(lambda: streamer.dropped > before + 10)


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="use a topic in one of rgb8"):
        Frame(2, 2, "16UC1", 4, bytes(8))
    with pytest.raises(ValueError, match="does not fit"):
        Frame(2, 2, "rgb8", 6, bytes(11))
    with pytest.raises(ValueError, match="rtsp://"):
        Streamer("video.mp4")
