"""A person's first visit: photos, boxes and task files, in tci's own formats. JSON is YAML too."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from random import Random

from PIL import Image

from tci_robot.physics import devices
from tci_robot.physics.camera import Camera
from tci_robot.physics.room import HEAD
from tci_robot.physics.world import World

_PHOTO_METRES = 0.45


def write(path: Path, **members: object) -> None:
    """Replaces a file at once, so that a reader never finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_text(json.dumps(members, indent=1) + "\n")
    draft.replace(path)


class Visit:
    """Leaves the world changed, so reset it afterwards."""

    def __init__(self, world: World, camera: Camera, folder: Path) -> None:
        self._world, self._camera, self._folder = world, camera, folder
        self._dice = Random(f"visit {world.options.seed}")  # noqa: S311 - It is no secret.

    def teach_light(self) -> None:
        """Stores the rocker and the lamp, with a goal for each way."""
        panel = self._folder / "panels/hall-light"
        self._photograph("rocker", panel / "main.jpg")
        screen = {"name": "main", "picture": "main.jpg", "controls": {"light switch": self._camera.box("light switch")}}
        x, y, yaw = self._world.facing("rocker", _PHOTO_METRES)
        lamp = self._world.data.geom("lamp").xpos
        turn = round(math.remainder(math.degrees(math.atan2(lamp[1] - y, lamp[0] - x) - yaw), 360), -1)
        self._world.place(x=x + self._dice.uniform(-0.05, 0.05), y=y, yaw=yaw + math.radians(turn), tilt=0)
        looks, goals = [], []
        for state, other, word in (("lit", "unlit", "on"), ("unlit", "lit", "off")):
            looks.append(self._look("lamp", state, panel))
            check = {"look_at": "the lamp", "lamp": state, "kind": "state", "view": {"turn": turn}, "within": "2s"}
            route = {"when": {"the lamp": other}, "steps": [{"press": "light switch"}]}
            goals.append({"say": [f"turn {word} the lights"], "checks": [check], "routes": [route]})
            self._task(f"lights-{word}", f"Turn {word} the lights", {"press": "the light switch"}, check)
        things = [{"name": "the lamp", "looks": looks}]
        write(panel / "panel.yaml", version=1, place="hall", screens=[screen], things=things, goals=goals)

    def teach_pump(self) -> None:
        """Stores the lever and its pilot lamp."""
        panel, box = self._folder / "panels/pump", self._camera.box
        self._photograph("lever", panel / "main.jpg")
        x1, y1, x2, y2 = box("pump slot")
        lever = [x1 - 4, y1 - 4, x2 + 4, y2 + 4]
        screen = {"name": "main", "picture": "main.jpg", "controls": {"pump switch": lever}}
        looks = []
        for word, state in (("on", "lit"), ("off", "unlit")):
            looks.append(self._look("pump lamp", state, panel))
            check = {"look_at": "pump lamp", "lamp": state, "kind": "state", "within": "2s"}
            self._task(f"pump-{word}", f"Turn {word} the pump", {"press": "pump switch"}, check)
        write(panel / "panel.yaml", version=1, screens=[screen], things=[{"name": "pump lamp", "looks": looks}])

    def teach_knob(self) -> None:
        """Stores the knob and its display."""
        panel, box = self._folder / "panels/level", self._camera.box
        self._photograph("knob", panel / "main.jpg")
        parts = {"controls": {"knob": box("level knob")}, "displays": {"display": box("knob display")}}
        write(panel / "panel.yaml", version=1, screens=[{"name": "main", "picture": "main.jpg"} | parts])

    def write_tasks(self) -> None:
        """The keypad is not taught. Its names are read as they are printed."""
        for name, number in devices.KEYS.items():
            self._task(name.lower(), f"Choose {name}", {"press": name}, _shows(number))
        for level in (17, 18, 22, 23):
            until = {"look_at": "the display", "shows": level, "each": 1}
            self._task(
                f"level-{level}", f"Set the level to {level}", {"rotate": "the knob", "until": until}, _shows(level)
            )

    def _look(self, lamp: str, state: str, panel: Path) -> dict[str, object]:
        self._world.state[lamp] = state == "lit"
        self._world.show()
        Image.fromarray(self._camera.colour()).save(panel / f"{state}.jpg", quality=92)
        return {"picture": f"{state}.jpg", "box": self._camera.box(lamp), "reads": state}

    def _task(self, name: str, goal: str, step: Mapping[str, object], check: Mapping[str, object]) -> None:
        write(self._folder / f"tasks/{name}.yaml", version=1, goal=goal, steps=[step], checks=[check])

    def _photograph(self, device: str, file: Path) -> None:
        metres = _PHOTO_METRES + self._dice.uniform(-0.06, 0.06)
        x, y, yaw = self._world.facing(device, metres, math.radians(self._dice.uniform(-8, 8)))
        height = self._world.data.body(device).xpos[2]
        self._world.place(x=x, y=y, yaw=yaw, tilt=math.atan2(height - HEAD[2], metres))
        if self._world.options.wrist:
            self._world.place(up=height - 0.04)
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(self._camera.colour()).save(file, quality=92)


def _shows(number: int) -> dict[str, object]:
    return {"look_at": "the display", "is": str(number), "within": "2s"}
