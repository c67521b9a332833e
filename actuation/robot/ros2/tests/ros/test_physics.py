"""The whole kit, from its launch file, on the physics robot."""

import contextlib
import json
import math
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from action_msgs.msg import GoalStatus
from stack import Operator, launched

from lab import CLONE, TOKEN, environment, example, running
from peer import wait_for
from tci_robot.client import Client, TciError

ROBOT = {"stand_off": 0.46, "max_speed": 0.5, "max_spin": 120.0, "nav2_spin": 120.0, "effort_per_newton": 0.7}


def healthy():
    with contextlib.suppress(TciError):
        return Client(token=TOKEN).status()["healthy"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", os.environ.get("SEEDS", "1").split())
def test_a_goal_is_cancelled_in_mid_motion_and_the_pages_example_turns_off_the_light(node, tmp_path, seed):
    def truth():
        return json.loads((tmp_path / "truth.json").read_text())

    config = yaml.safe_load((CLONE / "actuation/robot/ros2/config/tci.yaml").read_text())
    config |= {"panels": "panels", "limits": {"speed": 0.3, "spin": 120, "max_frame_age": "3s"}}
    (tmp_path / "tci.yaml").write_text(yaml.dump(config))
    (tmp_path / "robot.yaml").write_text(yaml.dump({"tci_robot": {"ros__parameters": ROBOT}}))
    given = {name: f"/head/{name}" for name in ("image", "depth", "camera_info")}
    given |= {"config": tmp_path / "tci.yaml", "params": "robot.yaml", "places": "places.yaml", "arm": "true"}
    with running(sys.executable, Path(__file__).with_name("physics_stretch.py"), tmp_path, seed):
        wait_for((tmp_path / "truth.json").exists)
        with launched(tmp_path, environment(tmp_path), **given):
            wait_for(healthy)
            operator, start = Operator(node), truth()["base"]
            away = operator.send(goal="turn off the lights", place="workshop")
            wait_for(lambda: math.dist(truth()["base"], start) > 0.2)
            away.cancel_goal_async()
            assert operator.end(away)[0] == GoalStatus.STATUS_CANCELED
            time.sleep(1)
            halted, workshop = truth()["base"], yaml.safe_load((tmp_path / "places.yaml").read_text())["workshop"]
            time.sleep(1)
            assert math.dist(truth()["base"], halted) < 0.002
            assert math.dist(halted, (workshop["x"], workshop["y"])) > 0.2

            said = subprocess.check_output([sys.executable, "-c", example("ros2.md")], text=True, timeout=400)
    assert said.splitlines()[-1].startswith("verified "), said
    assert (truth()["state"]["lamp"], [c["operated"] for c in truth()["contacts"]].count(True)) == (False, 1)
