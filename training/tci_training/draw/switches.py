"""Rockers, levers, knobs and sliders, and the things that hang on walls."""

import math

import numpy as np

from ..boxes import SWITCH_PLATE, Box, Control
from ..vocabulary import BLANK
from . import marks
from .canvas import Canvas, Colour, grey, ink_on, lamplight, plastic, polar, rgb
from .keys import key, key_style
from .surfaces import screw


def rocker(canvas: Canvas, box: Box, body: Colour, roundness: float, gap: float, mark: str) -> None:
    """gap is how dark the slit round it is. The mark is "", "dash", "io" or "neon"."""
    rng, flipped = canvas.rng, canvas.rng.random() < 0.5
    sideways = box.w > box.h * 1.3 and mark != "dash"

    def along(start: float, end: float, margin: float = 0) -> Box:
        if flipped:
            start, end = 1 - end, 1 - start
        return face.part(start, margin, end, 1 - margin) if sideways else face.part(margin, start, 1 - margin, end)

    face, tilt = box.inset(max(0.5, box.side * 0.025 * gap)), rng.uniform(0, 0.28) * gap
    canvas.fill(box.inset(-0.4), roundness, body * (1 - gap))
    canvas.shadow(along(0.6, 1), roundness, box.side * 0.07 * gap)
    canvas.fill(face, roundness, body * (1 + rng.uniform(-tilt, tilt) / 2), body * (1 + rng.uniform(-tilt, tilt) / 2))
    if rng.random() < 0.6:
        canvas.fill(along(0, 0.5), roundness, grey(0), alpha=tilt, soft=rng.choice([1, 1, box.side * 0.2 + 1]))
    if rng.random() < 0.6:
        canvas.fill(along(rng.uniform(0.86, 0.96), 1), roundness, body * rng.choice([0.6, 0.8, 1.12]))
    canvas.bevel(face, roundness, box.side * 0.05, rng.uniform(0, 0.7) * gap)
    if mark == "dash":
        canvas.fill(
            Box.around(face.x, face.y1 + face.h * 0.15, face.w * 0.25, max(1, face.h * 0.03)),
            0,
            rng.choice([body * 0.5, rgb(0.7, 0.2, 0.1)]),
        )
    elif mark == "neon":
        canvas.fill(along(0.12, 0.2, 0.3), 0.5, lamplight(rng) * rng.uniform(0.4, 1.3))
    elif mark == "io":
        ink, font = ink_on(rng, body), marks.text_font(rng)
        for words, place in zip(rng.choice([("I", "O"), ("ON", "OFF")]), (along(0.14, 0.34, 0.2), along(0.66, 0.86, 0.2)), strict=True):
            canvas.print(marks.text(words, font), place, ink)
    canvas.controls.append(Control(box, "rocker"))


def lever(canvas: Canvas, box: Box, body: Colour, metal: bool) -> None:
    rng = canvas.rng
    reach = rng.choice([-1, 1]) * rng.uniform(0.15, 0.42) * box.h
    tip = (box.x + rng.gauss(0, 0.1) * box.w, box.y + reach)
    if metal:
        body, nut = rng.choice([grey(0.7), rgb(0.75, 0.6, 0.3), grey(0.15)]), box.square()
        canvas.fill(nut, rng.choice([0.6, 1]), body * 0.7)
        canvas.bevel(nut, 1, nut.side * 0.2, 1)
        canvas.fill(nut.scaled(0.5), 1, body * 0.25)
    else:
        slot = box.scaled(rng.uniform(0.7, 1), rng.uniform(0.6, 0.95))
        canvas.fill(slot, 0.1, body * rng.uniform(0.4, 0.85))
        canvas.fill(slot.inset(slot.side * 0.1), 0.1, body * rng.choice([0.15, 0.7, 0.9, 0.95]))
    width, cast = box.w * (rng.uniform(0.25, 0.4) if metal else rng.uniform(0.45, 0.7)), box.w * rng.uniform(0.1, 0.5)
    canvas.line((box.x, box.y), (tip[0] + canvas.shadow_x * cast, tip[1] + canvas.shadow_y * cast), width, grey(0), rng.uniform(0.1, 0.4))
    if metal:
        canvas.line((box.x, box.y), tip, width, body)
        canvas.line((box.x, box.y), tip, width / 3, body + 0.3)
    else:
        shades = [body * rng.uniform(0.55, 0.8), body * rng.uniform(0.85, 1)][:: 1 if reach > 0 else -1]
        canvas.fill(Box.around((box.x + tip[0]) / 2, box.y + reach / 2, width, abs(reach) + width / 2), 0.2, shades[0], shades[1])
    end = Box.around(*tip, width * 1.1, width * (1.1 if metal else rng.uniform(0.5, 0.9)))
    canvas.fill(end.inset(-0.7), 1 if metal else 0.35, body * rng.uniform(0.5, 0.9))
    canvas.fill(end, 1 if metal else 0.35, body * 1.1, body * 0.92)
    canvas.controls.append(Control(box, "lever"))


