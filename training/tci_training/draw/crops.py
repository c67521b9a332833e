"""Single keys and single displays, for the two readers."""

import math
from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from ..boxes import Box, Control, Floats, Picture
from ..vocabulary import BLANK, OTHER
from . import camera, keys, marks, segments, surfaces, switches
from .canvas import Canvas, grey, ink_on, lamplight, plastic, rgb

UNITS = "°C °F % kg g V mV A W Hz kWh mmHg SYS DIA PUL min AM PM AUTO HOLD DC AC MAX SET TEMP mg/dL RH lb ▲ ▼ ♥ ● ●".split()
DISPLAY_HEIGHT = 52


class DisplayLine(NamedTuple):
    picture: Picture
    text: str
    # The characters' top left, top right, bottom left and bottom right, in shares of the picture, if they are known.
    corners: Floats | None = None


def key(rng: Random) -> tuple[Picture, Control]:
    """One key or lamp among its neighbours. It is neither lit nor unlit if a finger or glare covers it."""
    aspect = rng.choice([1, 1, 1, rng.uniform(0.75, 1.5), rng.uniform(1.2, 2.6)])
    height = rng.uniform(26, 40)
    ground = plastic(rng)
    canvas = Canvas(rng, round(2 * height * aspect), round(2 * height), ground)
    surfaces.texture(canvas)
    box, style, subject = canvas.box.scaled(0.5), keys.key_style(rng, ground), rng.random()
    if subject < 0.67:
        if rng.random() < 0.35:
            for dx, dy in rng.sample([(-1, 0), (1, 0), (0, -1), (0, 1)], 2):
                gap = rng.uniform(1.03, 1.4)
                keys.key(canvas, box.moved(dx * gap * box.w, dy * gap * box.h), style, "short", rng.random() < 0.2)
        elif rng.random() < 0.25:
            canvas.print(
                marks.text(marks.caption(rng), style.font), box.scaled(1.2, 0.25).moved(0, rng.choice([-0.7, 0.7]) * box.h), style.ink
            )
        keys.key(canvas, box, style, rng.choices(["short", "sign", "words", BLANK], [46, 38, 9, 7])[0], rng.random() < 0.33)
    elif subject < 0.685:
        keys.room_lamp(canvas, box, rng.random() < 0.5)
    elif subject < 0.945:
        if rng.random() < 0.3:
            surfaces.clutter(canvas)
            canvas.print(marks.text(marks.caption(rng), style.font), box.scaled(2, 0.45).moved(0, 0.7 * box.h), ink_on(rng, ground))
        lens = box.scaled(rng.choice([1, 1, rng.uniform(0.45, 1)]))
        keys.lamp(canvas, lens, rng.choice([1, 1, 2, 0.2]), lamplight(rng), rng.random() < 0.5)
        canvas.controls[-1] = replace(canvas.controls[-1], box=box)
    elif subject < 0.955:
        keys.emergency_stop(canvas, box)
    elif subject < 0.97:
        switches.knob(canvas, box.square(), plastic(rng), ground, False)
        canvas.controls[-1] = Control(box, "knob", None, False)
    else:
        surfaces.clutter(canvas)
        if rng.random() < 0.4:
            surfaces.screw(canvas, box.square(), ground)
        canvas.controls.append(Control(box, "key", OTHER, False))
    control = canvas.controls[-1]
    if (cover := rng.random()) < 0.03:
        _finger(canvas, box)
        control = replace(control, name=OTHER, lit=None)
    elif cover < 0.065:
        glare = box.scaled(rng.uniform(0.4, 2.5)).moved(rng.uniform(-0.5, 0.5) * box.w, rng.uniform(-0.5, 0.5) * box.h)
        canvas.fill(glare, 2, grey(1), alpha=rng.uniform(0.6, 1), soft=glare.side * rng.uniform(0.6, 1.2))
        control = replace(control, name=None, lit=None)
    return camera.expose(rng, canvas.pixels, 0.3), control


def _finger(canvas: Canvas, box: Box) -> None:
    rng = canvas.rng
    skin, angle = rgb(0.9, rng.uniform(0.55, 0.72), rng.uniform(0.42, 0.6)) * rng.uniform(0.4, 1.05), rng.gauss(0, 1.2)
    tip, width = (box.x + rng.gauss(0, 2), box.y + rng.gauss(0, 2)), max(box.w, box.h) * rng.uniform(0.85, 1.5)
    for share, shade in ((1, 0.75), (0.85, 0.9), (0.6, 1)):
        canvas.line(tip, (tip[0] + 99 * math.sin(angle), tip[1] + 99 * math.cos(angle)), width * share, skin * shade)


