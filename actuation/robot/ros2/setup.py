"""The ament_python package."""

from pathlib import Path

from setuptools import setup

setup(
    name="tci_ros2",
    version="1.0.0",
    description="Lets tci drive a ROS 2 robot",
    packages=["tci_ros2"],
    package_data={"tci_ros2": ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/tci_ros2"]),
        ("share/tci_ros2", ["package.xml"]),
        ("share/tci_ros2/config", [str(file) for file in Path("config").iterdir()]),
        ("share/tci_ros2/launch", ["launch/tci.launch.py"]),
    ],
    install_requires=["setuptools"],
    entry_points={
        "console_scripts": [
            "robot = tci_ros2.node:main",
            "image_to_rtsp = tci_ros2.image_to_rtsp:main",
            "operate = tci_ros2.operate:main",
        ]
    },
)
