"""A picture in floats, and the strokes that all drawings are made of."""

import colorsys
import math
from random import Random

import cv2
import numpy as np

from ..boxes import Box, Control, Floats

Colour = Floats


def rgb(r: float, g: float, b: float) -> Colour:
    return np.array([r, g, b], np.float32)


def grey(level: float) -> Colour:
    return rgb(level, level, level)


def vivid(rng: Random) -> Colour:
    hue = rng.choice([0, 0, 0.08, 0.14, 0.35, 0.6, rng.random()]) + rng.gauss(0, 0.015)
    return rgb(*colorsys.hsv_to_rgb(hue % 1, rng.uniform(0.5, 0.95), rng.uniform(0.45, 0.95)))


def plastic(rng: Random) -> Colour:
    """Mostly white, black or grey, with a slight tint."""
    if rng.random() < 0.13:
        return vivid(rng)
    level = rng.choice([rng.uniform(0.03, 0.22), rng.uniform(0.2, 0.7), rng.uniform(0.7, 0.97)])
    return rgb(*colorsys.hsv_to_rgb(rng.choice([0.11, 0.6, rng.random()]), rng.uniform(0, 0.4) ** 2, level))


def lamplight(rng: Random) -> Colour:
    """The colour of an LED."""
    red, amber, green, blue = (1, 0.08, 0.05), (1, 0.55, 0.08), (0.15, 1, 0.2), (0.12, 0.35, 1)
    return rgb(
        *rng.choice(
            [red, red, red, amber, amber, green, green, blue, blue, (0.3, 1, 0.85), (0.7, 1, 0.1), (0.9, 0.95, 1), (1, 0.85, 0.55)]
        )
    )


def ink_on(rng: Random, ground: Colour) -> Colour:
    """A colour that can be read on the ground."""
    level = float(ground.mean())
    if rng.random() < 0.15:
        colour = vivid(rng)
        if abs(colour.mean() - level) > 0.2:
            return colour
    if level + rng.uniform(-0.08, 0.08) > 0.48:
        return grey(rng.uniform(0, level * 0.55))
    return grey(rng.uniform(min(level + 0.3, 1), 1))


