import random

import pytest

from fake import ARM, SIZE, FakeRos
from peer import claimed, wait_for
from tci_robot import BlockedError, Job, Locate, Located, NoContactError, Press, RunstoppedError, UnreachableError
from tci_ros2.ports import GoalResult

BUTTON = 0.08, -0.65, 0.95


def press(ros, job, point=BUTTON, count=1):
    ros.robot.press(Press(ros.aim(point), 5, count), job)


def stroking(ros):
    return ARM in ros.targets and ros.targets[ARM][1] < 0.05


def test_contact_is_success_within_four_millimetres_and_the_tip_comes_away():
    chance = random.Random(1)
    for count in 1, 2, 1, 3, 1:
        wall_y = chance.uniform(-0.8, -0.55)
        ros, job = FakeRos((0, 0, chance.uniform(-0.1, 0.1)), wall_y), Job()
        button = chance.uniform(-0.1, 0.15), wall_y, chance.uniform(0.8, 1.05)
        press(ros, job, button, count)
        assert job.contacts == len(ros.touches) == count
        for place, effort in ros.touches:
            assert place == pytest.approx(button, abs=0.004)
            assert effort == 20 + 5 * 2
        assert ros.tip()[1] > wall_y + 0.04


def test_the_end_of_the_stroke_is_no_contact():
    ros, job = FakeRos(wall_y=-0.68), Job()
    with pytest.raises(NoContactError):
        press(ros, job, count=2)
    assert job.contacts == len(ros.touches) == 0
    assert ros.tip()[1] > -0.61


def test_a_contact_after_the_driver_has_reported_success_is_counted():
    ros, job = FakeRos(wall_y=-0.665), Job()
    press(ros, job)
    assert job.contacts == len(ros.touches) == 1


@pytest.mark.parametrize("wall_y", [-0.5, -0.615])
def test_something_before_the_surface_is_blocked_but_counted(wall_y):
    ros, job = FakeRos(wall_y=wall_y), Job()
    with pytest.raises(BlockedError):
        press(ros, job, count=2)
    assert job.contacts == len(ros.touches) == 1
    assert ros.touches[0][1] == 30


@pytest.mark.parametrize(
    ("yaw", "point", "words"),
    [
        (0, (0, -0.92, 0.9), "too far"),
        (0, (0, -0.43, 1.05), "too near"),
        (0, (0.25, -0.65, 0.9), "to the side"),
        (0, (0, -0.65, 1.21), "too high"),
        (0.6, (0.3, -0.65, 0.9), "does not face"),
    ],
)
def test_what_is_out_of_reach_moves_nothing(yaw, point, words):
    ros = FakeRos((0, 0, yaw))
    with pytest.raises(UnreachableError, match=words):
        press(ros, Job(), point)
    assert ros.robot.locate(Locate(ros.aim(point)), Job()).reachable is False
    assert not ros.sent
    assert not ros.fastest.any()


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda ros: setattr(ros, "runstop", True), RunstoppedError),
        (lambda ros: setattr(ros, "is_homed", False), BlockedError),
        (lambda ros: ros.joints.update(joint_wrist_yaw=3), BlockedError),
    ],
)
def test_a_robot_that_is_not_ready_gets_no_goal(spoil, error):
    ros = FakeRos()
    spoil(ros)
    with pytest.raises(error):
        press(ros, Job())
    assert not ros.sent


@pytest.mark.parametrize(
    "spoil",
    [
        lambda ros: setattr(ros, "runstop", True),
        lambda ros: setattr(ros.goal, "ended", GoalResult(succeeded=False, error_code=-4)),
        lambda ros: setattr(ros.goal, "advance", lambda: None),
    ],
)
def test_a_stroke_that_ends_in_doubt_is_never_reported_as_a_miss(spoil):
    ros = FakeRos()
    ros.on_step = lambda: stroking(ros) and spoil(ros)
    with pytest.raises(RunstoppedError):
        press(ros, Job())


def test_a_runstop_after_a_contact_keeps_the_count_and_stops_the_arm():
    ros, job = FakeRos(), Job()
    ros.on_step = lambda: ros.touches and ARM in ros.targets and setattr(ros, "runstop", True)
    with pytest.raises(RunstoppedError):
        press(ros, job, count=2)
    assert (job.contacts, ros.targets) == (1, {})


def test_a_short_stall_of_the_driver_is_outwaited_and_a_long_one_moves_nothing():
    ros, job = FakeRos(), Job()
    ros.silent_since = ros.time
    ros.sleep(0.6)
    with pytest.raises(BlockedError, match="no fresh joint_states"):
        press(ros, job)
    assert not ros.sent
    back = ros.time + 0.5
    ros.on_step = lambda: ros.time > back and setattr(ros, "silent_since", None)
    press(ros, job)
    assert job.contacts == 1


def test_press_is_offered_only_once_its_force_is_known():
    assert set(FakeRos().robot.actions()) - set(FakeRos(effort_per_newton=0).robot.actions()) == {"press"}


def test_locate_says_unknown_without_depth():
    ros = FakeRos()
    aim = ros.aim(BUTTON)
    ros.robot.camera.lens = None
    assert ros.robot.locate(Locate(aim), Job()) == Located()


def aimed(ros, tci):
    # The fake's clock stands still between commands, so real time must not make its depth image stale.
    return {"px": ros.aim(BUTTON).pixel, "size": SIZE, "at": tci.hello().get("now", 0)}


def test_through_the_kit_a_press_is_located_made_and_retracted():
    ros = FakeRos(depth_skew=60)
    with claimed(ros.robot) as tci:
        assert tci.run("locate", **aimed(ros, tci))["reach"] == "reachable"
        assert tci.run("press", count=2, force=50, **aimed(ros, tci)) == {"status": "finished", "presses": 2}
        assert tci.run("retract") == {"status": "finished"}
    assert [effort for _, effort in ros.touches] == [20 + 8 * 2] * 2
    assert ros.joints[ARM] < 0.01


def test_through_the_kit_a_stop_ends_a_stroke_before_the_handler_has_noticed():
    ros, held, go_on = FakeRos(depth_skew=60), [], []

    def hold_the_handler():
        if stroking(ros):
            held.append(ros.goal)
            wait_for(lambda: go_on)

    ros.on_step = hold_the_handler
    with claimed(ros.robot) as tci:
        tci.start("press", **aimed(ros, tci))
        wait_for(lambda: tci.send("beat") or held)
        tci.send("stop")
        assert tci.result() == {"status": "runstopped"}
        tci.expect("stopped")
        assert (held[0].cancelled, ros.targets, ros.twist) == (True, {}, (0, 0))
        go_on.append(True)
    ros.sleep(5)
    assert not ros.touches
