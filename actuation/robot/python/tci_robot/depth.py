"""From a pixel and a depth image to a point and its surface, in the camera's optical frame. It needs numpy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tci_robot.job import UnreachableError

Array = NDArray[np.float64]

_ENCODINGS = {"16UC1": ("u2", 0.001), "mono16": ("u2", 0.001), "32FC1": ("f4", 1.0)}
_SHAPE_TOLERANCE = 0.01
_PATCH_METRES = 0.04  # The half-width of the surface that is fitted.
_PATCH_SAMPLES = 31  # Along each side.
_LEAST_SHARE = 0.3  # Of the patch, that must be on the fitted plane.
_ROUGHNESS = 0.008  # Metres from the plane, at a range of one metre or less.
_SEARCH_ANGLE = 0.05  # How far, in radians, to look round a hole for a first depth.
_FEW = 5
_GRAZING = 0.2  # The least cosine between the ray and the normal.
_UNDISTORT_STEPS = 20


@dataclass(frozen=True)
class Surface:
    """A point, and the unit normal that leaves its surface on the camera's side."""

    point: Array
    normal: Array

    def moved(self, rotation: Array, translation: Array) -> "Surface":
        """The surface in another frame, given this one's pose there."""
        return Surface(rotation @ self.point + translation, rotation @ self.normal)


@dataclass(frozen=True)
class DepthImage:
    """A sensor_msgs/Image, left undecoded until it is needed."""

    stamp: float
    width: int
    height: int
    encoding: str
    big_endian: bool
    step: int
    data: bytes | memoryview

    @classmethod
    def of(cls, metres: NDArray[np.floating], stamp: float = 0) -> "DepthImage":
        """From an array of depths along z. Zero and NaN are holes."""
        height, width = metres.shape
        return cls(stamp, width, height, "32FC1", False, 4 * width, metres.astype("<f4").tobytes())  # noqa: FBT003

    def metres(self) -> Array:
        """The depth along z of each pixel, with NaN for the holes."""
        if self.encoding not in _ENCODINGS:
            raise UnreachableError(f"the depth image is {self.encoding}; use 16UC1 or 32FC1")
        code, unit = _ENCODINGS[self.encoding]
        kind = np.dtype((">" if self.big_endian else "<") + code)
        if not 0 < self.width * kind.itemsize <= self.step or not 0 < self.step * self.height <= len(self.data):
            raise UnreachableError("the depth image's size does not fit its data")
        raw = np.ndarray((self.height, self.width), kind, self.data, strides=(self.step, kind.itemsize))
        depth: Array = raw.astype(np.float64) * unit
        return np.where(np.isfinite(depth) & (depth > 0), depth, np.nan)


@dataclass(frozen=True)
class Lens:
    """A sensor_msgs/CameraInfo."""

    frame: str
    width: int
    height: int
    k: tuple[float, ...]
    model: str = "plumb_bob"
    d: tuple[float, ...] = ()

    @classmethod
    def pinhole(cls, size: tuple[int, int], focal: tuple[float, float], centre: tuple[float, float]) -> "Lens":
        """A lens with no distortion, from (width, height), (fx, fy) and (cx, cy)."""
        return cls("", *size, (focal[0], 0, centre[0], 0, focal[1], centre[1], 0, 0, 1))

    def rays(self, u: Array, v: Array) -> Array:
        """The rays through raw pixels, each with a z of 1."""
        if any(self.d) and self.model not in ("plumb_bob", "rational_polynomial"):
            raise UnreachableError(f"the lens is {self.model}; use plumb_bob or rational_polynomial")
        k1, k2, p1, p2, k3, k4, k5, k6 = (*self.d, *[0.0] * 8)[:8]
        x = seen_x = (u - self.k[2]) / self.k[0]
        y = seen_y = (v - self.k[5]) / self.k[4]
        for _ in range(_UNDISTORT_STEPS if any(self.d) else 0):
            r2 = x * x + y * y
            radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
            x, y = (
                (seen_x - 2 * p1 * x * y - p2 * (r2 + 2 * x * x)) / radial,
                (seen_y - 2 * p2 * x * y - p1 * (r2 + 2 * y * y)) / radial,
            )
        return np.stack([x, y, np.ones_like(x)], axis=-1)


