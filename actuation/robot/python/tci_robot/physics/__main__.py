"""Serves the physics robot over RTSP and MQTT until Ctrl-C. SIGUSR1 resets the room, with another start."""

import argparse
import contextlib
import logging
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from tci_robot import LinkError, MqttLink, serve
from tci_robot.physics import servers
from tci_robot.physics.camera import Camera
from tci_robot.physics.hardware import Hardware
from tci_robot.physics.robot import Manipulator
from tci_robot.physics.room import FOV, Options
from tci_robot.physics.visit import Visit, write
from tci_robot.physics.world import World
from tci_robot.video import Frame, Streamer

_FRAME_SECONDS = 0.125
_TOPIC = "tci/physics"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tci_robot.physics", description=__doc__)
    add = parser.add_argument
    add("--dir", type=Path, default=Path("physics"), help="gets tci.yaml, panels, tasks and truth.json (%(default)s)")
    add("--seed", type=int, default=1, help="varies the room, the start and the robot's errors (%(default)s)")
    add("--start", default="rocker", choices=("rocker", "gang", "lever", "keypad", "knob"), help="the nearest device")
    add("--away", action="store_true", help="start facing away from it")
    add("--lights", default="on", choices=("on", "off"), help="the lamps and the pump at the start")
    add("--dead", action="store_true", help="the controls move, and do nothing")
    add("--camera", default="head", choices=("head", "wrist"))
    add("--hand-eye", type=float, default=Options.hand_eye, metavar="M", help="the camera's error (%(default)s)")
    add("--poster", type=Path, metavar="PNG", help="hang this on a wall, 160 mm wide, and start there")
    add("--untaught", action="store_true", help="store no panel")
    return parser


@contextlib.contextmanager
def _filming(world: World, camera: Camera, url: str) -> Iterator[None]:
    """Sends a picture at a steady rate, and renders one only when something has moved."""
    done = threading.Event()

    def film(streamer: Streamer) -> None:
        shown, frame, due = world.version, Frame.of(camera.colour()), 0.0
        while not done.wait(due - time.monotonic()):
            due = time.monotonic() + _FRAME_SECONDS
            if shown != world.version:
                shown, frame = world.version, Frame.of(camera.colour())
            streamer.offer(frame)

    with contextlib.closing(Streamer(url)) as streamer:
        thread = threading.Thread(target=film, args=(streamer,), name="film")
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


def _run(flags: argparse.Namespace, stack: contextlib.ExitStack) -> None:
    folder, start = flags.dir, "poster" if flags.poster else flags.start
    lights, wrist = flags.lights == "on", flags.camera == "wrist"
    world = World(Options(flags.seed, start, flags.away, lights, flags.dead, wrist, flags.hand_eye, flags.poster))
    camera = stack.enter_context(contextlib.closing(Camera(world)))
    visit = Visit(world, camera, folder)
    visit.write_tasks()
    if not flags.untaught:
        visit.teach_knob()
        visit.teach_pump()
        visit.teach_light()
    world.changed = lambda: write(folder / "truth.json", state=world.state, contacts=world.contacts)
    world.reset()
    signal.signal(signal.SIGUSR1, lambda *_: world.reset())
    broker, video = stack.enter_context(servers.mosquitto(folder)), stack.enter_context(servers.mediamtx(folder))
    stack.enter_context(_filming(world, camera, video))
    robot = Manipulator(Hardware(world, camera))
    write(
        folder / "tci.yaml",
        version=1,
        camera={"url": video, "fov": FOV, "latency": "100ms"},
        robot={"mqtt": {"broker": broker, "topic": _TOPIC}},
        limits={"speed": robot.max_speed, "spin": robot.max_spin},
        panels="panels",
        record={"dir": "runs"},
        serve={"tasks": "tasks"},
    )
    print(f'Ready. Try: tci run "turn off the lights" --config {folder / "tci.yaml"} --arm', flush=True)  # noqa: T201
    serve(robot, MqttLink(broker, _TOPIC), lapse_ms=1000)


def main() -> None:
    """Reads the command line."""
    parser = _parser()
    flags = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    try:
        with contextlib.ExitStack() as stack:
            _run(flags, stack)
    except (OSError, LinkError) as error:
        parser.exit(4, f"error: {error}\n")


if __name__ == "__main__":
    main()
