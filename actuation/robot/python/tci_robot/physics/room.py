"""The room and the robot's body, as a MuJoCo model that a seed varies. The floor's middle is the origin; z is up."""

import math
from dataclasses import dataclass
from pathlib import Path
from random import Random

import mujoco
from PIL import Image, ImageDraw, ImageFilter

from tci_robot.physics import devices
from tci_robot.physics.scene import Scene, block, tag

SIZE, FOV = (1280, 720), 62.0
"""The camera's pixels, and its degrees across."""
FOCAL = SIZE[0] / 2 / math.tan(math.radians(FOV) / 2)
HEAD, WRIST = (0.0, 0.0, 1.36), (-0.2, 0.0, 0.06)
"""Where the camera is meant to be: from the base, or from the fingertip."""
POSTER_WIDTH = 0.16
_HEIGHT = 2.5
_WHITE = 1, 1, 1


@dataclass(frozen=True)
class Options:
    """What one world is made from."""

    seed: int = 1
    start: str = "rocker"
    """The device that the robot starts near."""
    away: bool = False
    lights: bool = True
    """Whether the lamp and the pump are on at the start."""
    dead: bool = False
    wrist: bool = False
    hand_eye: float = 0.002
    """How many metres the camera is to one side of where the robot believes."""
    poster: Path | None = None


def _paint(dice: Random, colour: tuple[int, int, int]) -> Image.Image:
    grain = Image.frombytes("L", (128, 128), dice.randbytes(128 * 128)).filter(ImageFilter.SMOOTH).convert("RGB")
    return Image.blend(Image.new("RGB", grain.size, colour), grain, 0.06)


def _picture(dice: Random) -> Image.Image:
    picture = Image.new("RGB", (256, 192), tuple(dice.randrange(90, 230) for _ in range(3)))
    for _ in range(14):
        corners = [(dice.randrange(256), dice.randrange(192)) for _ in range(3)]
        ImageDraw.Draw(picture).polygon(corners, tuple(dice.randrange(20, 240) for _ in range(3)))
    return picture


def _walls(scene: Scene, dice: Random, half: tuple[float, float], options: Options) -> str:
    def hung(name: str, x: float, parts: str) -> str:
        if name == options.start:  # One shadow map is sharp enough for one device.
            above = dice.uniform(-0.6, 0.6), 1.1, dice.uniform(0.8, 1.2)
            shine = {"diffuse": [dice.uniform(0.4, 0.6)] * 3, "specular": (1, 1, 1)}
            parts += tag("light", pos=above, dir=[-x for x in above], cutoff=35, exponent=16, **shine)
        return tag("body", parts, name=name, pos=(x + dice.uniform(-0.15, 0.15), dice.uniform(1.08, 1.24), 0))

    def framed(x: float) -> str:
        at = x + dice.uniform(-0.2, 0.2), dice.uniform(1.45, 1.7), 0.01
        return block((0.54, 0.42, 0.02), at, (0.2, 0.15, 0.1)) + block(
            (0.48, 0.36, 0.024), at, _WHITE, material=scene.printed(_picture(dice))
        )

    wood = 0.5, 0.35, 0.2
    door = block((0.98, 2.08, 0.02), (1.25, 1.04, 0.01), (0.9, 0.9, 0.86)) + block(
        (0.84, 2, 0.03), (1.25, 1, 0.015), wood
    )
    door += block((0.12, 0.018, 0.06), (0.94, 1, 0.05), (0.7, 0.7, 0.72))
    sofa = block((1.5, 0.45, 0.7), (0, 0.225, 0.35), (0.25, 0.32, 0.45)) + block(
        (1.5, 0.85, 0.2), (0, 0.425, 0.1), (0.22, 0.28, 0.4)
    )
    target = ""
    if options.poster:
        picture = Image.open(options.poster).convert("RGB")
        size = POSTER_WIDTH, POSTER_WIDTH * picture.height / picture.width, 0.001
        target = hung("poster", -0.3, block(size, (0, 0, 0), _WHITE, material=scene.printed(picture)))
    contents = (
        door + hung("rocker", 0.42, devices.rocker(scene, dice)) + hung("keypad", -0.8, devices.keypad(scene, dice)),
        hung("lever", 0.7, devices.lever(scene, dice)) + framed(-1.2) + target,
        sofa + framed(-0.45) + framed(0.55),
        hung("gang", -0.9, devices.gang(scene, dice)) + hung("knob", 0.2, devices.knob(scene, dice)) + framed(1.3),
    )
    level = dice.randrange(165, 225)
    paint = scene.printed(_paint(dice, (level, level - dice.randrange(25), level - dice.randrange(50))), repeat=(12, 8))
    walls = []
    for quarter, parts in enumerate(contents):
        heading, away, width = math.pi / 2 * (quarter + 1), half[1 - quarter % 2], 2 * half[quarter % 2]
        x, y = math.cos(heading), math.sin(heading)
        wall = tag("geom", type="plane", size=(width / 2, _HEIGHT / 2, 0.25), pos=(0, _HEIGHT / 2, 0), material=paint)
        skirting = block((width, 0.1, 0.015), (0, 0.05, 0.008), (0.9, 0.9, 0.88))
        walls.append(tag("body", wall, skirting, parts, pos=(away * x, away * y, 0), xyaxes=(y, -x, 0, 0, 0, 1)))
    return "".join(walls)