def surface_at(pixel: tuple[int, int], size: tuple[int, int], image: DepthImage, lens: Lens) -> Surface:
    """The frame, the depth image and the lens may differ in size. Raises UnreachableError rather than guess."""
    depth = image.metres()
    _check(pixel, size, image, lens)
    # Sizes scale about the picture's corner, which is half a pixel from the first pixel's centre.
    centre = (np.array(pixel) + 0.5) / size * (image.width, image.height) - 0.5
    to_lens = np.array([lens.width / image.width, lens.height / image.height])
    focal = lens.k[0] / to_lens[0]

    def rays(pixels: Array) -> Array:
        return lens.rays(*((pixels + 0.5) * to_lens - 0.5).T)

    def points(radius: float) -> tuple[Array, int]:
        """The points that have a depth round the centre, nearest first, and how many were looked at."""
        pixels = _square(centre, radius, image)
        found = rays(pixels) * depth[pixels[:, 1].astype(int), pixels[:, 0].astype(int), None]
        return found[~np.isnan(found[:, 2])], len(pixels)

    close, _ = points(2)
    seeds = close if len(close) >= _FEW else points(_SEARCH_ANGLE * focal)[0][: 5 * _FEW]
    if len(seeds) < _FEW:
        raise UnreachableError("the depth image has a hole there")
    seed = float(np.median(seeds[:, 2]))
    origin, normal = _plane(*points(max(2, _PATCH_METRES / seed * focal)), seed)
    if len(close) >= _FEW:  # A button stands proud of its panel.
        origin = origin + normal * np.median((close - origin) @ normal)
    ray = rays(centre[None])[0]
    if -(ray @ normal) / np.linalg.norm(ray) < _GRAZING:
        raise UnreachableError("the surface is seen edge on")
    return Surface(ray * (origin @ normal) / (ray @ normal), normal)


def _check(pixel: tuple[int, int], size: tuple[int, int], image: DepthImage, lens: Lens) -> None:
    if not (0 <= pixel[0] < size[0] and 0 <= pixel[1] < size[1]):
        raise UnreachableError(f"pixel {pixel} is outside a frame of {size}")
    if min(lens.width, lens.height, lens.k[0], lens.k[4]) <= 0:
        raise UnreachableError("camera_info is not of a calibrated camera")
    shapes = size[0] / size[1], image.width / image.height, lens.width / lens.height
    if max(shapes) / min(shapes) > 1 + _SHAPE_TOLERANCE:
        raise UnreachableError("the frame, the depth image and camera_info differ in shape; align depth to colour")


def _square(centre: Array, radius: float, image: DepthImage) -> Array:
    """Whole pixels of the image that are spread round the centre, nearest first."""
    steps = np.unique(np.rint(np.linspace(-radius, radius, _PATCH_SAMPLES)))
    offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    pixels = np.rint(centre) + offsets[np.argsort(np.hypot(*offsets.T))]
    inside: Array = pixels[((pixels >= 0) & (pixels < (image.width, image.height))).all(axis=1)]
    return inside


def _plane(points: Array, looked_at: int, seed: float) -> tuple[Array, Array]:
    """A point and the normal of the plane that most of the patch is on."""
    near = points[np.abs(points[:, 2] - seed) < 2 * _PATCH_METRES]
    roughness, least = _ROUGHNESS * max(1, seed * seed), max(_FEW, _LEAST_SHARE * looked_at)
    if len(near) < least:
        raise UnreachableError("the depth image has too little of a surface there")
    kept = near
    for _ in range(_FEW):  # Each round leaves out the third that fits worst, such as a knob or an edge.
        origin = kept.mean(axis=0)
        normal = np.linalg.svd(kept - origin, full_matrices=False)[2][-1]
        misfit = np.abs((near - origin) @ normal)
        kept = near[misfit <= np.quantile(misfit, 2 / 3)]
    if np.count_nonzero(misfit < roughness) < least:
        raise UnreachableError("the depth image shows no flat surface there")
    return origin, (normal if normal @ origin < 0 else -normal)
