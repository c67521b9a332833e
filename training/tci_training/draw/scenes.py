"""Whole scenes for the detector: appliances, remote controls, walls with switches, and bare walls."""

from dataclasses import replace
from random import Random

from ..boxes import Box, Control, Picture
from ..vocabulary import BLANK
from . import camera, keys, marks, segments, surfaces, switches
from .canvas import Canvas, Colour, grey, ink_on, lamplight, plastic, rgb, vivid

SIDE = 416


def scene(rng: Random, backdrops: list[Picture]) -> tuple[Picture, list[Control]]:
    canvas, style = surfaces.wall(rng, SIDE, backdrops), rng.random()
    if style < 0.06:
        _touchscreen(canvas)
    elif style < 0.6:
        _appliance(canvas)
    elif style < 0.95:
        _wall_fittings(canvas)
    return camera.expose(rng, canvas.pixels, 0.35), canvas.controls


def _wall_fittings(canvas: Canvas) -> None:
    rng = canvas.rng
    wall = canvas.pixels[SIDE // 2, SIDE // 2].copy()
    white = rng.choice([grey(rng.uniform(0.75, 0.97)), rgb(0.92, 0.88, 0.76), wall * rng.uniform(0.95, 1.15)])
    american, height, spacing = rng.random() < 0.42, rng.choice([rng.uniform(40, 110), rng.uniform(80, 220)]), rng.choice([0.02, 0.1, 0.5])
    x, y = rng.uniform(10, 150), rng.uniform(height / 2 + 5, SIDE - height / 2 - 5)
    for _ in range(rng.choice([1, 1, 2, 3, 4])):
        gangs, style = rng.choice([1, 1, 1, 2, 2, 3, 4]), rng.random()
        width = height * (0.21 + 0.4 * gangs if american else rng.choice([1, 1, 1, 1, 1.5, 0.65]))
        box, colour = Box(x, y - height / 2, x + width, y + height / 2), white if rng.random() < 0.75 else plastic(rng)
        if box.x2 > SIDE:
            break
        if style < 0.82:
            switches.switch_plate(canvas, box, colour, american, gangs)
        elif style < 0.89:
            switches.fire_alarm(canvas, box.square())
        else:
            # A thermostat.
            switches.plate(canvas, box, colour, 0.1)
            _display(canvas, box.part(0.15, 0.12, 0.85, 0.62))
            _keys(canvas, box.part(0.08, 0.68, 0.92, 0.94), keys.key_style(rng, colour), height / 5, "sign")
        x += width + height * spacing


def _touchscreen(canvas: Canvas) -> None:
    """A title and large keys with words, over a picture."""
    rng, ground, screen = canvas.rng, plastic(canvas.rng), canvas.box.scaled(0.92, 0.7)
    canvas.fill(screen, 0.05, ground, ground * rng.uniform(0.4, 1), alpha=rng.uniform(0.5, 1))
    canvas.outline(screen.inset(-20), 0.15, 22, plastic(rng))
    style = replace(keys.key_style(rng, ground), build=rng.choice(["raised", "rimmed"]), roundness=rng.uniform(0, 0.4))
    body = rng.choice([grey(rng.uniform(0.02, 0.2)), vivid(rng) * 0.5, plastic(rng)])
    style = replace(style, body=body, ink=ink_on(rng, body))
    title = marks.text(marks.caption(rng, 3).replace("\n", " "), style.font)
    canvas.print(title, screen.part(0.15, 0.06, 0.85, 0.15), ink_on(rng, ground))
    across, down, gloss = rng.uniform(0.75, 0.96), rng.uniform(0.55, 0.92), rng.uniform(0, 0.4)
    for cell in screen.part(0.05, 0.25, 0.95, 0.95).grid(rng.randint(2, 4), rng.randint(3, 5)):
        if rng.random() < 0.8:
            place = cell.scaled(across, down)
            keys.key(canvas, place, style, rng.choice(["words"] * 6 + ["sign"]))
            canvas.fill(place.part(0.03, 0.06, 0.97, 0.4), 0.4, grey(1), body, alpha=gloss)


def _appliance(canvas: Canvas) -> None:
    """A panel in sections along its longer side. unit is about the distance between two keys."""
    rng, ground, upright = canvas.rng, plastic(canvas.rng), canvas.rng.random() < 0.65
    unit = rng.uniform(24, 62)
    across, along = min(unit * rng.uniform(2.6, 5.5), SIDE - 20), rng.uniform(0.7, 1.05) * SIDE
    panel = Box.around(SIDE / 2 + rng.gauss(0, 15), SIDE / 2, *((across, along) if upright else (along, across * 0.75)))
    if rng.random() < 0.5:
        # The rest of the machine, with its door.
        canvas.fill(panel.scaled(5, 1.1) if upright else panel.scaled(1.2, 3), 0.05, rng.choice([ground, plastic(rng)]))
        canvas.fill(panel.moved(-panel.w * 1.5, 0).scaled(1.7, 0.7), 0.1, grey(rng.uniform(0, 0.25)))
    switches.plate(canvas, panel.inset(-unit * 0.2), ground, rng.choice([0, 0.05, 0.15, 0.5]))
    if rng.random() < 0.5:
        surfaces.texture(canvas)
    style, done = keys.key_style(rng, ground), 0.0
    while done < along - unit * 0.7:
        section = rng.choices(["keys", "display", "knobs", "lamps", "switches", "print", "pad", "stop"], [46, 13, 12, 9, 9, 6, 4, 1.5])[0]
        depth = {"keys": rng.choice([0.8, 1, 2, 3, 4]), "knobs": rng.uniform(1.6, 3.5), "pad": 2.6, "lamps": 0.7, "print": 0.7}.get(
            section, 1.4
        )
        start, done = done / along, min(along, done + depth * unit * (1 if upright else 1.6))
        box = (panel.part(0, start, 1, done / along) if upright else panel.part(start, 0, done / along, 1)).inset(unit * 0.06)
        if rng.random() < 0.45:
            style = replace(keys.key_style(rng, ground), font=style.font)
        _section(canvas, section, box, style, unit)


def _section(canvas: Canvas, section: str, box: Box, style: keys.KeyStyle, unit: float) -> None:
    rng, ground = canvas.rng, style.ground
    if section == "keys":
        _keys(
            canvas, box, style, unit, rng.choice(["short", "short", "words", "words", "sign", "mixed", "captioned", "captioned", "plates"])
        )
    elif section == "display":
        _display(canvas, Box.around(box.x, box.y, box.w * rng.uniform(0.55, 0.95), min(box.h, box.w * 0.6) * rng.uniform(0.6, 0.95)))
    elif section == "knobs":
        body, scale, size = plastic(rng), rng.random() < 0.7, rng.uniform(0.45, 0.6)
        for cell in box.grid(max(1, int(box.w / box.h)), max(1, int(box.h / box.w))):
            switches.knob(canvas, cell.square().scaled(size if scale else size * 1.45), body, ground, scale)
    elif section == "lamps":
        size, roundness, wide, light = (
            unit * rng.uniform(0.14, 0.45),
            rng.choice([1, 1, 1, 0.2]),
            rng.choice([1, 1, 1, 1.8]),
            lamplight(rng),
        )
        for cell in _cells(rng, box, unit, 1):
            keys.lamp(canvas, Box.around(cell.x, cell.y - cell.h * 0.15, size * wide, size), roundness, light, rng.random() < 0.4)
            _caption(canvas, cell.part(0.05, 0.72, 0.95, 0.98), style, ground)
    elif section == "switches":
        _switches(canvas, box, ground, unit)
    elif section == "pad":
        keys.direction_pad(canvas, box.square().scaled(0.95), style)
    elif section == "stop":
        keys.emergency_stop(canvas, box.square().scaled(0.62))
    elif rng.random() < 0.6:
        canvas.print(marks.text(marks.caption(rng), marks.text_font(rng)), box.scaled(0.7, 0.55), ink_on(rng, ground))
    else:
        # A loudspeaker's holes, or vents.
        for cell in box.scaled(0.7).grid(*rng.choice([(9, 3), (12, 1), (1, 4)])):
            canvas.fill(cell.inset(cell.side * 0.3), 1, ground * 0.25)


def _cells(rng: Random, box: Box, unit: float, wide: float) -> list[Box]:
    return box.grid(max(1, round(box.w / unit / wide * rng.uniform(0.8, 1.1))), max(1, round(box.h / unit * rng.uniform(0.9, 1.3))))


def _caption(canvas: Canvas, box: Box, style: keys.KeyStyle, ground: Colour) -> None:
    canvas.print(
        marks.legend(canvas.rng, style.font, canvas.rng.choice(["words"] * 4 + ["sign", "short"]))[1], box, ink_on(canvas.rng, ground)
    )


def _keys(canvas: Canvas, box: Box, style: keys.KeyStyle, unit: float, layout: str) -> None:
    rng = canvas.rng
    beside = layout == "plates" or (layout == "captioned" and rng.random() < 0.3)
    if layout in ("plates", "captioned") and style.build == "bare":
        style = replace(style, build="outlined", rim=style.ink)
    across, down, square, above = rng.uniform(0.62, 0.98), rng.uniform(0.55, 0.97), rng.random() < 0.4, rng.random() < 0.5
    if style.build == "bare":
        across, down, square = 0.85, 0.85, False
    plate = replace(keys.key_style(rng, style.ground), build="flat", body=grey(0.08), ink=grey(0.9), glowing="face")
    for cell in _cells(rng, box, unit, 2 if beside else rng.uniform(1.1, 2.2) if layout == "words" else 1):
        group = rng.choice(["short", "sign", "words"]) if layout == "mixed" else layout
        if layout in ("plates", "captioned"):
            halves = cell.grid(2, 1) if beside else [cell.part(0, 0.02, 1, 0.3), cell.part(0, 0.3, 1, 1)]
            if not above:
                halves = halves[::-1] if beside else [cell.part(0, 0.7, 1, 0.98), cell.part(0, 0, 1, 0.7)]
            if layout == "plates":
                keys.key(canvas, halves[0].square().scaled(0.85), plate, "short", kind="name plate")
            else:
                _caption(canvas, halves[0].scaled(0.9, 0.35 if beside else 0.85), style, style.ground)
            cell, group = halves[1], rng.choice([BLANK] * 5 + ["sign"])
        place = cell.scaled(across, down)
        if rng.random() < 0.95:
            keys.key(canvas, place.square() if square and layout != "words" else place, style, group, rng.random() < 0.06)


def _switches(canvas: Canvas, box: Box, ground: Colour, unit: float) -> None:
    rng, style, body = canvas.rng, canvas.rng.random(), plastic(canvas.rng)
    if style < 0.25:
        switches.slider(canvas, box.scaled(0.85, 0.4) if box.w > box.h else box.scaled(0.35, 0.85), body)
        return
    shape = rng.choice([(0.5, 0.85), (0.6, 0.8), (0.9, 0.55)])
    for cell in _cells(rng, box, unit * 1.4, 1):
        if style < 0.7:
            place = cell.square().scaled(*shape)
            canvas.fill(place.inset(-place.side * 0.12), 0.15, rng.choice([grey(0.08), ground * 0.8]))
            switches.rocker(canvas, place, rng.choice([body, body, rgb(0.85, 0.12, 0.1)]), 0.12, 0.8, rng.choice(["io", "io", "", "neon"]))
        else:
            switches.lever(canvas, cell.square().scaled(0.42, 0.8), body, style < 0.88)


def _display(canvas: Canvas, box: Box) -> None:
    rng, glows = canvas.rng, canvas.rng.random() < 0.55
    back = (
        grey(rng.uniform(0.01, 0.15))
        if glows
        else rng.choice([rgb(0.58, 0.64, 0.54), grey(0.6), lamplight(rng) * 0.5 + 0.4]) * rng.uniform(0.5, 1.2)
    )
    ink, rim = lamplight(rng) * rng.uniform(0.9, 1.8) if glows else back * rng.uniform(0.05, 0.4), rng.uniform(0, 0.1) * box.side
    canvas.fill(box, 0.1, grey(rng.uniform(0, 0.5)))
    canvas.fill(box.inset(rim), 0.1, back * 0.85, back)
    canvas.bevel(box, 0.1, 2, -0.6)
    place = box.inset(rim).scaled(0.88, rng.uniform(0.5, 0.85))
    if rng.random() < 0.2:
        canvas.print(marks.text(marks.caption(rng, rng.randint(1, 2)), marks.text_font(rng)), place, ink)
    else:
        line, inside = segments.line(rng, segments.reading(rng)), slice(segments.MARGIN - 2, 2 - segments.MARGIN)
        canvas.print(line.ghosts[inside, inside], place, ink, rng.uniform(0, 0.12))
        canvas.print(line.lit[inside, inside], place, ink, rng.choice([0, 1, 1, 1, 1, 1]))
    canvas.controls.append(Control(box, "display"))
