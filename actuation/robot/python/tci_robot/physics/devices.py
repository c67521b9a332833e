"""The controls, as mechanisms. Each function returns the contents of a body that hangs on a wall. Sizes are metres."""

import math
from random import Random

from PIL import Image, ImageDraw, ImageFont

from tci_robot.physics.scene import Scene, block, tag

GANGS = "left rocker", "middle rocker", "right rocker"
KEYS = {"Tea": 85, "Water": 40, "Juice": 72, "Milk": 63, "Eco": 30, "Rinse": 15}
"""Each key, and the number that it puts on the display."""
ROCKER_TILT, LEVER_TILT, KEY_TRAVEL, DETENT = math.radians(6), math.radians(28), 0.0025, math.radians(30)
SEGMENTS = "abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"
"""The lit segments of each digit."""
_PIXELS = 4000  # Of print, to the metre.
_PLATE = 0.006
_WHITE, _DARK = (1, 1, 1), (0.06, 0.06, 0.07)
_Words = dict[str, tuple[float, float]]


def _print(size: tuple[float, float], shade: int, words: _Words, height: float) -> Image.Image:
    """Words of some height, each with its middle at a place from the picture's own."""
    picture = Image.new("RGB", (round(size[0] * _PIXELS), round(size[1] * _PIXELS)), (shade,) * 3)
    font, ink = ImageFont.load_default(height * _PIXELS), "black" if shade > 128 else "white"  # noqa: PLR2004
    for text, (x, y) in words.items():
        at = picture.width / 2 + x * _PIXELS, picture.height / 2 - y * _PIXELS
        ImageDraw.Draw(picture).text(at, text, ink, font, "mm", stroke_width=1)
    return picture


def _plate(width: float, height: float, tint: tuple[float, float, float]) -> str:
    rim = block((width + 0.003, height + 0.003, 0.002), (0, 0, 0.001), [0.6 * level for level in tint])
    screws = (
        tag("geom", type="cylinder", size=(0.003, 0.0004), pos=(0, y, _PLATE), rgba=(0.5, 0.5, 0.5, 1))
        for y in (height / 2 - 0.008, 0.008 - height / 2)
    )
    return rim + block((width, height, _PLATE), (0, 0, _PLATE / 2), tint) + "".join(screws)


def _hinge(name: str, tilt: float) -> str:
    return tag("joint", name=name, axis=(1, 0, 0), range=(-tilt, tilt), armature=2e-4, damping=0.012)


def _paddle(scene: Scene, name: str, x: float, size: tuple[float, float], tint: tuple[float, float, float]) -> str:
    """A positive angle raises the top half."""
    scene.over_centre(name, 12 * size[1] / 2)
    gap = block((size[0] + 0.003, size[1] + 0.003, 0.0004), (x, 0, _PLATE), (0.25, 0.25, 0.24))
    paddle = block((*size, 0.009), (0, 0, 0), tint, name=name)
    return gap + tag("body", _hinge(name, ROCKER_TILT), paddle, pos=(x, 0, _PLATE))


def _plastic(dice: Random) -> tuple[float, float, float]:
    level = dice.uniform(0.82, 0.95)
    return level, level, level - dice.uniform(0, 0.1)


def rocker(scene: Scene, dice: Random) -> str:
    """A bistable rocker: tall as in America, square as in Europe, or small as in Britain."""
    plate, paddle = dice.choice(
        [((0.07, 0.115), (0.033, 0.067)), ((0.082, 0.09), (0.055, 0.055)), ((0.086, 0.086), (0.024, 0.04))]
    )
    tint = _plastic(dice)
    return _plate(*plate, tint) + _paddle(scene, "light switch", 0, paddle, tint)


def gang(scene: Scene, dice: Random) -> str:
    """Three rockers, each with a wall lamp above."""
    tint = _plastic(dice)
    parts = [_plate(0.162, 0.115, tint)]
    for place, name in enumerate(GANGS, -1):
        parts.append(_paddle(scene, name, 0.046 * place, (0.033, 0.067), tint))
        parts.append(block((0.12, 0.16, 0.08), (0.4 * place, 0.7, 0.04), _WHITE, material=scene.lamp(f"{name} lamp")))
    return "".join(parts)


