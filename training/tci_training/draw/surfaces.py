"""Walls, panels' materials, and things that are no controls."""

from random import Random

import cv2
import numpy as np

from ..boxes import Box, Picture
from ..data import Photo
from ..layers import cut
from . import marks
from .camera import field
from .canvas import Canvas, Colour, grey, ink_on, plastic, polar, rgb


def backdrops(photos: list[Photo], rng: Random) -> list[Picture]:
    """Pieces of real photos that hold no labelled control."""
    pieces = []
    for photo in rng.sample(photos, min(len(photos), 500)):
        height, width = photo.picture.shape[:2]
        for _ in range(12):
            w, h = rng.uniform(0.25, 0.6) * width, rng.uniform(0.3, 0.9) * height
            box = Box(0, 0, w, h).moved(rng.uniform(0, width - w), rng.uniform(0, height - h))
            if not any(box.shared(control.box.scaled(1.5)) for control in photo.controls):
                pieces.append(cut(photo.picture, box))
                break
    return pieces


def texture(canvas: Canvas) -> None:
    """Plaster, brushed metal, wood grain or reflections, over the whole canvas."""
    rng, (height, width) = canvas.rng, canvas.pixels.shape[:2]
    across, down = rng.choice(
        [(width // 2, height // 2), (width // 5, height // 5), (3, height), (width, 3), (width // 8, 2), (9, 2), (6, 6)]
    )
    canvas.pixels *= cv2.merge([1 + rng.uniform(0, 0.32) ** 2 * field(rng, width, height, max(across, 2), max(down, 2))] * 3)


def wall(rng: Random, side: int, photos: list[Picture]) -> Canvas:
    colour = rng.choice([plastic(rng), rgb(0.9, 0.88, 0.82) * rng.uniform(0.6, 1.08), grey(rng.uniform(0.6, 0.95)), rgb(0.55, 0.36, 0.2)])
    canvas, style = Canvas(rng, side, side, colour), rng.random()
    if style < 0.3 and photos:
        canvas.pixels = cv2.resize(rng.choice(photos), (side, side)).astype(np.float32) / np.float32(255)
        return canvas
    if style > 0.85:
        w, h, grout = rng.randint(25, 160), rng.randint(25, 160), colour * rng.uniform(0.4, 1.25)
        for thickness in range(rng.randint(1, 3)):
            canvas.pixels[thickness::h] = canvas.pixels[:, thickness::w] = grout
    texture(canvas)
    for _ in range(rng.choice([0, 0, 1, 3, 6])):
        clutter(canvas)
    return canvas


def clutter(canvas: Canvas) -> None:
    """Door frames, furniture, pictures, notices and cables."""
    rng, side = canvas.rng, canvas.box.side
    x, y, colour, style = rng.uniform(0, side), rng.uniform(0, side), plastic(rng), rng.random()
    if style < 0.25:
        canvas.line((x, y), (x + rng.gauss(0, 100), y + rng.gauss(0, 100)), rng.uniform(1, 12), colour)
        return
    thickness = rng.uniform(6, 90)
    box = Box.around(x, y, *rng.choice([(thickness, 2 * side), (2 * side, thickness), (rng.uniform(30, 200), rng.uniform(50, 200))]))
    canvas.fill(box, rng.choice([0, 0, 0, 0.1, 2]), colour, colour * rng.uniform(0.7, 1.1), soft=rng.choice([1, 1, 5]))
    if style > 0.75:
        canvas.print(marks.text(marks.caption(rng, rng.randint(3, 6)), marks.text_font(rng)), box.scaled(0.8), ink_on(rng, colour))
    elif style > 0.6:
        canvas.fill(box.inset(box.side * 0.08), 0, plastic(rng), plastic(rng))
        canvas.print(marks.sign(rng, "other"), box.scaled(0.8), plastic(rng))


def screw(canvas: Canvas, box: Box, colour: Colour) -> None:
    angle = canvas.rng.uniform(0, 3.2)
    canvas.fill(box, 1, colour * canvas.rng.uniform(0.4, 0.85))
    canvas.fill(box.scaled(0.8), 1, colour * 1.05, colour * 0.8)
    for turn in [0, 1.57][: canvas.rng.randint(1, 2)]:
        canvas.line(polar(box, 0.7, angle + turn), polar(box, -0.7, angle + turn), box.w / 7, colour * 0.35)
