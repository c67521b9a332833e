"""The physics robot's mechanisms, with true boxes in place of tci."""

import contextlib
import math

import pytest

from tci_robot import Aim, Approach, BlockedError, Drive, Flip, GoTo, Job, Locate, Press, Retract, Rotate
from tci_robot.physics import devices, room
from tci_robot.physics.camera import Camera
from tci_robot.physics.hardware import Hardware
from tci_robot.physics.robot import Manipulator
from tci_robot.physics.world import World


class Hurried(Job):
    def sleep(self, seconds):
        self.check()


class Bench:
    def __init__(self, world, camera):
        self.world, self.camera, self.hardware = world, camera, Hardware(world, camera)
        self.robot = Manipulator(self.hardware)

    def aim(self, part, down=0.5):
        x1, y1, x2, y2 = self.camera.box(part)
        return Aim("head", ((x1 + x2) // 2, round(y1 + down * (y2 - y1))), room.SIZE, None, 0)

    def do(self, action, command):
        job = Hurried()
        getattr(self.robot, action)(command, job)
        self.robot.retract(Retract(), Hurried())
        return job.contacts


@contextlib.contextmanager
def at(device, part, **options):
    world = World(room.Options(start=device, **options))
    with contextlib.closing(Camera(world)) as camera:
        bench = Bench(world, camera)
        bench.do("approach", Approach(bench.aim(part), 3, 0.8, 180))
        yield bench


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_a_rocker_works_only_on_its_raised_half(seed):
    with at("rocker", "light switch", seed=seed) as bench:
        raised = 0.2 if bench.world.joints("light switch")[0] > 0 else 0.8
        for down, lit in ((0.5, True), (1 - raised, True), (raised, False), (raised, False), (1 - raised, True)):
            assert bench.do("press", Press(bench.aim("light switch", down), 8, 1)) == 1
            assert bench.world.state["lamp"] == lit


@pytest.mark.parametrize("wrist", [False, True])
def test_keys_spring_back_and_the_force_is_limited(wrist):
    with at("keypad", "Tea", wrist=wrist) as bench:
        felt, force = [], bench.hardware.force
        bench.hardware.force = lambda: felt.append(force()) or felt[-1]
        assert bench.do("press", Press(bench.aim("Juice"), 6, 2)) == 2
        assert bench.world.contacts == [{"control": "Juice", "operated": True}] * 2
        assert bench.world.state["keypad display"] == devices.KEYS["Juice"]
        assert 3 < max(felt) < 6.5


def test_hand_eye_error_misses_a_key():
    with at("keypad", "Tea", hand_eye=0.02) as bench:
        bench.do("press", Press(bench.aim("Tea"), 8, 1))
        assert bench.world.contacts == [{"control": "", "operated": False}]


def test_a_lever_flips_only_away_from_where_it_stands():
    with at("lever", "pump slot") as bench:
        for direction, lit in (("up", True), ("down", False), ("down", False), ("up", True)):
            bench.do("flip", Flip(bench.aim("pump slot"), 8, direction))
            assert bench.world.state["pump lamp"] == lit


def test_a_knob_turns_by_detents():
    with at("knob", "level knob") as bench:
        for detents, level in ((3, 23), (-5, 18)):
            bench.do("rotate", Rotate(bench.aim("level knob"), 8, 0, detents))
            assert bench.world.state["knob display"] == level


def test_a_wall_blocks_the_base_and_a_place_is_reached():
    with at("rocker", "light switch") as bench:
        assert bench.robot.locate(Locate(bench.aim("light switch")), Job()).reachable
        with pytest.raises(BlockedError):
            bench.do("strafe", Drive(-3, 0.8))
        bench.do("go_to", GoTo("workshop", 0.8, 180))
        assert math.dist(bench.world.joints("x", "y"), bench.world.facing("lever", 1)[:2]) < 0.2
