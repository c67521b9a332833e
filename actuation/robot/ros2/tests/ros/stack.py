"""Starts the kit's programs as colcon installed them, and sends goals."""

import contextlib
import runpy
from pathlib import Path

from ament_index_python.packages import get_package_prefix, get_package_share_directory
from rclpy.action import ActionClient
from tci_interfaces.action import Operate

from lab import running
from peer import PATIENCE, wait_for


def program(name):
    return Path(get_package_prefix("tci_ros2"), "lib/tci_ros2", name)


@contextlib.contextmanager
def started(name, *arguments, env=None, **parameters):
    """It must outlive the block, and then end cleanly on SIGTERM."""
    given = [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
    with running(program(name), *arguments, "--ros-args", *given, env=env) as process:
        yield process
    assert process.returncode == 0


def launch_plan(**given):
    file = Path(get_package_share_directory("tci_ros2"), "launch/tci.launch.py")
    *declared, last = runpy.run_path(str(file))["generate_launch_description"]()
    defaults = {argument.name: argument.default_value for argument in declared}
    assert given.keys() <= defaults.keys()
    return last.function(defaults | {name: str(value) for name, value in given.items()})


@contextlib.contextmanager
def launched(folder, env, **given):
    with contextlib.ExitStack() as stack:
        processes = [
            stack.enter_context(running(*process.cmd, cwd=folder, env=env | process.additional_env))
            for process in launch_plan(**given)
        ]
        yield
        assert [process.poll() for process in processes] == [None] * len(processes)
    assert [process.returncode for process in processes[-4:]] == [0] * 4


class Operator:
    def __init__(self, node):
        self._client, self.feedback = ActionClient(node, Operate, "/tci/operate"), []
        assert self._client.wait_for_server(PATIENCE)

    def send(self, **goal):
        sent = self._client.send_goal_async(Operate.Goal(**goal), lambda m: self.feedback.append(m.feedback))
        wait_for(sent.done)
        handle = sent.result()
        handle.ending = handle.get_result_async()
        return handle

    def end(self, handle):
        wait_for(handle.ending.done)
        return handle.ending.result().status, handle.ending.result().result
