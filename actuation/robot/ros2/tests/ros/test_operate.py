"""The action server, in front of a real daemon and the simulator."""

import json
import os

import pytest
from action_msgs.msg import GoalStatus
from stack import Operator, started

from lab import LONG_DRIVE, NOBODY, events_of, lab
from peer import wait_for

DRIVE = json.dumps(LONG_DRIVE)


@pytest.fixture
def here(tmp_path):
    with lab(tmp_path) as here:
        yield here


def test_a_daemon_that_is_down_aborts_the_goal_with_the_reason(node):
    with started("operate", url=NOBODY):
        operator = Operator(node)
        status, result = operator.end(operator.send(goal="turn off the lights"))
    assert (status, result.verdict, result.error_code) == (GoalStatus.STATUS_ABORTED, "unknown", "down")
    assert "tci serve" in result.reason


def test_a_wrong_token_aborts_the_goal(node, here):
    with started("operate", url=here.url, env=os.environ | {"TCI_TOKEN": "another"}):
        operator = Operator(node)
        status, result = operator.end(operator.send(goal="turn off the lights"))
    assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, "unauthorized")


def test_a_second_goal_is_busy_and_both_a_cancel_and_sigterm_halt_the_robot(node, here):
    with started("operate", url=here.url, env=here.env) as server:
        operator = Operator(node)
        first = operator.send(task=DRIVE)
        here.await_motion()
        status, result = operator.end(operator.send(goal="turn off the lights"))
        assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, "busy")
        first.cancel_goal_async()
        status, result = operator.end(first)
        assert (status, result.verdict, result.armed) == (GoalStatus.STATUS_CANCELED, "unknown", True)
        assert events_of(result.record)[-1]["data"]["reason"] == result.reason
        wait_for(lambda: (1, "step 1") in [(line.step, line.topic) for line in operator.feedback])

        status, result = operator.end(operator.send(goal="turn off the lights", box=[0, 0, 5000, 5]))
        assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, "invalid")

        last = operator.send(task=DRIVE)
        here.await_motion()
        server.terminate()
        status, result = operator.end(last)
        assert (status, result.reason) == (GoalStatus.STATUS_ABORTED, "it was cancelled")
    assert here.truth()["halts"] == 2
