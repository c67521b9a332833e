"""The launch file's processes, for a plain base that has neither Nav2 nor a Stretch's messages."""

import contextlib
import os
import subprocess

import numpy as np
import pytest
from rclpy.duration import Duration
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from stack import launch_plan, launched, program

from lab import TOKEN, environment
from peer import wait_for
from tci_robot.client import Client, TciError

PLAIN = "tci_robot: {ros__parameters: {name: plain, stretch: false, facing: 0, base: cmd_vel}}"


@pytest.fixture
def bare(tmp_path):
    """An environment in which those packages cannot be imported."""
    for package in "nav2_msgs", "control_msgs":
        (tmp_path / f"{package}.py").write_text("")
    return environment(tmp_path) | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}"}


@contextlib.contextmanager
def camera(node, reliability, size, age):
    """Publishes images that are already so many seconds old."""
    publisher = node.create_publisher(Image, "/head/image", QoSProfile(depth=1, reliability=reliability))
    image = Image(width=size[0], height=size[1], encoding="rgb8", step=3 * size[0])
    image.data.frombytes(np.full((*size, 3), 90, np.uint8).tobytes())

    def publish():
        image.header.stamp = (node.get_clock().now() - Duration(seconds=age)).to_msg()
        publisher.publish(image)

    timer = node.create_timer(0.1, publish)
    yield
    timer.cancel()


def sees(size):
    with contextlib.suppress(TciError):
        return Client(token=TOKEN).look().size == size


def test_one_launch_brings_up_all_and_frames_keep_their_age_with_either_reliability(node, tmp_path, bare):
    (tmp_path / "robot.yaml").write_text(PLAIN)
    with launched(tmp_path, bare, image="/head/image", params=tmp_path / "robot.yaml", depth="/head/depth"):
        with camera(node, ReliabilityPolicy.RELIABLE, (1280, 720), 0):
            wait_for(lambda: sees((1280, 720)))
        with camera(node, ReliabilityPolicy.BEST_EFFORT, (320, 240), 0.5):
            wait_for(lambda: sees((320, 240)))
            # No load on this machine can make a frame seem newer, and one look in many is not held up.
            assert all(Client(token=TOKEN).look().age >= 0.5 for _ in range(3))
            wait_for(lambda: Client(token=TOKEN).look().age < 1)
            wait_for(lambda: Client(token=TOKEN).status()["healthy"])
        assert not Client(token=TOKEN).status()["armed"]
        wait_for(lambda: node.count_subscribers("/head/depth") and node.count_publishers("/tci/operate/_action/status"))


def test_without_nav2_the_default_base_refuses_to_start(bare):
    line = program("robot"), "--pty", "--ros-args", "-p", "stretch:=false"
    done = subprocess.run(line, env=bare, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr[:41]) == (2, "error: base: nav2 needs a package that is")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("camera: {url: 'rtsp://127.0.0.1/a'}", "needs camera.url and robot.mqtt.broker"),
        ("{camera: {url: 'rtsp://me:hunter2@127.0.0.1/a'}, robot: {mqtt: {broker: 'mqtt://127.0.0.1'}}}", "a login"),
    ],
)
def test_a_config_that_cannot_be_launched_is_named(tmp_path, config, words):
    (tmp_path / "tci.yaml").write_text(config)
    with pytest.raises(ValueError, match=words):
        launch_plan(config=tmp_path / "tci.yaml")