def knob(canvas: Canvas, box: Box, body: Colour, ground: Colour, scale: bool) -> None:
    """The scale's ticks and words lie outside the box."""
    rng, side, angle = canvas.rng, box.side, canvas.rng.uniform(-3.1, 3.1)
    if scale:
        ink, font, count, style = ink_on(rng, ground), marks.text_font(rng), rng.randint(4, 14), rng.random()
        for i in range(count):
            at = 5 * (i / (count - 1) - 0.5)
            if style < 0.75:
                canvas.line(polar(box, 1.12, at), polar(box, 1.14 + style / 5, at), max(1, side / 40), ink)
            if style > 0.3:
                words = str(i * (1 + count % 3 * 5)) if style < 0.85 else marks.caption(rng)
                canvas.print(marks.text(words, font), Box.around(*polar(box, 1.52, at), side * 0.45, side * 0.13), ink)
    canvas.shadow(box, 1, side * rng.uniform(0.03, 0.15))
    canvas.fill(box, 1, rng.choice([body * 0.6, body * 0.85, grey(rng.random())]))
    canvas.bevel(box, 1, side * 0.1, rng.uniform(0.3, 1.2))
    if rng.random() < 0.35:
        for i in range(24):
            canvas.line(polar(box, 0.85, i * 0.262), polar(box, 0.98, i * 0.262), side / 35, grey(0), 0.3)
    # Seen from aside, the top is not over the base.
    top = box.scaled(rng.uniform(0.68, 0.92)).moved(rng.gauss(0, 0.05) * side, rng.gauss(0, 0.05) * side)
    if rng.random() < 0.45:
        # A tall cylinder shows its side.
        lean, size, shade = rng.uniform(0, 6.3), rng.uniform(0.85, 0.98), rng.uniform(0.55, 0.9)
        for share in np.linspace(0, rng.uniform(0.15, 0.8), 7).tolist():
            top = Box.around(*polar(box, share, lean), side * size, side * size)
            canvas.fill(top, 1, body * (shade + 0.3), body * (shade - 0.15))
        box = Box(min(box.x1, top.x1), min(box.y1, top.y1), max(box.x2, top.x2), max(box.y2, top.y2))
    canvas.fill(top, 1, body * rng.uniform(0.8, 1.2), body * rng.uniform(0.8, 1.2))
    canvas.bevel(top, 1, side * rng.uniform(0.03, 0.2), rng.uniform(0.2, 0.9))
    if rng.random() < 0.4:
        grip, width = top.moved(canvas.shadow_x * side / 16, canvas.shadow_y * side / 16), side * rng.uniform(0.14, 0.28)
        canvas.line(polar(grip, 0.8, angle), polar(grip, -0.8, angle), width * 1.15, grey(0), rng.uniform(0.2, 0.6))
        canvas.line(polar(top, 0.8, angle), polar(top, -0.8, angle), width, body * 1.1 + 0.04)
    if rng.random() < 0.85:
        canvas.line(
            polar(top, rng.choice([0.1, 0.5, 0.75]), angle),
            polar(top, 0.82, angle),
            max(1.2, side * rng.uniform(0.03, 0.09)),
            ink_on(rng, body),
        )
    canvas.controls.append(Control(box, "knob"))


