"""The parameters, and the part of the rclpy layer that needs no ROS."""

from concurrent.futures import Future
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import yaml

from tci_ros2.goal import SentGoal
from tci_ros2.settings import Settings, settings_from


def test_the_sample_file_has_every_default():
    sample = yaml.safe_load((Path(__file__).parents[1] / "config/stretch.yaml").read_text())
    parameters = sample["tci_robot"]["ros__parameters"]
    assert parameters == asdict(settings_from(parameters)) == asdict(Settings())


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"max_sped": 1}, "no parameter max_sped"),
        ({"max_speed": 0}, "positive"),
        ({"facing": float("nan")}, "facing is nan"),
        ({"stamped": "yes"}, "such as False"),
        ({"base": "moveit"}, "cmd_vel or nav2"),
        ({"max_spin": 30}, "max_rotational_vel"),
        ({"facing": 0}, "stretch: false"),
    ],
)
def test_a_bad_parameter_is_named(parameters, words):
    with pytest.raises(ValueError, match=words):
        settings_from(parameters)


def sent(*, ready=True):
    answer, ending, after = Future(), Future(), Mock()
    handle = Mock(accepted=True, get_result_async=lambda: ending)
    goal = SentGoal(Mock(server_is_ready=lambda: ready, send_goal_async=lambda _: answer), None, after)
    return goal, answer, handle, ending, after


@pytest.mark.parametrize("early", [True, False])
def test_a_cancel_reaches_a_goal_whenever_it_is_accepted(early):
    goal, answer, handle, ending, after = sent()
    steps = [goal.cancel, lambda: answer.set_result(handle)]
    for step in steps if early else reversed(steps):
        step()
    assert (handle.cancel_goal_async.call_count, goal.result()) == (1, None)
    ending.set_result(SimpleNamespace(status=5, result=object()))
    assert (goal.result().succeeded, after.call_count) == (False, 1)


@pytest.mark.parametrize(("status", "code", "succeeded"), [(4, 0, True), (6, 100, False)])
def test_a_result_keeps_its_error_code(status, code, succeeded):
    goal, answer, handle, ending, after = sent()
    answer.set_result(handle)
    ending.set_result(SimpleNamespace(status=status, result=SimpleNamespace(error_code=code)))
    assert (goal.result().succeeded, goal.result().error_code, after.called) == (succeeded, code, False)


def test_a_missing_or_unwilling_server_fails_the_goal():
    assert "not running" in sent(ready=False)[0].result().reason
    goal, answer, *_ = sent()
    answer.set_result(Mock(accepted=False))
    assert "rejected" in goal.result().reason
