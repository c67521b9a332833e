import contextlib
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fake import ARM, PAN, TILT, FakeRos
from tci_robot import BlockedError, GoTo, Halted, Job
from tci_ros2.geometry import Pose
from tci_ros2.places import Place, load_places

SAMPLE = str(Path(__file__).parents[1] / "config/places.yaml")


def test_go_to_has_nav2_drive_within_the_speed_with_the_arm_in():
    assert "go_to" not in FakeRos().robot.actions()
    ros = FakeRos(places=SAMPLE)
    ros.joints[ARM], ros.joints[PAN] = 0.2, 0
    ros.robot.go_to(GoTo("hall", 0.15, 60), Job())
    assert (ros.pose, ros.sent[:2], ros.limits) == (Pose(1.5, -0.4, math.pi / 2), [{ARM: 0}, ("map", 0.15)], [0.15, 0])
    assert (ros.joints[PAN], ros.joints[TILT]) == pytest.approx((-math.pi / 2, 0), abs=0.01)


def test_no_path_is_blocked_and_a_halt_cancels():
    ros, job = FakeRos(places=SAMPLE), Job()
    ros.obstacle = True
    with pytest.raises(BlockedError, match="did not reach kitchen: no path"):
        ros.robot.go_to(GoTo("kitchen", 0.2, 60), job)
    ros.on_step = job.cancel
    with pytest.raises(Halted):
        ros.robot.go_to(GoTo("kitchen", 0.2, 60), job)
    assert (ros.goal.cancelled, ros.limits[-1], ros.blind) == (True, 0, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_save_it(tmp_path, encoding):
    (file := tmp_path / "places.yaml").write_text(
        "101:\r\n  x: 1e0\r\n  y: '2'\r\n  yaw: 0\r\n  frame: odom\r\n", encoding
    )
    assert load_places(str(file)) == {"101": Place("odom", Pose(1, 2, 0))}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "write each place"),
        ("{}", "has no place"),
        ("a: {x: 1, y: 2}", ":1: a takes the numbers"),
        ("a: {x: 1, y: 2, yaw: nan}", "takes the numbers"),
        ("a: {x: 1, y: 2, yaw: 0, z: 1}", "takes the numbers"),
        ("a: {x: 1, y: 2, yaw: 0}\nA: {x: 3, y: 2, yaw: 0}", ":2: the name 'A'"),
        ("a: [1, 2, 0]", "write each place"),
        ("[" * 5000, "cannot be read"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, words):
    (file := tmp_path / "places.yaml").write_text(text)
    with pytest.raises(ValueError, match=words):
        load_places(str(file))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"{}[],\n?&*-", ": ", "a", "x", "y", "yaw", "frame", "1", "{x: 1, y: 2, yaw: 3"])))
def test_any_file_gives_places_or_a_refusal(tmp_path_factory, parts):
    (file := tmp_path_factory.getbasetemp() / "any.yaml").write_text("a: " + "".join(parts))
    with contextlib.suppress(ValueError):
        assert all(math.isfinite(place.pose.x) for place in load_places(str(file)).values())