def slider(canvas: Canvas, box: Box, body: Colour) -> None:
    rng, at, half = canvas.rng, canvas.rng.uniform(0.15, 0.85), canvas.rng.uniform(0.06, 0.15)
    sideways, slit, ticks = box.w > box.h, rng.uniform(0.15, 0.6), rng.choice([0, 0, 3, 5, 9])
    for i in range(ticks):
        mark = 0.1 + 0.8 * i / (ticks - 1)
        canvas.fill(
            box.part(mark - 0.006, 0.1, mark + 0.006, 0.9) if sideways else box.part(0.1, mark - 0.006, 0.9, mark + 0.006), 0, grey(0.5)
        )
    canvas.fill(box.scaled(1, slit) if sideways else box.scaled(slit, 1), 0.6, grey(rng.uniform(0.02, 0.25)))
    thumb = box.part(at - half, 0, at + half, 1) if sideways else box.part(0, at - half, 1, at + half)
    canvas.shadow(thumb, 0.3, box.side * 0.1)
    canvas.fill(thumb, 0.3, body)
    canvas.bevel(thumb, 0.3, box.side * 0.15, 0.8)
    canvas.fill(thumb.scaled(0.12, 0.7) if sideways else thumb.scaled(0.7, 0.12), 0, ink_on(rng, body))
    canvas.controls.append(Control(box, "slider"))


def socket(canvas: Canvas, box: Box, body: Colour, country: int) -> None:
    """The countries are continental Europe, North America, Britain, and China or Australia."""
    roundness, hole = [1, 0.7, 0.1, 0.1][country], grey(canvas.rng.uniform(0, 0.2))
    if country < 2 or canvas.rng.random() < 0.5:
        canvas.fill(box, roundness, body * canvas.rng.uniform(0.75, 1))
        canvas.outline(box, roundness, 1, body * 0.6)
        canvas.bevel(box, roundness, box.side * 0.12, -0.9 if country == 0 else 0.3)
    pins = [
        [(0.27, 0.5, 0.13, 0.13), (0.73, 0.5, 0.13, 0.13), (0.5, 0.06, 0.08, 0.1), (0.5, 0.94, 0.08, 0.1)],
        [(0.32, 0.38, 0.07, 0.28), (0.68, 0.38, 0.07, 0.22), (0.5, 0.76, 0.17, 0.17)],
        [(0.25, 0.72, 0.2, 0.11), (0.75, 0.72, 0.2, 0.11), (0.5, 0.25, 0.11, 0.24)],
        [(0.3, 0.75, 0.07, 0.2), (0.7, 0.75, 0.07, 0.2), (0.5, 0.5, 0.07, 0.18), (0.33, 0.18, 0.1, 0.18), (0.67, 0.18, 0.1, 0.18)],
    ]
    for u, v, w, h in pins[country]:
        canvas.fill(box.part(u - w / 2, v - h / 2, u + w / 2, v + h / 2), 1 if w == h else 0.2, hole)
    canvas.controls.append(Control(box, "socket"))


def fire_alarm(canvas: Canvas, box: Box) -> None:
    rng, red, font = canvas.rng, rgb(canvas.rng.uniform(0.6, 0.9), 0.1, 0.09), marks.text_font(canvas.rng)
    canvas.shadow(box, 0.1, box.side * 0.08)
    canvas.fill(box, 0.1, red)
    canvas.bevel(box, 0.1, box.side * 0.06, 0.7)
    canvas.print(marks.text(rng.choice(["FIRE", "FIRE ALARM", "FEUER"]), font), box.part(0.15, 0.08, 0.85, 0.24), grey(0.95))
    window = box.part(0.15, rng.uniform(0.3, 0.45), 0.85, rng.uniform(0.7, 0.88))
    canvas.fill(window, 0.1, grey(0.92))
    canvas.print(
        marks.text(rng.choice(["PULL\nDOWN", "→●←", "PRESS HERE\n●", "BREAK\nGLASS"]), font),
        window.scaled(0.8),
        rng.choice([red, grey(0.1)]),
    )
    canvas.controls.append(Control(box, "fire alarm"))


def plate(canvas: Canvas, box: Box, colour: Colour, roundness: float) -> None:
    rng = canvas.rng
    canvas.shadow(box, roundness, box.side * rng.uniform(0.008, 0.06))
    canvas.fill(box.inset(-0.7), roundness, grey(0), alpha=rng.uniform(0.05, 0.4))
    canvas.fill(box, roundness, colour * rng.uniform(0.95, 1.05), colour * rng.uniform(0.9, 1.03))
    canvas.bevel(box, roundness, box.side * rng.uniform(0.015, 0.1), rng.uniform(0.1, 0.7))


