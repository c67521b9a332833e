"""These tests use real rclpy, and scripts/ros-test gives them a network of their own."""

import socket

import pytest
import rclpy
from rclpy.signals import SignalHandlerOptions

from tci_ros2.process import spinning


@pytest.fixture(scope="session", autouse=True)
def ros():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "DDS would look for peers; use scripts/ros-test"
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    yield
    rclpy.shutdown()


@pytest.fixture
def node():
    node = rclpy.create_node("test")
    with spinning(node):
        yield node
    node.destroy_node()
