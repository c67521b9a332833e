"""Lets colcon build the kit. setup.cfg has the rest."""

from setuptools import setup

setup(
    python_requires=">=3.10",  # colcon cannot parse this when it stands in setup.cfg.
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/tci_robot"]),
        ("share/tci_robot", ["package.xml"]),
    ],
)
