"""Whole runs of tci on the physics robot, through MediaMTX and Mosquitto."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tci_robot.physics import trials


@pytest.fixture(scope="module")
def tci(tmp_path_factory):
    program = tmp_path_factory.mktemp("bin") / "tci"
    subprocess.run(
        ["go", "build", "-ldflags=-w", "-o", program, "./cmd/tci"], cwd=Path(__file__).parents[4], check=True
    )
    return str(program)


@pytest.mark.parametrize("kind", ["rocker", "panel"], ids=["the stored light switch", "the lever"])
def test_a_switch_is_operated_once_and_verified(kind, tci, tmp_path):
    row = trials.run(trials.trial_of(kind, 2), 2, tci, tmp_path / kind)
    log = (tmp_path / kind / "log").read_text()
    assert (row["verdict"], row["achieved"], row["operated"], row["wrong"]) == ("verified", True, 1, []), log


def test_calibration_finds_the_hand_eye_error_and_the_doctor_warns(tci, tmp_path):
    def run(*arguments):
        ran = subprocess.run([tci, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    run("robot", "calibrate", "--target", "target.png")
    flags = "--dir", ".", "--poster", "target.png", "--hand-eye", "0.015", "--untaught"
    with subprocess.Popen(
        [sys.executable, "-m", "tci_robot.physics", *flags], cwd=tmp_path, stdout=subprocess.PIPE
    ) as robot:
        try:
            assert robot.stdout.readline()
            measured = json.loads(run("robot", "calibrate", "--config", "tci.yaml", "--arm", "--json"))
            checks = json.loads(run("doctor", "--config", "tci.yaml", "--watch", "500ms", "--json"))["checks"]
        finally:
            robot.terminate()
    assert measured["metres"] == pytest.approx(0.015, abs=0.004)
    assert [check["status"] for check in checks if check["check"] == "error"] == ["warn"]
