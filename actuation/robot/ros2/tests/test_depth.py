import dataclasses
import math

import numpy as np
import pytest

from fake import LENS, PAN, SIZE, FakeRos, image_of, render
from tci_robot import UnreachableError
from tci_robot.depth import surface_at
from tci_ros2.geometry import rotation_of

FLAT = np.array([0, 0, -1.0])


def seen_at(pixel, depth):
    u, v = (pixel[0] + 0.5) / 2 - 0.5, (pixel[1] + 0.5) / 2 - 0.5
    return np.array([(u - 322) / 600, (v - 236) / 605, 1]) * depth


def degrees_between(a, b):
    return math.degrees(math.acos(min(1, a @ b)))


@pytest.mark.parametrize("kind", ["<u2", ">u2", "<f4", ">f4"])
@pytest.mark.parametrize("size", [(320, 240), (640, 480)])
def test_any_noisy_plane_with_holes_is_found(kind, size):
    chance = np.random.default_rng(1)
    for _ in range(8):
        pixel = int(chance.integers(1280)), int(chance.integers(960))
        point, normal = seen_at(pixel, chance.uniform(0.35, 1.2)), np.array([*chance.uniform(-0.5, 0.5, 2), -1])
        normal /= np.linalg.norm(normal)
        depth = render(point, normal, size=size) + chance.normal(0, 0.001, size[::-1])
        holes = chance.random(depth.shape) < 0.2
        depth[holes] = chance.choice([0, np.nan, np.inf], holes.sum())
        found = surface_at(pixel, SIZE, image_of(depth, kind=kind, padding=3), LENS)
        assert np.linalg.norm(found.point - point) < 0.002
        assert degrees_between(found.normal, normal) < 2


def test_a_hole_over_the_button_is_filled_from_the_panel():
    point, normal = seen_at((640, 480), 0.6), np.array([0.6, 0, -0.8])
    depth = render(point, normal, size=(640, 480))
    depth[228:252, 312:340] = 0
    assert surface_at((640, 480), SIZE, image_of(depth), LENS).point == pytest.approx(point, abs=0.001)


def test_a_proud_button_at_a_panels_edge_keeps_its_own_depth_and_the_panels_normal():
    depth = np.full((480, 640), 0.6)
    depth[230:250, 310:330], depth[:, 335:] = 0.585, 2.0
    found = surface_at((640, 480), SIZE, image_of(depth), LENS)
    assert found.point == pytest.approx(seen_at((640, 480), 0.585), abs=0.001)
    assert degrees_between(found.normal, FLAT) < 1


def test_distortion_is_undone():
    x, y, (k1, k2, p1, p2) = 0.4, -0.3, (-0.2, 0.05, 0.002, -0.001)
    r2 = x * x + y * y
    u = 322 + 600 * (x * (1 + k1 * r2 + k2 * r2**2) + 2 * p1 * x * y + p2 * (r2 + 2 * x * x))
    v = 236 + 605 * (y * (1 + k1 * r2 + k2 * r2**2) + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y)
    ray = dataclasses.replace(LENS, d=(k1, k2, p1, p2, 0)).rays(np.array([u]), np.array([v]))
    assert ray[0] == pytest.approx([x, y, 1], abs=1e-6)


WALL = image_of(np.full((120, 160), 0.6))
SPARSE = np.zeros((120, 160))
SPARSE[58:63, 78:83] = 0.6


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"image": image_of(np.zeros((120, 160)))}, "hole"),
        ({"image": image_of(SPARSE)}, "too little"),
        ({"image": image_of(np.random.default_rng(1).uniform(0.53, 0.67, (480, 640)))}, "no flat surface"),
        ({"image": image_of(np.ones((90, 160)))}, "differ in shape"),
        ({"image": dataclasses.replace(WALL, encoding="rgb8")}, "use 16UC1"),
        ({"image": dataclasses.replace(WALL, data=WALL.data[:-1])}, "does not fit"),
        ({"pixel": (1280, 0)}, "outside"),
        ({"size": (0, 0)}, "outside"),
        ({"lens": dataclasses.replace(LENS, k=(0,) * 9)}, "not of a calibrated"),
        ({"lens": dataclasses.replace(LENS, model="equidistant", d=(0.1,))}, "use plumb_bob"),
    ],
)
def test_what_cannot_be_placed_is_refused(change, words):
    with pytest.raises(UnreachableError, match=words):
        surface_at(**{"pixel": (640, 480), "size": SIZE, "image": WALL, "lens": LENS, **change})


def test_a_quaternion_turns_the_right_way():
    assert rotation_of(0, 0, math.sin(0.4), math.cos(0.4)) @ [1, 0, 0] == pytest.approx(
        [math.cos(0.8), math.sin(0.8), 0]
    )
    assert rotation_of(-1, 1, -1, 1) @ [0, 0, 1] == pytest.approx([1, 0, 0])  # An optical frame's z is its body's x.


def test_the_depth_and_pose_are_those_of_the_frames_own_time():
    ros, button = FakeRos(), (0.1, -0.65, 1.0)
    aim = ros.aim(button)
    ros.velocity(0.2, 0.3)
    for _ in range(10):
        ros.sleep(0.1)
        ros.aim(button)
    found = ros.robot.camera.find(aim)
    assert found.surface.point == pytest.approx(button, abs=0.001)
    assert found.surface.normal == pytest.approx([0, 1, 0], abs=0.01)


def later_aim(ros, gap):
    """An aim whose only depth image is this much older."""
    first = ros.aim((0, -0.65, 1.0))
    ros.sleep(gap)
    return type(first)(ros, first.pixel)


def test_stale_depth_is_refused():
    ros = FakeRos()
    assert ros.robot.camera.find(later_aim(ros, 0.14)).range == pytest.approx(0.717, abs=0.002)
    with pytest.raises(UnreachableError, match=r"0\.16 s from the frame"):
        ros.robot.camera.find(later_aim(ros, 0.16))


def test_depth_from_a_moving_camera_another_camera_or_without_tf_is_refused():
    ros = FakeRos()
    ros.targets[PAN] = 0, 0.5, None
    with pytest.raises(UnreachableError, match="camera moved"):
        ros.robot.camera.find(later_aim(ros, 0.1))
    for parameters, words in ({"camera": "wrist"}, "from camera 'head'"), ({"odom_frame": "map"}, "no transform"):
        ros = FakeRos(**parameters)
        with pytest.raises(UnreachableError, match=words):
            ros.robot.camera.find(later_aim(ros, 0))


def test_an_aim_waits_for_depth_that_is_still_on_its_way():
    ros, button = FakeRos(), (0.08, -0.65, 0.95)
    ros.aim(button)
    ros.sleep(1)
    add, late = ros.robot.camera.add, []
    ros.robot.camera.add = late.append
    aim, due = ros.aim(button), ros.time + 0.2
    ros.on_step = lambda: ros.time > due and add(late[0])
    assert ros.robot.camera.find(aim).surface.point == pytest.approx(button, abs=0.004)