def display(rng: Random) -> DisplayLine:
    """A display's line and its text, which has no spaces or units. A dark or covered display, or printed words, give no text."""
    text, subject = segments.reading(rng), rng.random()
    degrees = rng.choice(["°", "°C", "°F"]) if text[-1].isdigit() and len(text) < 5 and rng.random() < 0.06 else ""
    if len(text) > 3 and text.isdigit() and rng.random() < 0.08:
        text = text[:-3] + " " + text[-3:]
    line, dark = segments.line(rng, text + degrees), subject < 0.05
    if dark:
        text, line.lit = "", np.zeros_like(line.lit)
        line.ghosts *= line.segmented
    elif subject < 0.07:
        text, line = "", segments.printed(rng, marks.caption(rng), marks.text_font(rng))

    def margin(most: float) -> float:
        return segments.HEIGHT * rng.uniform(-0.03, most)

    loose = rng.choice([0.06, 0.06, 0.15, 0.15, 0.25, 0.3, 0.3, 0.55, 0.7, 1.2])
    x1, y1, x2, y2 = line.box
    view = Box(x1 - margin(loose * rng.choice([1, 1, 2.5])), y1 - margin(loose), x2 + margin(loose * 1.6), y2 + margin(loose))
    if len(text) > 1 and text[-1] in "02345689" and not degrees and rng.random() < 0.025:
        # A box that cuts a digit in two gives no reading.
        text, view = "", Box(view.x1, view.y1, x2 - segments.HEIGHT * rng.uniform(0.22, 0.32), view.y2)
    tilt = rng.gauss(0, rng.choice([1, 2, 4, 9]))
    # The box of a tilted line is taller.
    rise = abs(math.sin(math.radians(tilt)))
    tilt, rise = (tilt, rise) if rise * line.box.w < 1.3 * segments.HEIGHT else (0, 0)
    view = Box.around(view.x, view.y, view.w + rise * view.h, view.h + rise * line.box.w)
    width = max(16, round(DISPLAY_HEIGHT * view.w / view.h * math.exp(rng.gauss(0, 0.13))))
    matrix = camera.homography(rng, view, width, DISPLAY_HEIGHT, tilt, min(0.05, 0.01 + loose / 6) * min(1, 2.5 * view.h / view.w))
    shear = rng.gauss(0, 0.06)
    matrix = np.array([[1, shear, -shear * DISPLAY_HEIGHT / 2], [0, 1, 0], [0, 0, 1]], np.float32) @ matrix
    corners = cv2.perspectiveTransform(np.array([[(x1, y1), (x2, y1), (x1, y2), (x2, y2)]], np.float32), matrix)[0]
    layers = cv2.warpPerspective(_surround(rng, line), matrix, (width, DISPLAY_HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    lit, ghosts, bezel = (np.asarray(layer, np.float32) for layer in cv2.split(layers))
    pixels = _led(rng, lit, ghosts, dark) if rng.random() < (0.7 if dark else 0.45) else _lcd(rng, lit, ghosts)
    pixels += cv2.merge([bezel] * 3) * (plastic(rng) - pixels)
    if rng.random() < 0.035 and len(text) > 1:
        # What is left beside a finger or a blinding reflection is no reading.
        canvas, text = Canvas(rng, width, DISPLAY_HEIGHT, grey(0)), ""
        canvas.pixels = pixels
        along, size = rng.uniform(0.1, 0.9), (corners[2, 1] - corners[0, 1]) * rng.uniform(0.5, 0.9)
        x, y = ((corners[0] + corners[2]) * (1 - along) + (corners[1] + corners[3]) * along) / 2
        if rng.random() < 0.6:
            _finger(canvas, Box.around(x, y, size, size))
        else:
            canvas.fill(Box.around(x, y + rng.gauss(0, 3), size * rng.uniform(0.8, 1.5), size * 1.2), 2, grey(1.3), soft=rng.uniform(1, 6))
    shares = np.asarray(corners / (width, DISPLAY_HEIGHT), np.float32)
    return DisplayLine(camera.expose(rng, pixels, 0.38), text.replace(" ", ""), shares if text.strip(" -:") else None)


def _surround(rng: Random, line: segments.Line) -> Floats:
    """The lit mask with units, captions and marks round the line; the ghosts; and the bezel."""
    height, width = line.lit.shape
    canvas, box, font = Canvas(rng, width, height, grey(0)), line.box, marks.fonts("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        size, word = rng.uniform(6, 17), rng.choice(UNITS)
        mask = marks.text(word, marks.text_font(rng) if word.isascii() else rng.choice(font))
        if rng.random() < 0.2:
            mask = marks.sign(rng, rng.choice([OTHER, OTHER, "up", "down"]))
        w, gap = size * mask.shape[1] / len(mask), rng.uniform(2, 9)
        y, x = rng.choice([box.y1 + size / 2, box.y2 - size / 2, rng.uniform(box.y1, box.y2)]), rng.uniform(box.x1, box.x2)
        right, left = (box.x2 + gap + w / 2, y), (box.x1 - gap - w / 2, y)
        centre = rng.choice([right, right, left, (x, box.y1 - gap - size / 2), (x, box.y2 + gap + size / 2)])
        canvas.stamp(mask, Box.around(*centre, w, size), rgb(1, 0, 0))
    if box.w < 2 * box.h and rng.random() < 0.12:
        # A lift's arrow.
        x, y = rng.choice([(box.x1 - 21, box.y), (box.x1 - 21, box.y), (box.x2 + 21, box.y), (box.x, box.y1 - 22)])
        canvas.print(marks.sign(rng, rng.choice(["up", "down"])), Box.around(x, y, 30, rng.uniform(24, 40)), rgb(1, 0, 0))
    lit = np.maximum(line.lit, canvas.pixels[..., 0])
    if rng.random() < 0.1:
        # The edge of the next line.
        lit = np.maximum(
            lit, _shifted(line.lit[:, ::-1], rng.uniform(-20, 20), rng.choice([-1, 1]) * segments.HEIGHT * rng.uniform(1.15, 1.5))
        )
    bezel = np.full_like(lit, rng.random() < 0.6)
    left_room, top, right_room, bottom = (rng.randint(2, rng.choice([12, 38])) for _ in range(4))
    bezel[int(box.y1) - top : int(box.y2) + bottom, max(0, int(box.x1) - left_room) : int(box.x2) + right_room] = 0
    if rng.random() < 0.4:
        bezel = np.maximum(bezel, _shifted(bezel, rng.uniform(-5, 5), rng.uniform(0, 8)) * rng.uniform(0.2, 0.6))
    return np.asarray(cv2.merge([lit, line.ghosts, bezel]), np.float32)


def _shifted(mask: Floats, dx: float, dy: float) -> Floats:
    matrix = np.array([[1, 0, dx], [0, 1, dy]], np.float32)
    return np.asarray(cv2.warpAffine(np.ascontiguousarray(mask), matrix, mask.shape[::-1], borderMode=cv2.BORDER_REPLICATE), np.float32)


def _led(rng: Random, lit: Floats, ghosts: Floats, dark: bool) -> Floats:
    """An overexposed LED swells, turns white and lights its dark neighbours."""
    light, gain = lamplight(rng), rng.choice([rng.uniform(0.4, 1.1), rng.uniform(0.9, 1.6), rng.uniform(1.5, 5)])
    back = rng.choice([grey(1), light, plastic(rng)]) * rng.uniform(0, 0.55) ** 2
    ghost = rng.choice([grey(1), light * 0.7 + 0.2]) * rng.choice([0, rng.uniform(0, 0.1), rng.uniform(0.03, 0.27)]) * min(gain, 1.3)
    if light.min() < 0.2 and gain > 0.8 and rng.random() < 0.12:
        # With no filter over them, dark segments are as bright as lit ones, but grey.
        ghost = grey(rng.uniform(0.2, 0.6))
    if dark and rng.random() < 0.65:
        ghost = rgb(1, rng.uniform(0.9, 1), rng.uniform(0.8, 1)) * rng.uniform(0.05, 0.6)
    core = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.4, 1.3))
    bloom = cv2.blur(cv2.blur(lit, (rng.randint(2, 7) * 2 + 1,) * 2), (5, 5)) * rng.uniform(0, 0.7) * min(1, 2 / gain)
    # Red leaks into green first, so it turns orange and yellow on the way to white.
    leak = rgb(0.03, rng.uniform(0.02, 0.12), 0.03) * min(gain, 2.5)
    colours = np.stack([(light + leak) * gain, light * gain, ghost], 1)
    return np.asarray(cv2.transform(cv2.merge([core, bloom, ghosts * (1 - lit)]), colours) + back, np.float32)


def _lcd(rng: Random, lit: Floats, ghosts: Floats) -> Floats:
    """Dark segments float above their own shadows, and fade at a slant."""
    back = rng.choice([rgb(0.85, 0.95, 0.8), rgb(0.9, 0.95, 0.9), grey(1), lamplight(rng) * 0.6 + 0.4]) * rng.uniform(0.2, 1.05)
    contrast, (height, width) = rng.choice([rng.uniform(0.27, 0.65), rng.uniform(0.5, 0.95)]), lit.shape
    ink = np.maximum(lit, ghosts * rng.choice([0, 0, rng.uniform(0, 0.12), rng.uniform(0, 0.28)]))
    if rng.random() < 0.35:
        ink = np.maximum(
            ink, _shifted(np.asarray(cv2.blur(lit, (3, 3)), np.float32), rng.uniform(-3, 3), rng.uniform(-1, 3)) * rng.uniform(0.1, 0.45)
        )
    ink *= (1 + rng.uniform(0, 0.25) * camera.field(rng, width, height, 4, 2)).clip(0.35, 1)
    if rng.random() < 0.15:
        # Scratches, hairs and dust.
        for _ in range(rng.randint(1, 3)):
            x, y, reach = rng.randrange(width), rng.randrange(height), rng.choice([0, 10, 50])
            cv2.line(ink, (x, y), (x + rng.randint(-reach, reach), y + rng.randint(-reach, reach)), rng.uniform(-0.3, 0.6), 1)
    colour = back * (1 - contrast) + rgb(0, 0, rng.choice([0, 0, 0.1]))
    if rng.random() < 0.12:
        back = rng.choice([rgb(0.1, 0.2, 0.9), plastic(rng) * 0.4])
        colour = ink_on(rng, back * 0.5)
    return np.asarray(cv2.merge([ink] * 3) * (colour - back) + back, np.float32)
