import math
import random

import pytest

from fake import ARM, PAN, TILT, FakeRos
from tci_robot import (
    Approach,
    BlockedError,
    Drive,
    Halted,
    Job,
    Locate,
    Look,
    Mark,
    Press,
    ReturnTo,
    RunstoppedError,
    Turn,
    UnreachableError,
)
from tci_ros2.geometry import Pose, wrap

PLAIN = {"stretch": False, "facing": 0}
each_base = pytest.mark.parametrize("base", ["cmd_vel", "nav2"])


def assert_at(ros, x, y, yaw):
    assert math.hypot(ros.pose.x - x, ros.pose.y - y) < 0.035
    assert abs(wrap(ros.pose.yaw - yaw)) < math.radians(3.5)
    assert ros.twist == (0, 0)


@each_base
def test_a_plain_base_backs_straight_up_within_its_speed(base):
    ros = FakeRos((1, 2, math.pi / 2), base=base, **PLAIN)
    ros.robot.back_up(Drive(0.3, 0.1), Job())
    assert_at(ros, 1, 1.7, math.pi / 2)
    assert list(ros.fastest) == [0.1, 0]
    assert ros.sent == (["BackUp"] if base == "nav2" else [])


@each_base
def test_a_stretch_backs_away_from_its_panel_with_the_arm_in_and_strafes_along_it(base):
    ros = FakeRos(base=base)
    ros.joints[ARM] = 0.2
    ros.on_step = lambda: ros.twist == (0, 0) or ros.joints[ARM] < 0.01 or pytest.fail("it drove with the arm out")
    ros.robot.back_up(Drive(0.3, 0.2), Job())
    assert_at(ros, 0, 0.3, 0)
    start = ros.pose
    ros.robot.strafe(Drive(0.2, 0.1), Job())
    assert_at(ros, start.x + 0.2, start.y, start.yaw)


@pytest.mark.parametrize(("base", "spin", "sent"), [("cmd_vel", 60, []), ("nav2", 60, ["Spin"])])
def test_a_turn_goes_the_long_way_and_never_over_its_spin(base, spin, sent):
    ros, yaws = FakeRos((0, 0, 3), base=base), []
    ros.on_step = lambda: yaws.append(ros.actual[1] * 0.02)
    ros.robot.turn(Turn(270, spin), Job())
    assert math.degrees(sum(yaws)) == pytest.approx(270, abs=3)
    assert ros.fastest[1] <= math.radians(spin)
    assert ros.sent == sent


def test_by_default_nothing_moves_the_base_blind():
    ros, button = FakeRos((0, 0.7, 0.3)), (0.4, -0.65, 0.9)
    with pytest.raises(UnreachableError, match=r"raise limits\.spin"):
        ros.robot.turn(Turn(90, 40), Job())
    assert not ros.fastest.any()
    ros.robot.approach(Approach(ros.aim(button), 1, 0.2, 60), Job())
    ros.robot.strafe(Drive(0.1, 0.1), Job())
    ros.robot.press(Press(ros.aim(button), 8, 1), Job())
    assert (len(ros.touches), ros.blind) == (1, [])


@each_base
def test_it_returns_to_a_mark_from_anywhere(base):
    chance = random.Random(1)
    for _ in range(4):
        ros = FakeRos((0.5, 0.5, 1), base=base)
        ros.robot.mark(Mark("here"), Job())
        ros.pose = Pose(chance.uniform(-1, 1), chance.uniform(-1, 1), chance.uniform(-3, 3))
        ros.joints[PAN], ros.joints[TILT] = 0.3, 0
        ros.sleep(0.02)
        ros.robot.return_to(ReturnTo("here", 0.2, 60), Job())
        assert_at(ros, 0.5, 0.5, 1)
        assert (ros.joints[PAN], ros.joints[TILT]) == pytest.approx((-math.pi / 2, -0.5), abs=0.01)
    with pytest.raises(UnreachableError, match="no mark"):
        ros.robot.return_to(ReturnTo("elsewhere", 0.2, 60), Job())


