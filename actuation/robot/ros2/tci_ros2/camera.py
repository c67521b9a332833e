"""Turns an aim into a surface in the odometry frame, as things stood when its frame was captured."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from tci_robot import Aim, UnreachableError
from tci_robot.depth import DepthImage, Lens, Surface, surface_at
from tci_ros2.geometry import Transform
from tci_ros2.ports import Ros
from tci_ros2.settings import Settings

# Three seconds or more of images, which is 110 MB of 16UC1 at 1280 by 720.
_KEPT_IMAGES, _LEAST_GAP_SECONDS = 60, 0.05
_WAIT_TICKS, _TICK_SECONDS = 20, 0.02
# How far the camera may move between a frame and its depth image.
_MOST_SHIFT, _MOST_TURN = 0.005, math.radians(0.5)


@dataclass(frozen=True)
class Target:
    """A surface in the odometry frame, and its distance from the camera."""

    surface: Surface
    range: float


class DepthCamera:
    """Keeps the last seconds of depth, which must be registered to the picture that tci sees."""

    def __init__(self, ros: Ros, settings: Settings) -> None:
        self._ros, self._settings = ros, settings
        self._images: deque[DepthImage] = deque(maxlen=_KEPT_IMAGES)
        self.lens: Lens | None = None

    def add(self, image: DepthImage) -> None:
        """Takes an image from the topic."""
        if not self._images or abs(image.stamp - self._images[-1].stamp) >= _LEAST_GAP_SECONDS:
            self._images.append(image)

    def find(self, aim: Aim) -> Target:
        """Raises UnreachableError if the aim cannot be placed."""
        captured = self._ros.now() - aim.age()
        self._await_depth(captured)
        settings, lens, images = self._settings, self.lens, self._images.copy()
        if settings.camera and aim.camera != settings.camera:
            raise UnreachableError(f"the aim is from camera {aim.camera!r}, and the depth from {settings.camera!r}")
        if not lens or not images:
            raise UnreachableError(
                f"nothing has come on {settings.depth_topic if lens else settings.camera_info_topic}"
            )
        image = min(images, key=lambda image: abs(image.stamp - captured))
        if (skew := abs(image.stamp - captured)) > settings.depth_skew:
            raise UnreachableError(f"the nearest depth image is {skew:.2f} s from the frame")
        at_frame, at_depth = self._pose(lens, captured), self._pose(lens, image.stamp)
        cosine = (np.trace(at_frame.rotation.T @ at_depth.rotation) - 1) / 2
        if cosine < math.cos(_MOST_TURN) or np.linalg.norm(at_frame.translation - at_depth.translation) > _MOST_SHIFT:
            raise UnreachableError("the camera moved between the frame and its depth image")
        surface = surface_at(aim.pixel, aim.size, image, lens)
        return Target(at_frame.apply(surface), float(np.linalg.norm(surface.point)))

    def _await_depth(self, captured: float) -> None:
        """A driver aligns depth after it has published the colour, so an aim can get here before its depth."""
        for _ in range(_WAIT_TICKS):
            if not self._images or self._images[-1].stamp >= captured - self._settings.depth_skew:
                return
            self._ros.sleep(_TICK_SECONDS)

    def _pose(self, lens: Lens, stamp: float) -> Transform:
        if found := self._ros.transform(self._settings.odom_frame, lens.frame, stamp):
            return found
        raise UnreachableError(f"tf has no transform from {lens.frame} to {self._settings.odom_frame} at that time")
