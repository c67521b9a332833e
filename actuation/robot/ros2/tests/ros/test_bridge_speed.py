"""The benchmark of the video bridge: from a publisher's call to a decoded frame in tci."""

import os
import subprocess
import time

import numpy as np
import pytest
from PIL import Image as Picture
from sensor_msgs.msg import Image
from stack import started

from lab import CLONE, running
from tci_robot.physics import servers

RATE, WARM_UP, FRAMES = 15, 90, 900
BITS, SIDE = 16, 32


def scenes():
    """A textured wall that pans, with a sensor's noise."""
    dice = np.random.default_rng(9000)
    wall = np.array(Picture.fromarray(dice.integers(20, 235, (45, 100, 3), np.uint8)).resize((1600, 720)))
    views = [wall[:, x : x + 1280] + dice.integers(0, 5, (720, 1280, 3), np.uint8) for x in range(0, 300, 20)]
    return views + views[-2:0:-1]


def children_seconds():
    return sum(os.times()[2:4])


@pytest.mark.bench
def test_720p_at_15_hz(node, tmp_path):
    subprocess.run(["go", "build", "-o", tmp_path / "frames", "./scenarios/bench/frames"], cwd=CLONE, check=True)
    publisher, views, stamps = node.create_publisher(Image, "image", 1), scenes(), []
    before = children_seconds()
    with (
        servers.mediamtx(tmp_path) as url,
        started("image_to_rtsp", url=url),
        (tmp_path / "seen").open("w") as seen,
        running(tmp_path / "frames", url, stdout=seen),
    ):
        began = time.monotonic()
        for number in range(WARM_UP + FRAMES + RATE):
            view, image = views[number % len(views)], Image(width=1280, height=720, encoding="rgb8", step=3 * 1280)
            view[:SIDE, : BITS * SIDE] = 255 * (number >> np.arange(BITS) & 1).repeat(SIDE)[:, None]
            image.data.frombytes(view.tobytes())
            time.sleep(max(0, began + number / RATE - time.monotonic()))
            stamps.append((now := node.get_clock().now()).nanoseconds)
            image.header.stamp = now.to_msg()
            publisher.publish(image)
    rows = np.loadtxt(tmp_path / "seen", np.int64)
    numbers, usable, captured = rows[(rows[:, 0] >= WARM_UP) & (rows[:, 0] < WARM_UP + FRAMES)].T
    assert (np.diff(numbers) > 0).all()
    work = 1000 * (children_seconds() - before) / len(rows)
    print(f"\n{len(numbers)} of {FRAMES} frames, at {work:.1f} ms of CPU each; load {os.getloadavg()[0]:.1f}")  # noqa: T201
    for name, times in ("delay", usable), ("error of the capture time", captured):
        median, high, worst = np.percentile((times - np.array(stamps)[numbers]) / 1e6, [50, 95, 100])
        print(f"{name}: median {median:.1f} ms, 95th percentile {high:.1f} ms, worst {worst:.1f} ms")  # noqa: T201
