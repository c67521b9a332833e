"""Runs tci on the physics robot with no model, and holds each verdict against the true state."""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from tci_robot.physics import devices


@dataclass(frozen=True)
class Trial:
    """One start and one request, with the control to operate and the state that counts as achieved."""

    robot: tuple[str, ...]
    request: tuple[str, ...]
    control: str
    subject: str
    wanted: bool | int


def _switch(seed: int, device: str, task: str, control: str, lamp: str) -> Trial:
    on = bool(seed % 2)
    robot = "--start", device, "--lights", "off" if on else "on"
    return Trial(robot, ("--task", f"tasks/{task}-{'on' if on else 'off'}.yaml"), control, lamp, on)


def _rocker(seed: int) -> Trial:
    """Half are stored goals, and half are task files."""
    trial = _switch(seed, "rocker", "lights", "light switch", "lamp")
    return replace(trial, request=(f"turn {'on' if trial.wanted else 'off'} the lights",)) if seed // 2 % 2 else trial


def _panel(seed: int) -> Trial:
    """Half are keys, a quarter the lever and a quarter the knob."""
    dice = Random(seed)  # noqa: S311 - It is no secret.
    if seed % 2:
        key = dice.choice(list(devices.KEYS))
        return Trial(
            ("--start", "keypad"), ("--task", f"tasks/{key.lower()}.yaml"), key, "keypad display", devices.KEYS[key]
        )
    if seed % 4:
        return _switch(seed // 4, "lever", "pump", "pump lever", "pump lamp")
    level = dice.choice((17, 18, 22, 23))
    return Trial(("--start", "knob"), ("--task", f"tasks/level-{level}.yaml"), "level knob", "knob display", level)


def trial_of(kind: str, seed: int) -> Trial:
    """The trial of a row of the table."""
    if kind in ("rocker", "panel"):
        return _rocker(seed) if kind == "rocker" else _panel(seed)
    trial = _rocker(seed // 2) if seed % 2 else _panel(seed // 2)
    error = f"{Random(seed).uniform(0.01, 0.02):.4f}"  # noqa: S311 - It is no secret.
    return replace(
        trial, robot=trial.robot + {"away": ("--away",), "hand-eye": ("--hand-eye", error), "dead": ("--dead",)}[kind]
    )


def run(trial: Trial, seed: int, tci: str, folder: Path, *more: str) -> dict[str, object]:
    """Starts a robot, and runs tci once. More flags go to the robot. The folder keeps both logs and the record."""
    folder.mkdir(parents=True)
    start = sys.executable, "-m", "tci_robot.physics", "--dir", ".", "--seed", str(seed), *trial.robot, *more
    with (
        (folder / "log").open("a") as log,
        subprocess.Popen(start, cwd=folder, stdout=subprocess.PIPE, stderr=log) as robot,  # noqa: S603 - No shell.
    ):
        try:
            if not (robot.stdout and robot.stdout.readline()):
                raise OSError(f"the robot did not start: {(folder / 'log').read_text()}")
            command = tci, "run", *trial.request, "--config", "tci.yaml", "--arm", "--json"
            ran = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=log, check=False)  # noqa: S603
            result = json.loads(ran.stdout)
        finally:
            robot.terminate()
    truth = json.loads((folder / "truth.json").read_text())
    touched = [contact["control"] for contact in truth["contacts"]]
    return {
        "seed": seed,
        "request": trial.request[-1],
        "achieved": truth["state"][trial.subject] == trial.wanted,
        "operated": sum(contact["operated"] for contact in truth["contacts"]),
        "wrong": [control for control in touched if control not in ("", trial.control)],
    } | {key: result.get(key) for key in ("verdict", "reason", "robot_seconds")}


def main() -> None:
    """Prints a line of JSON for each trial, and then the counts."""
    parser = argparse.ArgumentParser(prog="python -m tci_robot.physics.trials", description=__doc__)
    parser.add_argument("kind", choices=("rocker", "panel", "away", "hand-eye", "dead"))
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="trials at a time; each needs most of a core")
    parser.add_argument("--camera", default="head", choices=("head", "wrist"))
    parser.add_argument("--tci", default="tci", help="the program, on PATH or by its whole path")
    parser.add_argument("--out", type=Path, help="a folder to keep the logs and records in")
    flags = parser.parse_args()
    counts = dict.fromkeys(("trials", "achieved_and_verified", "false_verified", "wrong_key", "operated_twice"), 0)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(flags.jobs) as pool:

        def one(seed: int) -> dict[str, object]:
            folder = (flags.out or Path(scratch)) / f"{flags.kind}-{seed}"
            return run(trial_of(flags.kind, seed), seed, flags.tci, folder, "--camera", flags.camera)

        for row in pool.map(one, range(flags.first_seed, flags.first_seed + flags.seeds)):
            print(json.dumps(row), flush=True)  # noqa: T201
            verified, achieved = row["verdict"] == "verified", bool(row["achieved"])
            facts = (
                True,
                verified and achieved,
                verified and not achieved,
                bool(row["wrong"]),
                row["operated"] not in (0, 1),
            )
            counts = {name: count + fact for (name, count), fact in zip(counts.items(), facts, strict=True)}
    print(json.dumps(counts))  # noqa: T201


if __name__ == "__main__":
    main()
