"""The life of a node's process, from rclpy.init to a clean exit."""

import contextlib
import logging
import signal
import sys
import threading
from collections.abc import Iterator

import rclpy
from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from tci_robot import LinkError

_BAD_USAGE, _UNUSABLE = 2, 4  # The same statuses as tci's.
_WAKE_SECONDS = 0.1
_signals: list[int] = []  # A signal handler that set an Event could deadlock on its lock.


@contextlib.contextmanager
def ros_node(name: str) -> Iterator[Node]:
    """Yields a node that has every parameter that it was given. A fault in its set-up ends the process with a line."""
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: _signals.append(received))
    # rclpy's own signal handler would shut ROS down before a halt could be published.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name, automatically_declare_parameters_from_overrides=True)
    try:
        yield node
    except (ValueError, OSError, LinkError) as error:
        sys.stderr.write(f"error: {error}\n")
        sys.exit(_UNUSABLE if isinstance(error, LinkError) else _BAD_USAGE)
    finally:
        node.destroy_node()
        rclpy.try_shutdown()


def text_parameter(node: Node, name: str, default: str) -> str:
    """Raises ValueError for one of another type."""
    value = (node.get_parameter(name) if node.has_parameter(name) else node.declare_parameter(name, default)).value
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text")  # noqa: TRY004 - It is the user's mistake, and not the caller's.
    return value


@contextlib.contextmanager
def spinning(node: Node, executor: Executor | None = None) -> Iterator[threading.Event]:
    """Spins on a thread until the block is left. The event is set by Ctrl-C, SIGTERM, or a callback that raised."""
    spinner = executor or SingleThreadedExecutor()
    spinner.add_node(node)
    ending, left, failures = threading.Event(), threading.Event(), list[BaseException]()

    def spin() -> None:
        try:
            while not left.is_set():
                spinner.spin_once(_WAKE_SECONDS)
                if _signals:
                    ending.set()
        except BaseException as error:  # noqa: BLE001 - The main thread raises it.
            failures.append(error)
            ending.set()

    thread = threading.Thread(target=spin, name="ros")
    thread.start()
    try:
        yield ending
    finally:
        left.set()
        thread.join()  # A thread that is still in rclpy at exit aborts the process.
        spinner.shutdown()
    if failures:
        raise failures[0]
