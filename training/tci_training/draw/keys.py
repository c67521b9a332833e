"""Keys and lamps."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from ..boxes import Box, Control, Floats
from ..vocabulary import BLANK, OTHER, WORDS
from . import marks
from .canvas import Canvas, Colour, grey, ink_on, lamplight, plastic, polar, rgb, vivid


@dataclass
class KeyStyle:
    """What the keys of one panel have in common."""

    # "raised", "rimmed", "flat" (a printed patch), "outlined" (a printed line) or "bare" (only the legend).
    build: str
    roundness: float
    ground: Colour
    body: Colour
    ink: Colour
    rim: Colour
    rim_width: float
    depth: float
    font: Path
    legend_size: float
    light: Colour
    # What glows when the key is lit: "ring", "face", "legend", "ring and legend" or "dot".
    glowing: str


def key_style(rng: Random, ground: Colour) -> KeyStyle:
    build = rng.choices(["raised", "rimmed", "flat", "outlined", "bare"], [34, 24, 16, 18, 8])[0]
    body = ground * rng.uniform(0.8, 1.2) if rng.random() < 0.35 else plastic(rng)
    if build in ("outlined", "bare"):
        body = ground
    elif build == "flat" and abs(body - ground).max() < 0.1:
        body = ground + (0.15 if ground.mean() < 0.5 else -0.15)
    ink = ink_on(rng, body)
    rim = ink if build == "outlined" else rng.choice([body * 0.4, grey(rng.random()), grey(0.9), grey(0.08), ink])
    roundness = rng.choice([0, 0.1, 0.2, 0.3, 0.5, 1, 1, 1, 2])
    glowing = rng.choice(["ring", "ring", "face", "face", "legend", "legend", "ring and legend", "ring and legend", "dot"])
    return KeyStyle(
        build, roundness, ground, body, ink, rim, rng.uniform(0.02, 0.12), rng.uniform(0.2, 1.1), marks.text_font(rng),
        rng.uniform(0.32, 0.68), lamplight(rng), glowing,
    )  # fmt: skip


def key(canvas: Canvas, box: Box, style: KeyStyle, group: str, lit: bool = False, kind: str = "key") -> None:
    """Draws a key with a legend from the group, or a BLANK one."""
    rng, body, ink, roundness, side = canvas.rng, style.body, style.ink, style.roundness, box.side
    if style.build not in ("outlined", "bare") and rng.random() < 0.1:
        body = vivid(rng)
        ink = ink_on(rng, body)
    if style.build == "bare" and group == BLANK:
        group = "short"
    glowing = "" if not lit else "ring" if group == BLANK and style.glowing == "legend" else style.glowing
    light, rim = style.light * rng.uniform(1, 2.6), max(0.8, style.rim_width * side)
    face = box.inset(rim * 1.5) if style.build == "rimmed" else box

    if style.build in ("raised", "rimmed"):
        canvas.shadow(box, roundness, side * 0.05 * style.depth)
        canvas.fill(box, roundness, style.rim if style.build == "rimmed" else style.ground * (1 - 0.7 * style.depth))
    if style.build == "rimmed":
        canvas.bevel(box, roundness, rim, style.depth)
        canvas.fill(face, roundness, body * 0.4)
    if glowing == "face":
        body, ink = body * 0.25 + light * 0.75, grey(rng.uniform(0, 0.3))
        canvas.fill(face, roundness, body)
        canvas.glow(face, roundness, side * rng.uniform(0.04, 0.2), style.light * rng.uniform(0.05, 0.5))
        if light.mean() > 0.55 or rng.random() < 0.5:
            canvas.fill(face.scaled(0.6), 1, body + 0.3, soft=side * 0.4)
        else:
            ink = grey(1.1)
    elif style.build in ("raised", "rimmed"):
        slope = (style.rim_width - 0.06) * 3
        canvas.fill(face.inset(max(0.6, side * 0.02)), roundness, body * (1 + slope), body * (1 - slope))
        canvas.bevel(face.inset(side * 0.02), roundness, side * style.legend_size**3, style.depth * (1 if slope > -0.07 else -1))
    elif style.build == "flat":
        canvas.fill(box, roundness, body)
    if style.build == "outlined" or (style.build == "flat" and style.depth > 0.8):
        canvas.outline(box, roundness, max(0.7, rim / 2), style.rim)

    name = BLANK
    if group != BLANK:
        name, mask = marks.legend(rng, style.font, group)
        _legend(canvas, face, style, name, mask, light + rng.choice([0, 0.1, 0.5]) if "legend" in glowing else ink, "legend" in glowing)
    if "ring" in glowing:
        canvas.outline(face.inset(-rim / 2), roundness, max(1.2, rim), light + 0.05)
        canvas.glow(face, roundness, side * rng.uniform(0.03, 0.14), style.light * rng.uniform(0.1, 0.6))
    elif style.glowing == "dot" and (lit or style.depth > 0.5):
        dot = Box.around(face.x, face.y1 + face.h * 0.12, side * (0.12 if style.depth > 0.7 else 0.35), side * 0.11)
        canvas.fill(dot, 1, light + 0.2 if lit else style.light * 0.15 + 0.1)
        if lit:
            canvas.glow(dot, 1, side * 0.08, style.light * 0.6)
    if style.build == "bare":
        box = box.scaled(0.9)
    canvas.controls.append(Control(box, kind, name, lit))


def _legend(canvas: Canvas, face: Box, style: KeyStyle, name: str, mask: Floats, ink: Colour, glows: bool) -> None:
    rng, size = canvas.rng, style.legend_size
    place = face.scaled(
        0.85 if style.roundness < 1 else 0.72, size * (0.6 if name == WORDS and len(mask) < 55 else 1.1 if name == WORDS else 1)
    )
    if name == "minus":
        place = Box.around(face.x, face.y, face.side * size, face.h)
    if name[0].isdigit() and size < 0.5 and rng.random() < 0.3:
        # Braille, or a telephone's letters, under the number.
        place, below = place.moved(0, -face.h * 0.12), face.part(0.25, 0.69, 0.75, 0.85)
        braille = marks.text("".join(chr(0x2801 + rng.randrange(63)) for _ in range(2)), marks.fonts("DejaVuSans.ttf")[0])
        letters = marks.text(rng.choice(["ABC", "def", "GHI", "jkl", "PQRS", "tuv"]), style.font)
        canvas.print(rng.choice([braille, letters]), below, style.ink, 0.7)
    elif name != WORDS and face.w > 1.3 * face.h and rng.random() < 0.45:
        # The name is at one end, and the button or braille at the other.
        end, other = rng.sample(face.grid(2, 1), 2)
        place = end.scaled(0.85, size).moved(0, rng.uniform(-0.15, 0.05) * face.h)
        if rng.random() < 0.7:
            button, roundness = other.square().scaled(0.85), rng.choice([0.2, 1, 1])
            canvas.fill(button, roundness, grey(rng.uniform(0.4, 0.95)))
            canvas.bevel(button, roundness, button.side * 0.2, rng.uniform(-1, 1))
    elif rng.random() < 0.3:
        place = place.moved(rng.gauss(0, 0.05) * face.w, rng.gauss(0, 0.06) * face.h)
    if style.build == "rimmed" and not glows and rng.random() < 0.3:
        # Embossed: a highlight and a shadow, and little colour.
        shift = max(0.7, face.side * 0.025)
        canvas.print(mask, place.moved(shift, shift), grey(0), 0.7)
        ink = style.body * 1.15 + 0.15
    placed = canvas.print(mask, place, ink)
    if glows:
        canvas.fill(placed, 1, ink, alpha=rng.uniform(0.08, 0.3), soft=face.side * 0.45)


def lamp(canvas: Canvas, box: Box, roundness: float, light: Colour, lit: bool) -> None:
    """In daylight an unlit lens can be as vivid as a lit one. Only the lit one burns out at its heart, or tints its bezel."""
    rng, side, lens = canvas.rng, box.side, box
    if rng.random() < 0.6:
        canvas.fill(box, roundness, grey(rng.choice([0.05, 0.15, 0.5, 0.9, 0.95])))
        lens = box.inset(side * rng.uniform(0.04, 0.2))
    if lit:
        canvas.fill(lens, roundness, light * rng.uniform(0.9, 2.2))
        reach = rng.uniform(0.08, 0.7)
        canvas.glow(lens, roundness, side * reach, light * rng.uniform(0.1, 0.9))
        if reach < 0.2 or rng.random() < 0.75:
            heart = lens.scaled(rng.uniform(0.4, 1)).moved(rng.gauss(0, 0.07) * side, rng.gauss(0, 0.07) * side)
            canvas.fill(heart, 1, light + rng.uniform(0.35, 1.3), soft=1 + side * rng.uniform(0.08, 0.45))
    else:
        vividness = rng.uniform(0.1, 0.6 if light.min() > 0.5 else 0.95)
        tint = rng.choice(
            [light * vividness + rng.uniform(0, 0.1)] * 3 + [light * 0.15 + rng.uniform(0, 0.3), grey(rng.uniform(0.05, 0.7))]
        )
        shading = rng.choice([0, 0.1, 0.2])
        canvas.fill(lens, roundness, tint * np.float32(1 + shading / 2), tint * np.float32(1 - shading))
        canvas.bevel(lens, roundness, side * 0.3, shading * rng.uniform(0.5, 4))
        for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
            glint = Box.around(*polar(lens, rng.uniform(0.35, 0.7), rng.gauss(0, 1.3)), *(side * rng.uniform(0.06, 0.26) for _ in "wh"))
            canvas.fill(glint, 1, grey(1), alpha=rng.uniform(0.3, 1), soft=1 + side * rng.uniform(0, 0.18))
    canvas.controls.append(Control(box, "lamp", BLANK, lit))


def room_lamp(canvas: Canvas, box: Box, lit: bool) -> None:
    """A lampshade or a globe. The room is dimmer while it is off."""
    rng, warm = canvas.rng, rgb(1, canvas.rng.uniform(0.85, 1), canvas.rng.uniform(0.55, 0.95))
    taper = rng.uniform(0, 0.3)
    across, down = np.meshgrid(np.linspace(-0.5, 0.5, 48, dtype=np.float32), np.linspace(1, 0, 48, dtype=np.float32))
    shape = np.abs(across) < 0.5 - taper * down if rng.random() < 0.6 else np.hypot(across, down - 0.5) < 0.5
    canvas.pixels[:] = canvas.pixels * 0.4 + rng.uniform(0.1, 0.5)
    canvas.line((box.x, box.y), (box.x, rng.choice([0, canvas.box.h])), box.w * 0.06, grey(0.2))
    if lit:
        canvas.glow(box, 2, box.side * rng.uniform(0.2, 0.6), warm * rng.uniform(0.05, 0.4))
    colour = warm * rng.uniform(1, 1.6) if lit else (warm + 1) / 2 * rng.uniform(0.35, 0.85)
    canvas.stamp(shape.astype(np.float32), box, colour.astype(np.float32))
    canvas.pixels *= 1 if lit else rng.uniform(0.45, 1)
    canvas.controls.append(Control(box, "lamp", None, lit))


def emergency_stop(canvas: Canvas, box: Box) -> None:
    """A red mushroom, mostly on a yellow collar."""
    rng, red, cap = canvas.rng, rgb(canvas.rng.uniform(0.6, 0.9), 0.08, 0.08), box.scaled(canvas.rng.uniform(0.75, 1))
    canvas.fill(box.scaled(rng.uniform(1.05, 1.6)), rng.choice([0.1, 1, 1]), rgb(0.95, rng.uniform(0.7, 0.88), 0.1))
    canvas.shadow(cap, 1, box.side * 0.1)
    canvas.fill(cap, 1, red)
    canvas.bevel(cap, 1, cap.side * rng.uniform(0.1, 0.5), rng.uniform(0.4, 1))
    if rng.random() < 0.6:
        mask = rng.choice([marks.text("STOP", marks.text_font(rng)), marks.text("🗘", marks.fonts(marks.SYMBOL_FONT)[0])])
        canvas.print(mask, cap.scaled(0.7), rng.choice([grey(0.95), red * 0.7]))
    canvas.controls.append(Control(cap, "key", "emergency stop", False))


def direction_pad(canvas: Canvas, box: Box, style: KeyStyle) -> None:
    """A remote control's ring of four arrows round one key."""
    rng = canvas.rng
    canvas.shadow(box, 1, box.side * 0.02)
    canvas.fill(box, max(style.roundness, 0.5), style.body)
    canvas.outline(box, max(style.roundness, 0.5), 1.2, style.rim)
    canvas.bevel(box, max(style.roundness, 0.5), box.side * 0.08, style.depth)
    shape = rng.random()
    for turn, name in enumerate(["up", "right", "down", "left"]):
        place = Box.around(*polar(box, 0.72, turn * 1.5708), box.side * 0.27, box.side * 0.27)
        canvas.print(marks.sign(Random(shape), name), place.scaled(style.legend_size), style.ink)
        canvas.controls.append(Control(place, "key", name, False))
    centre, name = box.scaled(0.4), rng.choice(["OK", "OK", BLANK, OTHER])
    canvas.outline(centre, 1, 1.5, ink_on(rng, style.body))
    if name != BLANK:
        canvas.print(marks.text("OK", style.font) if name == "OK" else marks.sign(rng, name), centre.scaled(0.6, 0.4), style.ink)
    canvas.controls.append(Control(centre, "key", name, False))
