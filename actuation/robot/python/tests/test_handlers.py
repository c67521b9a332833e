"""What a robot's own code is given, and what is reported for it."""

import sys
import threading

import pytest

import tci_robot as kit
from peer import PATIENCE, Finger, Wire, claimed, dumps, wait_for
from tci_robot.limits import command_of
from tci_robot.message import Message
from tci_robot.robot import ACTIONS, abilities
from tci_robot.worker import Worker


def touch_and_wait(command, job):
    job.contact()
    job.sleep(PATIENCE)


def test_the_actions_follow_from_the_methods():
    class Turner(Finger):
        def turn(self, command, job): ...

    with claimed(Turner()) as tci:
        assert tci.hello()["actions"] == ["press", "turn"]
        assert tci.run("turn", deg=5) == {"status": "finished"}
        assert tci.run("halt") == {"status": "unsupported"}


def test_a_press_is_typed_and_knows_the_age_of_its_frame():
    robot = Finger()
    with claimed(robot) as tci:
        at = (tci.hello().get("now", 0) - 30_000) % 2**32
        tci.run(cam="head", px=[655, 361], size=[1280, 720], ray=[0, 0, 1], at=at, force=5, count=2)
    (press,) = robot.commands
    assert press == kit.Press(kit.Aim("head", (655, 361), (1280, 720), (0, 0, 1), press.aim.captured), 5, 2)
    assert 29.9 < press.aim.age() < 30 + PATIENCE


@pytest.mark.parametrize(("asked", "given"), [(0, 0.2), (0.19, 0.19), (0.21, 0.2)])
def test_the_lower_limit_holds(asked, given):
    assert command_of(Message(do="strafe", m=-1, speed=asked), Finger(), 0) == kit.Drive(-1, given)
    assert command_of(Message(do="press", force=asked * 40), Finger(), 0).force == pytest.approx(given * 40)
    assert command_of(Message(do="turn", spin=asked * 225), Finger(), 0).spin == pytest.approx(given * 225)


class Navigator(Finger):
    def places(self):
        return ("Hall",)

    def go_to(self, command, job):
        raise AssertionError("nothing may move")


def test_a_place_is_known_whatever_its_case_and_any_other_is_refused():
    assert abilities(Navigator(), 800).actions[-2:] == ("go_to", "has_place")
    assert command_of(Message(do="go_to", place="hall"), Navigator(), 0).place == "Hall"
    for action in ("go_to", "has_place"):
        with pytest.raises(kit.UnreachableError, match="no place 'attic'; there are Hall"):
            command_of(Message(do=action, place="attic"), Navigator(), 0)


def test_every_action_has_a_command():
    kinds = {type(command_of(Message(do=action, dir="up", place="Hall"), Navigator(), 0)) for action in ACTIONS}
    assert len(kinds) == len(ACTIONS) - 1  # back_up and strafe share one.


@pytest.mark.parametrize(
    "members",
    [
        {"do": "back_up", "m": 1.001},
        {"do": "back_up", "m": -0.1},
        {"do": "strafe", "m": -1.001},
        {"do": "press", "force": -1},
        {"do": "press", "count": -1},
        {"do": "flip", "dir": "sideways"},
        {"do": "mark", "pose": "x" * 17},
    ],
)
def test_a_senseless_command_reaches_no_handler(members):
    with pytest.raises(kit.UnreachableError):
        command_of(Message(**members), Finger(), 0)


@pytest.mark.parametrize(
    ("error", "status", "halts"),
    [
        (kit.NoContactError, "no_contact", 0),
        (kit.UnreachableError, "unreachable", 0),
        (kit.BlockedError, "blocked", 0),
        (kit.RunstoppedError, "runstopped", 1),
        (ZeroDivisionError, "runstopped", 1),
        (SystemExit, "runstopped", 1),
    ],
)
def test_a_failure_keeps_its_contacts_and_a_crash_halts(error, status, halts):
    def fail(command, job):
        job.contact()
        raise error

    robot = Finger(fail)
    with claimed(robot) as tci:
        assert tci.run(count=3) == {"status": status, "presses": 1}
        assert robot.halts == halts


def test_a_handler_that_counts_nothing_is_never_said_to_have_missed():
    with claimed(Finger(lambda command, job: None)) as tci:
        assert tci.run(count=3) == {"status": "finished", "presses": 3}
    with claimed(Finger(lambda command, job: False)) as tci:
        assert tci.run(count=3) == {"status": "runstopped"}


def test_locate_answers():
    class Eye(Finger):
        def locate(self, command, job):
            return answers.pop(0)

    answers = [kit.Located(0.5, reachable=True), kit.Located(2, reachable=False), kit.Located(), None]
    with claimed(Eye()) as tci:
        assert tci.run("locate") == {"status": "finished", "range": 0.5, "reach": "reachable"}
        assert tci.run("locate") == {"status": "finished", "range": 2, "reach": "unreachable"}
        assert tci.run("locate") == {"status": "finished", "reach": "unknown"}
        assert tci.run("locate") == {"status": "runstopped"}
    with pytest.raises(ValueError, match="no distance"):
        kit.Located(float("nan"))


