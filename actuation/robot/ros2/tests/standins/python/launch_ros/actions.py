import json

from ament_index_python.packages import get_package_prefix
from launch.actions import ExecuteProcess


class Node(ExecuteProcess):
    def __init__(self, *, package, executable, parameters, arguments=(), ros_arguments=(), remappings=(), **more):  # noqa: PLR0913
        line = [f"{get_package_prefix(package)}/lib/{package}/{executable}", *arguments, "--ros-args", *ros_arguments]
        for name, value in parameters[0].items():
            line += ["-p", f"{name}:={json.dumps(value)}"]
        for old, new in remappings:
            line += ["-r", f"{old}:={new}"]
        super().__init__(line, **more)
