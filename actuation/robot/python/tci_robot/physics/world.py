"""The true state: physics, and what the devices make of their controls. Nothing of this reaches tci or robot.py."""

import math
import threading
from collections.abc import Callable
from random import Random

import mujoco
import numpy as np

from tci_robot.depth import Array
from tci_robot.physics import devices, room

PARKED = {"ahead": 0.12, "left": 0.0, "up": 0.75}
WRIST_PARKED = {**PARKED, "up": 1.15}
_SWITCHES = {"light switch": "lamp", "pump lever": "pump lamp"} | {name: f"{name} lamp" for name in devices.GANGS}
_CONTROLS = {*_SWITCHES, *devices.KEYS, "level knob"}
_FIRST_LEVEL = 20


class World:
    """Time passes only in advance. Whoever reads the model or the data from another thread holds the lock."""

    def __init__(self, options: room.Options) -> None:
        self.options, self.model = options, room.build(options)
        self.data, self.lock = mujoco.MjData(self.model), threading.RLock()
        self.version = 0
        """It rises whenever anything may look different."""
        self.changed: Callable[[], None] = lambda: None
        """It is called when the state or the contacts have changed."""
        self._dice = Random(f"start {options.seed}")  # noqa: S311 - It is no secret.
        self.reset()

    def reset(self) -> None:
        """Puts the devices back, and the robot at another start."""
        options, dice = self.options, self._dice
        with self.lock:
            mujoco.mj_resetData(self.model, self.data)
            mujoco.mj_forward(self.model, self.data)
            self.state: dict[str, bool | int] = dict.fromkeys(_SWITCHES.values(), options.lights)
            self.state |= {"keypad display": 10, "knob display": _FIRST_LEVEL}
            self.contacts: list[dict[str, object]] = []
            """Each time that the finger touched: the control or "", and whether that moved far enough to work."""
            # The rockers are two-way, so their halves say nothing of the lamps.
            for name in ("light switch", *devices.GANGS):
                self.data.joint(name).qpos = dice.choice([-1, 1]) * devices.ROCKER_TILT
            self.data.joint("pump lever").qpos = -devices.LEVER_TILT if options.lights else devices.LEVER_TILT
            x, y, yaw = self.facing(options.start, dice.uniform(0.5, 1.5), math.radians(dice.uniform(-30, 30)))
            turned = dice.choice([-1, 1]) * dice.uniform(70, 180) if options.away else dice.uniform(-8, 8)
            self.place(x=x, y=y, yaw=yaw + math.radians(turned), **(WRIST_PARKED if options.wrist else PARKED))
            self._positions, self._touching = self._read_controls(), set[str]()
            self.show()
        self.changed()

    def facing(self, device: str, metres: float, aside: float = 0) -> tuple[float, float, float]:
        """The x, y and yaw from which a device is so far ahead, and seen at an angle."""
        body = self.data.body(device)
        outwards = math.atan2(body.xmat[5], body.xmat[2]) + aside
        return (
            body.xpos[0] + metres * math.cos(outwards),
            body.xpos[1] + metres * math.sin(outwards),
            outwards + math.pi,
        )

    def place(self, **joints: float) -> None:
        """Puts joints somewhere at once, as a person who carries the robot does."""
        with self.lock:
            for name, position in joints.items():
                self.data.joint(name).qpos = self.data.actuator(name).ctrl = position
            mujoco.mj_forward(self.model, self.data)
            self.version += 1

    def joints(self, *names: str) -> Array:
        """Where some joints are."""
        return np.array([self.data.joint(name).qpos[0] for name in names])

    def advance(self, seconds: float, **goals: float) -> None:
        """Lets time pass, with some joints' goals moving evenly to new values."""
        with self.lock:
            actuators = [self.model.actuator(name).id for name in goals]
            steps = round(seconds / self.model.opt.timestep)
            for controls in np.linspace(self.data.ctrl[actuators], list(goals.values()), steps + 1)[1:]:
                self.data.ctrl[actuators] = controls
                mujoco.mj_step(self.model, self.data)
            self.version += 1
            if self._note_contacts() | self._operate():
                self.show()
                self.changed()

    def show(self) -> None:
        """Makes the lamps and displays agree with the state."""
        for name in _SWITCHES.values():
            material, lit = self.model.material(name), self.state[name]
            colours = (
                ((0.2, 0.08, 0.06, 1), (1, 0.3, 0.2, 1))
                if name == "pump lamp"
                else ((0.6, 0.55, 0.45, 1), (1, 0.96, 0.8, 1))
            )
            material.rgba, material.emission = colours[lit], 1.5 * lit
        self.model.light("lamp").diffuse = np.array([0.9, 0.8, 0.6]) * self.state["lamp"]
        for name in ("keypad display", "knob display"):
            self.model.material(name).emission = 1
            for place, digit in enumerate(f"{self.state[name] % 100:02}"):
                for segment in "abcdefg":
                    lit = segment in devices.SEGMENTS[int(digit)]
                    self.model.geom(f"{name} {place}{segment}").rgba = (
                        (0.3, 1, 0.5, 1) if lit else (0.04, 0.05, 0.04, 1)
                    )
        self.version += 1

    def _read_controls(self) -> dict[str, int]:
        positions = {name: int(self.data.joint(name).qpos[0] > 0) for name in _SWITCHES}
        positions |= {name: int(self.data.joint(name).qpos[0] > 0.6 * devices.KEY_TRAVEL) for name in devices.KEYS}
        return positions | {"level knob": round(self.data.joint("level knob").qpos[0] / devices.DETENT)}

    def _note_contacts(self) -> bool:
        finger = self.model.geom("finger").id
        names = (self.model.geom(int(sum(pair)) - finger).name for pair in self.data.contact.geom if finger in pair)
        touching = {name if name in _CONTROLS else "" for name in names}
        new = touching - self._touching
        self.contacts += [{"control": name, "operated": False} for name in sorted(new)]
        # A finger that slides over a control, or bounces on it, makes one contact.
        self._touching = self._touching | touching if self.joints("ahead")[0] > PARKED["ahead"] + 0.05 else set()
        return bool(new)

    def _operate(self) -> bool:
        before, self._positions = self._positions, self._read_controls()
        self.data.actuator("detent").ctrl = self._positions["level knob"] * devices.DETENT
        moved = [
            name for name, now in self._positions.items() if now != before[name] and (now or name not in devices.KEYS)
        ]
        for name in moved:
            latest = self.contacts[-1] if self.contacts else {}
            if latest.get("control") == name and (not latest["operated"] or name == "level knob"):
                latest["operated"] = True
            else:
                self.contacts.append({"control": name, "operated": True})
            if self.options.dead:
                continue
            if name in _SWITCHES:
                self.state[_SWITCHES[name]] = not self.state[_SWITCHES[name]]
            elif name in devices.KEYS:
                self.state["keypad display"] = devices.KEYS[name]
            else:
                self.state["knob display"] = _FIRST_LEVEL + self._positions[name]
        return bool(moved)
