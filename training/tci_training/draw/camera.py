"""What a camera does to a scene: perspective, uneven light, glare, blur, noise and compression."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from ..boxes import Box, Floats, Picture


def homography(rng: Random, view: Box, width: int, height: int, degrees: float, skew: float) -> Floats:
    """Maps the view, turned and seen a little from aside, to a picture. skew moves each corner by up to that share."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = []
    for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        dx, dy = (u / 2 + rng.uniform(-skew, skew)) * view.w, (v / 2 + rng.uniform(-skew, skew)) * view.h
        corners.append((view.x + dx * cos - dy * sin, view.y + dx * sin + dy * cos))
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    return np.asarray(cv2.getPerspectiveTransform(np.array(corners, np.float32), frame), np.float32)


def warp(picture: Picture, matrix: Floats, width: int, height: int, fill: int | None = None) -> Picture:
    """Beyond the picture is the grey level fill, or else the picture's edge."""
    border = cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT
    return np.asarray(cv2.warpPerspective(picture, matrix, (width, height), borderMode=border, borderValue=[fill or 0] * 3), np.uint8)


def warp_boxes(boxes: list[Box], matrix: Floats) -> list[Box]:
    """Bounds each box with its corners rounded, as most controls' are."""
    if not boxes:
        return []
    octagon = np.array([(0.15, 0), (0.85, 0), (1, 0.15), (1, 0.85), (0.85, 1), (0.15, 1), (0, 0.85), (0, 0.15)])
    corners = np.array(boxes)[:, None]
    points = corners[..., :2] + octagon * (corners[..., 2:] - corners[..., :2])
    moved = cv2.perspectiveTransform(points.reshape(1, -1, 2), matrix).reshape(-1, 8, 2)
    return [Box(*row) for row in np.hstack([moved.min(1), moved.max(1)]).tolist()]


@cache
def _noise() -> Floats:
    return np.random.default_rng(0).standard_normal(1 << 21, np.float32)


def noise(rng: Random, *shape: int) -> Floats:
    """Standard normal noise, cut from one long strip for speed."""
    start = rng.randrange(len(_noise()) - math.prod(shape))
    return _noise()[start : start + math.prod(shape)].reshape(shape)


def field(rng: Random, width: int, height: int, across: int, down: int) -> Floats:
    """Smooth noise with so many knots either way."""
    return np.asarray(cv2.resize(noise(rng, down, across), (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


def expose(rng: Random, pixels: Floats, glare: float) -> Picture:
    """Lights the drawing unevenly, with glare at the given chance. Light beyond 1 spills into the other colours, as on a sensor."""
    height, width = pixels.shape[:2]
    light = 1 + rng.uniform(0, 0.2) * field(rng, width, height, rng.randint(2, 4), rng.randint(2, 4))
    if rng.random() < 0.2:
        light *= 1 - rng.uniform(0.1, 0.45) * (field(rng, width, height, 3, 3) * rng.uniform(2, 15)).clip(0, 1)
    lit = pixels * cv2.merge([light] * 3)
    if rng.random() < glare:
        patch = (
            field(rng, width, height, rng.randint(2, 3 + width // 40), rng.randint(2, 3 + height // 100)) - rng.uniform(0, 1)
        ) * rng.choice([0.6, 1, 2, 8])
        lit += cv2.merge([patch.clip(0, 1) * rng.uniform(0.08, 0.5)] * 3) * (1 - 0.8 * np.minimum(lit, 1))
    lit += cv2.transform(np.maximum(lit - 1, 0), np.full((3, 3), rng.uniform(0.05, 0.3), np.float32))
    return np.asarray(cv2.convertScaleAbs(np.maximum(lit, 0), alpha=255), np.uint8)


def develop(rng: Random, picture: Picture, blur: float = 1.3, recolour: bool = True) -> Picture:
    """A different camera for each use of a picture. blur is the largest sigma in pixels; recolour may drain or swap colours."""
    saturation = rng.choice([0, 0.5, 1, 1, 1, 1, 1.3]) if recolour else rng.uniform(0.7, 1.25)
    mix = np.eye(3) * saturation + (1 - saturation) / 3
    if recolour and rng.random() < 0.2:
        mix = mix[rng.sample(range(3), 3)]
    gain = math.exp(rng.gauss(-0.08, 0.25 if recolour else 0.2))
    mix *= [[gain * math.exp(rng.gauss(0, 0.06))] for _ in range(3)]
    image = cv2.transform(picture, mix)
    veil = rng.choice([0, 0, rng.uniform(0, 0.25)])
    curve = veil + (1 - veil) * np.linspace(0, 1, 256) ** math.exp(rng.gauss(0, 0.2))
    image = cv2.LUT(image, (255 * curve).astype(np.uint8))
    effect = rng.random()
    if effect < 0.45:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, blur), sigmaY=rng.uniform(0.3, blur))
    elif effect < 0.6:
        image = cv2.addWeighted(image, 1.8, cv2.GaussianBlur(image, (5, 5), 1.2), -0.8, 0)
    if rng.random() < 0.5:
        image = cv2.addWeighted(image, 1, noise(rng, *image.shape), rng.uniform(0.5, 3) ** 2 * gain, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        _, jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 90)])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)
    return np.asarray(image, np.uint8)
