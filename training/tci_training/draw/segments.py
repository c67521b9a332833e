"""Masks of a display's line: seven segments, dots or a font."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from ..boxes import Box, Floats
from . import marks

# Segment a is the top, b to f go clockwise, and g is the middle. Makers differ over the tails of 6, 7 and 9.
SEGMENTS = {
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg", "6": "acdefg", "7": "abc", "8": "abcdefg",
    "9": "abcdfg", "-": "g", " ": "", "A": "abcefg", "b": "cdefg", "C": "adef", "c": "deg", "d": "bcdeg", "E": "adefg", "F": "aefg",
    "H": "bcefg", "h": "cefg", "L": "def", "n": "ceg", "o": "cdeg", "P": "abefg", "r": "eg", "t": "defg", "U": "bcdef", "u": "cde",
    "y": "bcdfg", "°": "abfg",
}  # fmt: skip
ENDS = {
    "a": (0, 0, 1, 0),
    "b": (1, 0, 1, 1),
    "c": (1, 1, 1, 2),
    "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2),
    "f": (0, 0, 0, 1),
    "g": (0, 1, 1, 1),
}
# Digits of 5 x 7 dots, a row to each base-32 figure.
DOTS = {
    "0": ["ehhhhhe", "ehjlphe"], "1": ["4c4444e", "4c44444"], "2": ["eh1248v", "eh1eggv"], "3": ["v2421he", "eh161he"], "4": ["26aiv22"],
    "5": ["vgu11he"], "6": ["68guhhe", "ehguhhe"], "7": ["v124888", "v124444"], "8": ["ehhehhe"], "9": ["ehhf12c", "ehhf1he"],
    "-": ["000v000"], " ": ["0000000"], ".": ["00000cc"], ":": ["0cc0cc0"], "E": ["vgguggv"], "L": ["ggggggv"], "P": ["uhhuggg"],
    "F": ["vgguggg"], "C": ["ehggghe"], "A": ["ehhvhhh"], "H": ["hhhvhhh"], "n": ["00mphhh"], "d": ["11djhhf"],
}  # fmt: skip
WORDS = "End End End Err 0FF oFF on 0n H1 Lo L0 Hot C00L door 0PEn PAU5E Food dEF LoC donE FULL HEAt Auto 5t0P rdy run".split()
WORDS += ["---", "----", "--:--", "-", "--"]

HEIGHT = 48
MARGIN = 40


@dataclass
class Line:
    """Masks of the lit segments and of all of them, and the box of the character cells. The masks have a MARGIN all round."""

    lit: Floats
    ghosts: Floats
    box: Box
    segmented: bool = True


def reading(rng: Random) -> str:
    """What a display might show. A space is a dark cell."""
    style = rng.random()
    digits = "".join(rng.choices("01234567890118", k=rng.choices(range(1, 9), [12, 22, 26, 24, 7, 5, 2, 2])[0]))
    if style < 0.012:
        # The test of all segments, at power-on.
        return rng.choice(["88:88", "88:88", "888", "8888", "8.8.8.", "88", "188"])
    if style < 0.14:
        hours = rng.choice([str(rng.randrange(24)), f"{rng.randrange(24):02}", f"{rng.randrange(100):2}", "0", " "])
        return f"{hours}:{rng.randrange(60):02}" + (f":{rng.randrange(60):02}" if rng.random() < 0.1 else "")
    if style < 0.19:
        return rng.choice(WORDS)
    if style < 0.22:
        return rng.choice("EEFFPPHLCAbdU") + rng.choice(["", "", "-"]) + digits[:2]
    if style < 0.28:
        return "".join(rng.choices("AAbbbCCcddEFHhLnoPrtUuy", k=rng.choice([1, 2, 3, 4, 4])))
    if style < 0.65 and len(digits) > 1:
        point = max(1, len(digits) - rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4]))
        digits = digits[:point] + "." + digits[point:]
    return rng.choice(["", "", "", "", "", " ", "  "]) + ("-" if rng.random() < 0.13 else "") + digits


def line(rng: Random, shown: str) -> Line:
    style = rng.random()
    if style < 0.09 and set(shown) <= set(DOTS):
        return _dots(rng, shown)
    if style > 0.97 and shown.strip(" -:.").replace(".", "").isdigit():
        return printed(rng, shown, rng.choice(marks.fonts("DSEG7Classic*.ttf", "DSEG7Modern*.ttf", "DSEG14Classic-*.ttf")))
    if style > 0.91 and (shown in ("End", "Err") or (shown[-1].isdigit() and shown == shown.upper())):
        return printed(rng, shown, marks.text_font(rng))
    return _seven(rng, shown)


def printed(rng: Random, shown: str, font: Path) -> Line:
    ink = marks.text(shown.strip(), font)
    width = max(4, round(ink.shape[1] * HEIGHT / len(ink) * rng.uniform(0.8, 1.15)))
    mask = np.pad(np.asarray(cv2.resize(ink, (width, HEIGHT)), np.float32), MARGIN)
    return Line(mask, mask.copy(), Box(MARGIN - 4, MARGIN, MARGIN + width + 4, MARGIN + HEIGHT), segmented=False)


def _dots(rng: Random, shown: str) -> Line:
    variant, dot = rng.randrange(2), np.zeros((7, 7), np.float32)
    if rng.random() < 0.5:
        cv2.circle(dot, (3, 3), rng.choice([2, 3, 3]), 1, -1)
    else:
        dot[: rng.choice([6, 6, 7]), : rng.choice([6, 6, 7])] = 1
    rows = [[int(bit) for c in shown for bit in f"{int(DOTS[c][variant % len(DOTS[c])][row], 32):05b}0"] for row in range(7)]
    cells = np.array([[1, 1, 1, 1, 1, 0] * len(shown)] * 7)
    lit, ghosts = (np.pad(np.kron(grid, dot), MARGIN).astype(np.float32) for grid in (np.array(rows), cells))
    return Line(lit, ghosts, Box(MARGIN, MARGIN, lit.shape[1] - MARGIN - 7, MARGIN + 49))


def _seven(rng: Random, shown: str) -> Line:
    thick = HEIGHT * rng.choice([rng.uniform(0.045, 0.11), rng.uniform(0.09, 0.14), rng.uniform(0.1, 0.19)])
    width = max(HEIGHT * rng.uniform(0.26, 0.52), thick * 2.1)
    space = HEIGHT * rng.uniform(0.07, 0.3)
    slant, gap, tip = (
        rng.choice([0, rng.uniform(0.03, 0.12), rng.uniform(0.08, 0.2)]),
        rng.uniform(-0.1, 0.3) * thick,
        rng.choice([1, 1, 1, 0.5, 0]),
    )
    tails = {"6": rng.random() < 0.1 and not any(map(str.isalpha, shown)), "7": rng.random() < 0.3, "9": rng.random() < 0.2}
    shapes = SEGMENTS | {c: s for c, s in {"6": "cdefg", "7": "abcf", "9": "abcfg"}.items() if tails[c]}
    dot, round_dot, own_room = max(3.2, thick * rng.uniform(0.8, 1.35)), rng.random() < 0.5, rng.random() < 0.3
    space = max(space, dot * 0.9) if "." in shown and not own_room else space
    small_from = len(shown) - rng.randint(1, 2) if len(shown) > 2 and shown[-1].isdigit() and rng.random() < 0.12 else len(shown)
    small, uneven, short_minus = rng.uniform(0.55, 0.8), rng.choice([0, 0, 0.1, 0.35]), rng.random() < 0.5
    dim_cell = rng.randrange(len(shown)) if rng.random() < 0.15 else -1
    mitred = rng.random() < 0.35

    lit = np.zeros((HEIGHT + 2 * MARGIN, int(len(shown) * (width + thick + space + dot)) + 2 * MARGIN + 24), np.uint8)
    ghosts, x, base = lit.copy(), MARGIN + thick / 2, MARGIN + HEIGHT - thick / 2

    def draw(points: list[tuple[float, float]], level: float) -> None:
        polygon = np.array([((px + slant * (base - py)) * 16, py * 16) for px, py in points], np.int32)
        cv2.fillConvexPoly(ghosts, polygon, 255, cv2.LINE_AA, 4)
        if level:
            cv2.fillConvexPoly(lit, polygon, 255 * level, cv2.LINE_AA, 4)

    def point(cx: float, cy: float, level: float) -> None:
        r, c = dot / 2 - 0.4, (dot / 2 - 0.4) * (0.45 if round_dot else 1)
        draw([(cx + dx, cy + dy) for dx, dy in [(-c, -r), (c, -r), (r, -c), (r, c), (c, r), (-c, r), (-r, c), (-r, -c)]], level)

    for i, character in enumerate(shown):
        if character in ".:":
            extra = dot * rng.uniform(0.8, 2) if own_room or character == ":" else 0
            for y in [base] if character == "." else [base - HEIGHT * 0.24, base - HEIGHT * 0.66]:
                point(x - (thick + space - extra) / 2, y + (thick - dot) / 2 * (character == "."), 1 - uneven * rng.random())
            x += extra
            continue
        scale = small if i >= small_from else 1
        w = width * scale * (0.6 if character == "-" and short_minus and i < 3 else 1)
        half, t = (HEIGHT - thick) / 2 * scale, (thick * scale - 0.8) / 2
        for name, (u1, v1, u2, v2) in ENDS.items():
            if w < width * scale and name != "g":
                continue
            x1, y1, length = x + u1 * w, base - (2 - v1) * half, w if u2 > u1 else half
            start, end = gap + (1 - tip) * t * 0.8, length - gap - (1 - tip) * t * 0.8
            outline = [(start, 0), (start + tip * t, t), (end - tip * t, t), (end, 0), (end - tip * t, -t), (start + tip * t, -t)]
            if mitred and name != "g":
                out = -t if name in "af" else t
                before, after = (t if name not in "ce" else 0), (t if name not in "bf" else 0)
                outline = [(gap - before, out), (length - gap + after, out), (length - gap - t, -out), (gap + t, -out)]
            level = (name in shapes[character]) * (1 - uneven * rng.random()) * (rng.uniform(0.4, 0.7) if i == dim_cell else 1)
            draw([(x1 + a, y1 + b) if v2 == v1 else (x1 + b, y1 + a) for a, b in outline], level)
        x += w + thick * scale + space
        if not own_room and shown[i + 1 : i + 2] not in (".", ":") and space > dot * 0.8:
            point(x - (thick + space) / 2, base + (thick - dot) / 2, 0)
    right = x - space - thick / 2 + max(slant * HEIGHT, space * shown.endswith("."))
    masks = [mask[:, : int(right) + MARGIN].astype(np.float32) / np.float32(255) for mask in (lit, ghosts)]
    return Line(masks[0], masks[1], Box(MARGIN, MARGIN, right, MARGIN + HEIGHT))