def _floor_lamp(scene: Scene, dice: Random, half: tuple[float, float]) -> str:
    at, height = (dice.choice([-1, 1]) * dice.uniform(1.05, half[0] - 0.4), 0.4 - half[1], 0), dice.uniform(1.3, 1.55)
    pole = tag("geom", type="cylinder", size=(0.012, height / 2), pos=(0, 0, height / 2), rgba=(0.15, 0.13, 0.12, 1))
    shade = tag(
        "geom", type="cylinder", size=(0.17, 0.13), pos=(0, 0, height), material=scene.lamp("lamp"), name="lamp"
    )
    light = tag(
        "light",
        name="lamp",
        pos=(0, 0, height),
        dir=(0, 0, -1),
        cutoff=180,
        exponent=0,
        castshadow="false",
        attenuation=(1, 0, 0.25),
    )
    return tag("body", pole, shade, light, pos=at)


def _robot(scene: Scene, dice: Random, options: Options) -> str:
    """The arm's three slides place the fingertip, whose finger points straight ahead."""

    def joint(name: str, kind: str, axis: tuple[int, int, int], stiffness: float, most: float) -> str:
        scene.actuators.append(tag("position", name=name, joint=name, kp=stiffness, forcerange=(-most, most)))
        return tag("joint", name=name, type=kind, axis=axis, armature=stiffness / 10_000, damping=stiffness / 60)

    side = dice.uniform(0, math.tau)
    slip = 0, options.hand_eye * math.cos(side), options.hand_eye * math.sin(side)
    fovy = 2 * math.degrees(math.atan(SIZE[1] / 2 / FOCAL))
    camera = tag("camera", name="camera", pos=slip, xyaxes=(0, -1, 0, 0, 0, 1), fovy=fovy)
    dark, light = (0.13, 0.13, 0.15, 1), (0.62, 0.64, 0.68, 1)
    hand = tag(
        "body",
        joint("ahead", "slide", (1, 0, 0), 3000, 15) + joint("left", "slide", (0, 1, 0), 3000, 15),
        joint("up", "slide", (0, 0, 1), 3000, 15),
        tag("geom", type="cylinder", fromto=(-0.17, 0, 0, -0.11, 0, 0), size=0.018, rgba=light, mass=0.01),
        tag("geom", type="capsule", fromto=(-0.17, 0, 0, -0.4, 0, -0.2), size=0.02, rgba=light, mass=0.01),
        tag(
            "body",
            joint("roll", "hinge", (1, 0, 0), 3, 0.5),
            tag(
                "geom",
                name="finger",
                type="capsule",
                fromto=(-0.11, 0, 0, -0.005, 0, 0),
                size=0.005,
                rgba=dark,
                mass=0.005,
            ),
            tag("site", name="tip", type="box", size=(0.06, 0.008, 0.008), pos=(-0.055, 0, 0), group=4),
        ),
        tag("body", camera, pos=WRIST) if options.wrist else "",
    )
    neck = joint("pan", "hinge", (0, 0, 1), 100, 50) + joint("tilt", "hinge", (0, -1, 0), 100, 50)
    return tag(
        "body",
        joint("x", "slide", (1, 0, 0), 200_000, 3000) + joint("y", "slide", (0, 1, 0), 200_000, 3000),
        joint("yaw", "hinge", (0, 0, 1), 20_000, 5000),
        tag("geom", name="base", type="cylinder", size=(0.17, 0.12), pos=(0, 0, 0.14), rgba=dark, mass=1),
        hand,
        tag("body", neck, tag("geom", size=0.001, mass=0.01, group=4), "" if options.wrist else camera, pos=HEAD),
        childclass="robot",
    )


def build(options: Options) -> mujoco.MjModel:
    """The model. Only the robot collides with the rest."""
    dice, scene = Random(f"room {options.seed}"), Scene()  # noqa: S311 - It is no secret.
    half = dice.uniform(2.1, 2.5), dice.uniform(2, 2.4)
    boards = scene.printed(_paint(dice, (130, 105, 80)), repeat=(6, 30))
    world = (
        tag("geom", type="plane", size=(*half, 0.5), material=boards, conaffinity=0),
        tag("geom", type="plane", size=(*half, 0.5), pos=(0, 0, _HEIGHT), zaxis=(0, 0, -1), rgba=(0.9, 0.9, 0.9, 1)),
        tag("light", directional="true", castshadow="false", dir=(dice.uniform(-1, 1), 0.6, -1), diffuse=(0.15,) * 3),
        _walls(scene, dice, half, options),
        _floor_lamp(scene, dice, half),
        _robot(scene, dice, options),
    )
    hard = tag("geom", contype=0, conaffinity=1, solref=(0.005, 1), solimp=(0.98, 0.995, 0.001))
    stops = tag("joint", solreflimit=(0.005, 1), solimplimit=(0.99, 0.999, 0.001))
    robot = tag("default", tag("geom", contype=1, conaffinity=0), **{"class": "robot"})
    visual = (
        tag("global", offwidth=SIZE[0], offheight=SIZE[1]),
        tag("quality", shadowsize=1024, offsamples=0, numslices=20, numstacks=6, numquads=3),
        tag("headlight", ambient=[dice.uniform(0.42, 0.55)] * 3, diffuse=(0.12, 0.12, 0.12), specular=(0.2, 0.2, 0.2)),
        tag("map", znear=0.03, zfar=3, shadowscale=0.6),
    )
    xml = tag(
        "mujoco",
        tag("compiler", angle="radian") + tag("statistic", extent=3, center=(0, 0, 1)),
        tag("option", timestep=0.002, gravity=(0, 0, 0), integrator="implicitfast", cone="elliptic"),
        tag("default", hard, stops, robot) + tag("visual", *visual) + tag("asset", *scene.assets),
        tag("worldbody", *world) + tag("actuator", *scene.actuators) + tag("sensor", tag("touch", site="tip")),
    )
    return mujoco.MjModel.from_xml_string(xml, scene.files)