def lever(scene: Scene, dice: Random) -> str:
    """A toggle, whose positive angle is down, under a pilot lamp."""
    scene.over_centre("pump lever", 0.05)
    size, shade = (0.09, 0.15), dice.randrange(150, 225)
    face = scene.printed(_print(size, shade, {"PUMP": (0, 0.06), "ON": (0.025, -0.005), "OFF": (0.025, -0.045)}, 0.012))
    bat = tag(
        "geom",
        type="capsule",
        fromto=(0, 0, 0, 0, 0, 0.02),
        size=0.004,
        rgba=(0.85, 0.85, 0.8, 1),
        name="pump lever",
        priority=1,
        friction=0.2,
    )
    glow = scene.lamp("pump lamp")
    return (
        block((*size, 0.02), (0, 0, 0.01), _WHITE, material=face)
        + block((0.014, 0.028, 0.001), (0, -0.025, 0.02), _DARK, name="pump slot")
        + tag("body", _hinge("pump lever", LEVER_TILT), bat, pos=(0, -0.025, 0.02))
        + tag("geom", type="cylinder", size=(0.009, 0.001), pos=(0, 0.03, 0.02), rgba=(*_DARK, 1))
        + tag("geom", type="sphere", size=0.007, pos=(0, 0.03, 0.018), material=glow, name="pump lamp")
    )


def _display(scene: Scene, name: str, y: float, z: float) -> str:
    """Two digits of seven segments."""
    parts, glow = [block((0.07, 0.038, 0.001), (0, y, z), _DARK, name=name)], scene.lamp(name)
    places = {"a": (0, 2), "b": (1, 1), "c": (1, -1), "d": (0, -2), "e": (-1, -1), "f": (-1, 1), "g": (0, 0)}
    for digit, x in enumerate((-0.011, 0.011)):
        for segment, (right, up) in places.items():
            size = (0.0026, 0.0102, 0.0004) if right else (0.0102, 0.0026, 0.0004)
            at = x + 0.006 * right, y + 0.006 * up, z + 0.001
            parts.append(block(size, at, _WHITE, material=glow, name=f"{name} {digit}{segment}"))
    return "".join(parts)


def keypad(scene: Scene, dice: Random) -> str:
    """Six sprung keys of 19 mm, 45 mm apart, with their names below them."""
    names, size, shade = dice.sample(list(KEYS), len(KEYS)), (0.17, 0.18), dice.choice([45, 70, 190, 215])
    places = {name: (0.045 * (i % 3 - 1), -0.045 * (i // 3)) for i, name in enumerate(names)}
    captions = {name: (x, y - 0.018) for name, (x, y) in places.items()}
    face = scene.printed(_print(size, shade, captions, 0.0105), gloss=dice.uniform(0.1, 0.6))
    parts = [block((*size, 0.03), (0, 0, 0.015), _WHITE, material=face), _display(scene, "keypad display", 0.052, 0.03)]
    level = 0.75 if shade < 128 else 0.35  # noqa: PLR2004
    for name, (x, y) in places.items():
        spring = tag(
            "joint",
            name=name,
            type="slide",
            axis=(0, 0, -1),
            range=(0, KEY_TRAVEL),
            stiffness=1200,
            damping=20,
            armature=0.1,
        )
        parts.append(block((0.022, 0.022, 0.0004), (x, y, 0.03), _DARK))
        parts.append(
            tag("body", spring, block((0.019, 0.019, 0.008), (0, 0, 0), (level,) * 3, name=name), pos=(x, y, 0.03))
        )
    return "".join(parts)


def knob(scene: Scene, dice: Random) -> str:
    """A knob with detents, under a display of its setting."""
    scene.actuators.append(tag("position", name="detent", joint="level knob", kp=0.05))
    size, shade = (0.11, 0.16), dice.choice([60, 200, 220])
    face = scene.printed(_print(size, shade, {"LEVEL": (0, -0.062), "-": (-0.035, -0.04), "+": (0.035, -0.04)}, 0.012))
    joint = tag("joint", name="level knob", axis=(0, 0, -1), armature=2e-5, damping=0.002)
    grip = tag(
        "geom",
        type="cylinder",
        size=(0.019, 0.008),
        rgba=(0.45, 0.45, 0.47, 1),
        name="level knob",
        priority=1,
        condim=4,
        friction=(0.15, 0.03),
    )
    pointer = block((0.003, 0.012, 0.0004), (0, 0.011, 0.008), _WHITE, contype=0, conaffinity=0)
    return (
        block((*size, 0.02), (0, 0, 0.01), _WHITE, material=face)
        + _display(scene, "knob display", 0.045, 0.02)
        + tag("body", joint, grip, pointer, pos=(0, -0.02, 0.029))
    )