@each_base
def test_an_approach_brings_a_far_button_into_reach(base):
    ros, button = FakeRos((0, 0.7, 0.3), base=base), (0.4, -0.65, 0.9)
    assert ros.robot.locate(Locate(ros.aim(button)), Job()).reachable is False
    with pytest.raises(UnreachableError, match="the limit is"):
        ros.robot.approach(Approach(ros.aim(button), 0.78, 0.2, 60), Job())
    assert not ros.fastest.any()
    ros.robot.approach(Approach(ros.aim(button), 0.85, 0.2, 60), Job())
    assert_at(ros, 0.42, 0, 0)
    aim = ros.aim(button)
    assert aim.pixel == pytest.approx((644, 472), abs=10)
    assert ros.robot.locate(Locate(aim), Job()).reachable is True
    ros.robot.press(Press(aim, 8, 1), Job())
    assert ros.touches[0][0] == pytest.approx(button, abs=0.004)


def test_a_return_ends_with_its_turn_if_the_head_has_not_moved():
    ros = FakeRos()
    ros.robot.mark(Mark("here"), Job())
    ros.robot.turn(Turn(90, 60), Job())
    ros.robot.return_to(ReturnTo("here", 0.2, 60), Job())
    assert not [goal for goal in ros.sent if PAN in goal]


def test_a_short_way_is_driven_only_if_it_takes_no_turning():
    ros = FakeRos(base="cmd_vel")
    ros.robot.back_up(Drive(0.02, 0.1), Job())
    assert not ros.fastest.any()
    ros.robot.strafe(Drive(0.02, 0.1), Job())
    assert ros.pose.x == pytest.approx(0.02, abs=0.002)


def test_a_plain_base_approaches_head_on():
    ros = FakeRos((0, 0.7, 0.3), **PLAIN)
    ros.robot.approach(Approach(ros.aim((0.4, -0.65, 0.9)), 1.5, 0.2, 60), Job())
    assert_at(ros, 0.4, 0, -math.pi / 2)
    assert not {"press", "look", "retract"} & set(ros.robot.actions())


def test_look_is_from_the_arms_direction_and_waits_for_the_head():
    ros = FakeRos()
    ros.robot.look(Look(20, 10, 30), Job())
    assert [math.degrees(ros.joints[name]) for name in (PAN, TILT)] == pytest.approx([-70, 10], abs=0.1)
    for pan, tilt in (0, 60), (-150, 0):
        with pytest.raises(UnreachableError):
            ros.robot.look(Look(pan, tilt, 30), Job())


@pytest.mark.parametrize(
    ("base", "fault", "words"),
    [("cmd_vel", "stuck", "does not move"), ("cmd_vel", "silent_since", "no fresh"), ("nav2", "obstacle", "collision")],
)
def test_a_fault_on_the_way_is_blocked_and_leaves_the_base_still(base, fault, words):
    ros = FakeRos(base=base, **PLAIN)
    ros.on_step = lambda: ros.time > 101 and setattr(ros, fault, 101)
    with pytest.raises(BlockedError, match=words):
        ros.robot.back_up(Drive(1, 0.1), Job())
    assert ros.twist == (0, 0)
    assert -0.17 < ros.pose.x < -0.05


@each_base
@pytest.mark.parametrize("error", [Halted, RunstoppedError])
def test_a_halt_or_the_runstop_ends_a_drive(base, error):
    ros, job = FakeRos(base=base, **PLAIN), Job()
    stop = job.cancel if error is Halted else lambda: setattr(ros, "runstop", True)
    ros.on_step = lambda: ros.time > 101 and stop()
    with pytest.raises(error):
        ros.robot.back_up(Drive(1, 0.1), job)
    assert (ros.twist, ros.time < 101.1) == ((0, 0), True)
    assert base == "cmd_vel" or ros.goal.cancelled