class Canvas:
    def __init__(self, rng: Random, width: int, height: int, colour: Colour) -> None:
        self.rng = rng
        self.pixels = np.tile(colour, (height, width, 1))
        self.box = Box(0, 0, width, height)
        self.controls: list[Control] = []
        # Shadows fall this way, which is mostly down.
        angle = rng.gauss(math.pi / 2, 0.9)
        self.shadow_x, self.shadow_y = math.cos(angle), math.sin(angle)

    def _region(self, box: Box) -> tuple[Floats, int, int]:
        x, y = max(0, math.floor(box.x1)), max(0, math.floor(box.y1))
        return self.pixels[y : max(y, math.ceil(box.y2)), x : max(x, math.ceil(box.x2))], x, y

    def _distance(self, box: Box, roundness: float, margin: float) -> tuple[Floats, Floats]:
        """The pixels round a box, and their signed distances from its edge. A roundness of 1 gives a disc or a pill, and 2 an ellipse."""
        region, x, y = self._region(box.inset(-margin))
        across = np.abs(np.arange(region.shape[1], dtype=np.float32) + (x + 0.5 - box.x))[None]
        down = np.abs(np.arange(region.shape[0], dtype=np.float32) + (y + 0.5 - box.y))[:, None]
        if roundness > 1 and box.side > 0:
            return region, (np.sqrt((across * (2 / box.w)) ** 2 + (down * (2 / box.h)) ** 2) - 1) * (box.side / 2)
        radius = roundness * box.side / 2
        across, down = across - (box.w / 2 - radius), down - (box.h / 2 - radius)
        return region, np.sqrt(np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2) + np.minimum(np.maximum(across, down), 0) - radius

    @staticmethod
    def _blend(region: Floats, alpha: Floats, colour: Floats) -> None:
        if region.size:
            paint = np.repeat(colour[:, None], region.shape[1], 1) if colour.ndim == 2 else np.tile(colour, (region.shape[1], 1))
            region += cv2.merge([alpha] * 3) * (paint - region)

    def fill(self, box: Box, roundness: float, colour: Colour, below: Colour | None = None, alpha: float = 1, soft: float = 1) -> None:
        """The colour turns into the colour below, if there is one. soft is the edge's width in pixels."""
        region, distance = self._distance(box, roundness, soft)
        if below is not None:
            colour = colour + (np.arange(len(region), dtype=np.float32) / max(len(region), 1))[:, None] * (below - colour)
        self._blend(region, (0.5 - distance / soft).clip(0, 1) * alpha, colour)

    def outline(self, box: Box, roundness: float, width: float, colour: Colour, alpha: float = 1) -> None:
        region, distance = self._distance(box, roundness, 1)
        self._blend(region, (width / 2 + 0.5 - np.abs(distance + width / 2)).clip(0, 1) * alpha, colour)

    def shadow(self, box: Box, roundness: float, length: float) -> None:
        moved = box.moved(self.shadow_x * length, self.shadow_y * length)
        self.fill(moved, roundness, grey(0), alpha=self.rng.uniform(0.1, 0.6), soft=1 + length * self.rng.uniform(0.7, 2.5))

    def bevel(self, box: Box, roundness: float, width: float, depth: float) -> None:
        """Shades the edge as a slope. A negative depth sinks the shape."""
        region, distance = self._distance(box, roundness, 1)
        if region.size:
            width = max(width, 1)
            height = 1 - (1 + distance / width).clip(0, 1) ** 2
            kernel = np.array([[0, -self.shadow_y, 0], [-self.shadow_x, 0, self.shadow_x], [0, self.shadow_y, 0]], np.float32)
            region += cv2.merge([cv2.filter2D(height, -1, kernel * (width * depth / 4))] * 3) * (0.25 + 0.6 * region)

    def glow(self, box: Box, roundness: float, reach: float, colour: Colour) -> None:
        """Adds light that fades with the distance from the box's edge. It shows less on what is bright already."""
        region, distance = self._distance(box, roundness, 3 * reach)
        region += (np.exp(-np.abs(distance) / reach) - 0.05).clip(0, 1)[..., None] * colour * (1 - 0.65 * np.minimum(region, 1))

    def stamp(self, mask: Floats, box: Box, colour: Colour, alpha: float = 1) -> None:
        """Paints through the mask, stretched to the box."""
        x1, y1 = round(box.x1), round(box.y1)
        width, height = max(1, round(box.w)), max(1, round(box.h))
        region, x, y = self._region(Box(x1, y1, x1 + width, y1 + height))
        sized = np.asarray(cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA), np.float32)
        self._blend(region, sized[y - y1 :, x - x1 :][: region.shape[0], : region.shape[1]] * alpha, colour)

    def print(self, mask: Floats, box: Box, colour: Colour, alpha: float = 1, squeeze: float = 1.25) -> Box:
        """Stamps the mask as large as fits in the box, narrowed by at most squeeze. Returns where it went."""
        aspect = mask.shape[1] / mask.shape[0]
        height = min(box.h, box.w / aspect * squeeze)
        placed = Box.around(box.x, box.y, min(box.w, height * aspect), height)
        self.stamp(mask, placed, colour, alpha)
        return placed

    def line(self, start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour, alpha: float = 1) -> None:
        (x1, y1), (x2, y2) = start, end
        region, x, y = self._region(Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)).inset(-width - 1))
        across = np.arange(region.shape[1], dtype=np.float32)[None] + (x + 0.5 - x1)
        down = np.arange(region.shape[0], dtype=np.float32)[:, None] + (y + 0.5 - y1)
        dx, dy = x2 - x1, y2 - y1
        along = ((across * dx + down * dy) / (dx * dx + dy * dy + 1e-6)).clip(0, 1)
        distance = np.sqrt((across - along * dx) ** 2 + (down - along * dy) ** 2)
        self._blend(region, (width / 2 + 0.5 - distance).clip(0, 1) * alpha, colour)


def polar(box: Box, share: float, angle: float) -> tuple[float, float]:
    """A point at a share of the way from the box's centre to its edge."""
    return box.x + share * box.w / 2 * math.sin(angle), box.y - share * box.h / 2 * math.cos(angle)
