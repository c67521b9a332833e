"""Calls a running `tci serve` from a task planner. It needs only the standard library."""

from tci_robot.client.client import Client, Run
from tci_robot.client.errors import AuthError, BusyError, DownError, InvalidError, TciError
from tci_robot.client.results import Control, Event, Result, View

__all__ = [
    "AuthError",
    "BusyError",
    "Client",
    "Control",
    "DownError",
    "Event",
    "InvalidError",
    "Result",
    "Run",
    "TciError",
    "View",
]