def test_stop_does_not_wait_for_a_handler_that_ignores_it():
    touched, free = threading.Event(), threading.Event()

    def deaf(command, job):
        job.contact()
        touched.set()
        free.wait(2 * PATIENCE)

    robot = Finger(deaf)
    with claimed(robot) as tci:
        tci.start()
        assert touched.wait(PATIENCE)
        tci.send("stop", id=5)
        assert tci.result() == {"status": "runstopped", "presses": 1}
        assert (tci.expect("stopped")["id"], robot.halts) == (5, 1)
        tci.claim()
        assert [tci.run(), tci.run()] == [{"status": "busy"}] * 2
        free.set()
        wait_for(lambda: robot.halts == 2)  # It may have moved after the first.
        assert tci.run() == {"status": "finished", "presses": 1}
    assert len(robot.commands) == 2


def test_a_stop_when_idle_halts_and_is_confirmed_only_if_that_worked():
    class Flaky(Finger):
        def halt(self):
            super().halt()
            if self.halts == 1:
                raise OSError

    robot = Flaky()
    with claimed(robot) as tci:
        tci.write(dumps("stop", id=1), dumps("stop", id=2))
        assert (tci.expect("stopped")["id"], robot.halts) == (2, 2)


def test_a_stop_in_the_same_backlog_keeps_the_handler_from_starting():
    robot = Finger()
    with claimed(robot) as tci:
        tci.write(dumps("cmd", boot=tci.boot, lease=tci.lease, seq=1, by=600_000, do="press"), dumps("stop"))
        assert tci.result() == {"status": "runstopped"}
    assert robot.commands == []


def test_a_stop_gets_through_a_full_inbox():
    class Slow(Finger):
        def halt(self):
            super().halt()
            free.wait(PATIENCE)

    robot, free = Slow(), threading.Event()
    with claimed(robot) as tci:
        tci.send("release")
        wait_for(lambda: robot.halts)
        for _ in range(1000):
            tci.send("hi")
        tci.send("stop", id=5)
        free.set()
        assert tci.expect("stopped")["id"] == 5


def test_silence_halts_a_running_handler():
    robot = Finger(touch_and_wait)
    with claimed(robot, lapse_ms=500) as tci:
        tci.start()
        wait_for(lambda: robot.halts)
        assert tci.result()["status"] == "runstopped"
        assert tci.run() == {"status": "no_lease"}


@pytest.mark.parametrize(("now", "status", "calls"), [(700, "finished", 1), (701, "expired", 0)])
def test_expiry_is_checked_again_as_the_handler_starts(now, status, calls):
    robot, ended = Finger(), threading.Event()
    worker = Worker(robot, lambda: now, ended.set)
    worker.start(Message(do="press", by=700))
    worker.advance()
    assert ended.wait(PATIENCE)
    assert (worker.poll().status, len(robot.commands)) == (status, calls)


def test_a_halt_is_checked_again_as_the_handler_starts():
    def clock():
        if threading.current_thread().name == "tci-handler":
            assert halted.wait(PATIENCE)
        return 0

    robot, halted = Finger(), threading.Event()
    worker = Worker(robot, clock, lambda: None)
    worker.start(Message(do="press", by=700))
    worker.advance()
    worker.halt()
    halted.set()
    worker.close()
    assert robot.commands == []


def test_the_next_command_waits_a_moment_for_a_halted_handler():
    free, ended = threading.Event(), threading.Semaphore(0)
    robot = Finger(lambda command, job: None if free.wait(PATIENCE) else sys.exit())
    worker = Worker(robot, lambda: 0, ended.release)
    worker.start(Message(do="press"))
    worker.advance()
    wait_for(lambda: robot.commands)
    worker.halt()
    worker.start(Message(do="press"))
    worker.advance()
    assert (worker.busy(), worker.poll(), len(robot.commands)) == (False, None, 1)
    free.set()
    assert ended.acquire(timeout=PATIENCE)
    worker.advance()
    assert ended.acquire(timeout=PATIENCE)
    assert (worker.poll().status, robot.halts) == ("finished", 2)


async def awaited(self, command, job): ...


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"press": None}, "offers no action"),
        ({"press": awaited}, "plain method"),
        ({"press": lambda self: None}, r"press\(self, command, job\)"),
        ({"max_force": 0}, "max_force is 0"),
        ({"max_speed": float("nan")}, "max_speed is nan"),
        ({"name": "x" * 300}, "shorten its name"),
    ],
)
def test_a_badly_declared_robot_is_refused(members, words):
    with pytest.raises(ValueError, match=words):
        kit.serve(type("Bad", (Finger,), members)(), Wire().link)


def test_the_lapse_is_a_second_at_most():
    assert abilities(Finger(), 1000).lapse == 1000
    with pytest.raises(ValueError, match="300 to 1000"):
        abilities(Finger(), 1001)