def switch_plate(canvas: Canvas, box: Box, colour: Colour, american: bool, gangs: int) -> None:
    """An American plate has tall switches side by side, between screws. Others are square, with the gangs inside."""
    rng, first = canvas.rng, len(canvas.controls)
    style = rng.choices(
        ["rocker", "lever", "knob", "socket", "key", "slider"], [42, 30, 5, 16, 2, 5] if american else [64, 4, 7, 19, 5, 1]
    )[0]
    roundness = 1 if not american and style != "socket" and gangs == 1 and rng.random() < 0.1 else rng.choice([0.02, 0.06, 0.12, 0.25])
    body = colour * rng.uniform(0.95, 1.06) if rng.random() < 0.8 else plastic(rng)
    plate(canvas, box, colour, roundness)
    gap, mark, corners = rng.uniform(0.15, 0.8), rng.choice(["", "", "", "dash", "dash", "neon"]), rng.choice([0, 0.05, 0.12, 0.3])
    if american:
        inner, fills = box.inset(box.h * 0.1).scaled(1, 0.73), (rng.uniform(0.66, 0.76), 1.0)
    elif rng.random() < 0.3 or roundness == 1 or style != "rocker":
        # Small rockers, as in Britain and Australia.
        inner, fills = box.scaled(min(0.75, rng.uniform(0.16, 0.3) * gangs), rng.uniform(0.25, 0.45)), (rng.uniform(0.6, 1), 1.0)
        corners = rng.choice([corners, corners, 1])
    else:
        share = rng.choice([rng.uniform(0.5, 0.8), rng.uniform(0.8, 0.98)])
        inner, fills = box.scaled(share, share * rng.choice([1, 1, 0.8])), (1.0, 1.0)
    if style == "rocker" and rng.random() < 0.35:
        canvas.outline(
            inner.scaled(fills[0] if gangs == 1 else 1, 1).inset(-box.side * 0.03), corners, 1.2, colour * rng.uniform(0.4, 0.9)
        )
    cells = inner.grid(gangs, 1)
    if not american and style == "rocker" and rng.random() < 0.15:
        cells = inner.grid(*rng.choice([(1, 2), (2, 2), (1, 3)]))
    elif not american and style in ("socket", "knob"):
        cells = [box.scaled(0.5)]
    screws, country, metal = rng.random() < (0.8 if american else 0.25), rng.choice([0, 0, 2, 3]), not american or rng.random() < 0.1
    for cell in cells:
        if style == "rocker":
            rocker(canvas, cell.scaled(*fills), body, corners, gap, mark)
        elif style == "lever":
            lever(canvas, Box.around(cell.x, cell.y, box.h * (0.17 if metal else 0.11), box.h * 0.26), body, metal)
        elif style == "knob":
            knob(canvas, cell.square().scaled(rng.uniform(0.6, 0.95)), body, colour, False)
        elif style == "slider":
            slider(canvas, cell.scaled(0.4, 0.9), body)
        elif style == "key":
            key(canvas, cell.square(), key_style(rng, colour), BLANK)
        else:
            for place in cell.grid(1, 2) if american else [cell]:
                socket(canvas, place.square().scaled(0.9), body, 1 if american else country)
        reach = box.h * (0.26 if style == "lever" else 0.42)
        places = (
            [(cell.x, cell.y - reach), (cell.x, cell.y + reach)]
            if american
            else [polar(box, 0.72, turn * math.pi / 2) for turn in (1, -1)]
        )
        for x, y in places if screws and (american or inner.w < box.w * 0.62) else []:
            screw(canvas, Box.around(x, y, box.h * 0.055, box.h * 0.055), colour)
    if rng.random() < 0.25:
        canvas.print(
            marks.text(marks.caption(rng), marks.text_font(rng)), box.part(0.1, 0.88, rng.choice([0.35, 0.9]), 0.95), colour * 0.4
        )
    if style != "socket" and len(canvas.controls) > first:
        canvas.controls.append(Control(box, SWITCH_PLATE))
