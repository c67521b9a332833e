"""Turns a run of tci into an MCAP file for Foxglove, or a ROS bag's image topic into a video."""

import argparse
import signal
import sys
from pathlib import Path

from tci_robot.bags import BagError

_BAD_USAGE = 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tci-bag", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    export = commands.add_parser("export", help="write a run as an MCAP file")
    export.add_argument("run", type=Path, metavar="RUN", help="a run's folder")
    export.add_argument("--out", type=Path, metavar="FILE", help="an .mcap file (RUN/run.mcap)")
    video = commands.add_parser("video", help="write a bag's image topic as a video with the same times")
    video.add_argument("bag", type=Path, metavar="BAG", help="a bag's folder, or an .mcap, .db3 or .bag file")
    video.add_argument("--topic", default="", help="the image topic, if there are several")
    video.add_argument("--out", type=Path, required=True, metavar="FILE", help="an .mp4 file")
    return parser


def _run(flags: argparse.Namespace) -> str:
    ending = ".mcap" if flags.command == "export" else ".mp4"
    if flags.out and flags.out.suffix != ending:  # A slip must not write over a bag or a record.
        raise BagError(f"--out must end in {ending}")
    if flags.command == "export":
        from tci_robot.bags.export import export  # noqa: PLC0415 - Each command loads only its own libraries.

        run = flags.run.parent if flags.run.name == "events.jsonl" else flags.run
        return export(run, flags.out or run / "run.mcap")
    from tci_robot.bags.images import write_video  # noqa: PLC0415

    return write_video(flags.bag, flags.topic, flags.out)


def main() -> None:
    """Reads the command line."""
    parser = _parser()
    flags = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that drafts are removed.
    try:
        print(_run(flags))  # noqa: T201
    except ModuleNotFoundError as error:
        parser.exit(_BAD_USAGE, f"error: {error.name} is missing; run pip install './actuation/robot/python[bags]'\n")
    except (BagError, OSError) as error:
        parser.exit(_BAD_USAGE, f"error: {error}\n")


if __name__ == "__main__":
    main()
