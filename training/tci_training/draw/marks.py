"""Masks of text and signs, and what is written on keys."""

import re
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..boxes import Floats
from ..data import DataError
from ..vocabulary import OTHER, SIGNS, key_name

FONTS = Path("/usr/share/fonts")
TEXT_FONTS = [
    "LiberationSans-*.ttf", "LiberationSerif-Bold.ttf", "DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "NimbusSans*-Regular.otf",
    "NimbusSans*-Bold.otf", "URWGothic-Book.otf", "URWGothic-Demi.otf", "Roboto*-Regular.ttf", "Roboto*-Medium.ttf", "Roboto*-Bold.ttf",
    "Roboto*-Light.ttf", "OpenSans-Regular.ttf", "OpenSans-Semibold.ttf", "Jura-Bold.otf",
]  # fmt: skip
ICON_FONT, SYMBOL_FONT = "materialdesignicons-webfont.ttf", "Symbola*.ttf"
ICON_NAMES = Path("/usr/share/fonts-materialdesignicons-webfont/css/materialdesignicons.css")

WORDS = (
    "Start Stop Cancel Clear Pause Reset Power Level Clock Timer Time Cook Defrost Popcorn Potato Pizza Reheat Beverage Dinner Plate "
    "Frozen Auto Weight Express Kitchen Menu Mode Enter Select Input Source Guide Info Exit Back Mute Sleep Light Speed Temp Cool Heat "
    "Swing Wash Rinse Spin Delay Cotton Quick Grill Warm Keep Melt Soften Sensor Open Close Lock Alarm Help Hold Program Volume Home "
    "On/Off +30sec 1min 10min 10sec Add 800W 40° Vol+ Ch- A/V"
).split()
SHORT_WORDS = "OK OK OK ON ON OFF OFF SET TV AV CH VOL ECO REC DVD AUX FAN MIN ESC CLR UP HI LO AC CE GO RUN ENT DEL".split()

# Each sign's likenesses: names in the icon font, or characters of the symbol font. Arrows are given pointing up.
ARROWS = "arrow-up arrow-up-bold chevron-up chevron-up ▲ ▲ △ ⬆ ⇧ ⇧ ↑".split()
LIKENESSES = {
    "alarm bell": "bell bell-outline bell-ring bell-ring-outline 🔔 🕭", "power": "power power ⏻", "phone": "phone phone 📞 ☎ ✆ 🕻",
    "stop": "stop ■ □", "pause": "pause", "play pause": "play-pause ⏯", "plus": "plus ➕", "minus": "minus", "fan": "fan fan ✣",
    "light": "lightbulb lightbulb-outline 💡", "lock": "lock lock-outline 🔒", "mute": "volume-off 🔇", "home": "home home-variant ⌂",
    "back": "undo undo-variant keyboard-return reply ↩ ⮌", "menu": "menu ☰", "rewind": "rewind ⏪ chevron-double-left",
    "forward": "fast-forward ⏩ chevron-double-right",
}  # fmt: skip
# Icons that look like a sign or a character, and so cannot stand for OTHER.
NOT_OTHER = re.compile(
    "arrow|chevron|bell|power|phone|stop|pause|play|plus|minus|fan|bulb|lock|volume|home|undo|reply|menu|wind|forward"
    "|numeric|alpha|format|keyboard|triangle|checkbox|navigation|pound|star|blank|crop|window|drag|reorder"
)


@cache
def fonts(*patterns: str) -> list[Path]:
    found = [sorted(FONTS.rglob(pattern)) for pattern in patterns]
    for pattern, paths in zip(patterns, found, strict=True):
        if not paths:
            raise DataError(f"there is no font {pattern} in {FONTS}; run scripts/setup training")
    return [path for paths in found for path in paths]


@cache
def _font(path: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, 44, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(8000)
def text(words: str, font: Path) -> Floats:
    """The mask is cut to the ink."""
    lines = words.split("\n")
    image = Image.new("L", (int(max(_font(font).getlength(line) for line in lines)) + 40, 60 * len(lines) + 20))
    ImageDraw.Draw(image).multiline_text((16, 4), words, 255, _font(font), spacing=2, align="center")
    return np.asarray(image.crop(image.getbbox()), np.float32) / np.float32(255)


def text_font(rng: Random) -> Path:
    return rng.choice(fonts(*TEXT_FONTS))


@cache
def _icons() -> dict[str, str]:
    fonts(ICON_FONT)
    return {name: chr(int(code, 16)) for name, code in re.findall(r'mdi-([\w-]+):before \{\s+content: "\\(F\w+)"', ICON_NAMES.read_text())}


@cache
def _other_icons() -> list[str]:
    return [name for name in _icons() if not NOT_OTHER.search(name)]


def _likeness(name: str) -> Floats:
    return text(_icons()[name], fonts(ICON_FONT)[0]) if name.isascii() else text(name, fonts(SYMBOL_FONT)[0])


def _drawn_sign(rng: Random, name: str) -> Floats:
    """The signs that no font has in enough variety."""
    mask, width = np.zeros((64, 64), np.uint8), rng.randint(2, 6)
    if name == "power":
        if rng.random() < 0.75:
            gap = rng.randint(22, 45)
            cv2.ellipse(mask, (32, 35), (24, 24), -90, gap, 360 - gap, 255, width + 1, cv2.LINE_AA)
            cv2.line(mask, (32, rng.randint(3, 9)), (32, rng.randint(28, 38)), 255, width + 1)
        else:
            cv2.circle(mask, (32, 32), 27, 255, width, cv2.LINE_AA)
            cv2.line(mask, (32, 17), (32, 47), 255, width)
    elif name == "start":
        cv2.polylines(mask, [np.array([(32, 3), (61, 32), (32, 61), (3, 32)])], True, 255, width, cv2.LINE_AA)
        cv2.line(mask, (32, rng.choice([4, 18])), (32, rng.choice([46, 60])), 255, width)
    else:
        tip, base = (3, rng.randint(20, 26)) if name == "door open" else (rng.randint(24, 28), rng.randint(3, 8))
        half = rng.randint(11, 22)
        triangle, style = np.array([(base, 32 - half), (tip, 32), (base, 32 + half)]), rng.random()
        if style < 0.6:
            cv2.fillPoly(mask, [triangle], 255, cv2.LINE_AA)
        else:
            cv2.polylines(mask, [triangle], style < 0.82, 255, min(width, 4), cv2.LINE_AA)
        if rng.random() < 0.7:
            cv2.line(mask, (rng.choice([29, 31, 31]), 28 - half), (31, 36 + half), 255, 2)
        mask = np.maximum(mask, mask[:, ::-1])
    x, y, w, h = cv2.boundingRect(mask)
    return mask[y : y + h, x : x + w].astype(np.float32) / np.float32(255)


def _block_arrow(rng: Random) -> Floats:
    """It points up. Its stem may be long or stubby, and it is often hollow."""
    mask, head, neck, stem = np.zeros((72, 72), np.uint8), rng.randint(22, 30), rng.randint(28, 40), rng.randint(8, 17)
    foot = min(66, neck + rng.randint(12, 30))
    half = [(head, neck), (stem, neck), (stem, foot)]
    corners = np.array([(36, 5), *((36 + x, y) for x, y in half), *((36 - x, y) for x, y in reversed(half))])
    if rng.random() < 0.35:
        cv2.fillPoly(mask, [corners], 255, cv2.LINE_AA)
    else:
        cv2.polylines(mask, [corners], True, 255, rng.randint(3, 9), cv2.LINE_AA)
    return mask[: foot + 5].astype(np.float32) / np.float32(255)


def sign(rng: Random, name: str) -> Floats:
    turns = {"up": 0, "left": 1, "down": 2, "right": 3}
    if name in turns:
        return np.ascontiguousarray(np.rot90(_block_arrow(rng) if rng.random() < 0.4 else _likeness(rng.choice(ARROWS)), turns[name]))
    if name == OTHER:
        return _likeness(rng.choice(_other_icons()))
    if name not in LIKENESSES or (name == "power" and rng.random() < 0.7):
        return _drawn_sign(rng, name)
    mask = _likeness(rng.choice(LIKENESSES[name].split()))
    if name == "phone" and rng.random() < 0.6:
        side = max(mask.shape) * 3 // 2
        matrix = cv2.getRotationMatrix2D((mask.shape[1] / 2, mask.shape[0] / 2), rng.uniform(-90, 60), 1)
        matrix[:, 2] += (side - mask.shape[1]) / 2, (side - mask.shape[0]) / 2
        return np.asarray(cv2.warpAffine(mask, matrix, (side, side)), np.float32)
    return mask


def caption(rng: Random, lines: int = 1) -> str:
    words = "\n".join(rng.choices(WORDS, k=lines))
    return words.upper() if rng.random() < 0.55 else words


def short_name(rng: Random) -> str:
    letter, digit = rng.choice("ABBBCDEFGGGHJKLLMMNPPRSTUVWXYZ"), str(rng.randrange(10))
    choices = [digit, str(rng.randint(10, 39)), str(rng.randint(10, 129)), letter, rng.choice("BBBPPLLMFGU") + digit, digit + letter]
    choices += [
        "-" + rng.choice("11122345"),
        rng.choice(SHORT_WORDS),
        rng.choice(["LG", "UG", "GF", "LL", letter + rng.choice("ABCEGHLMPRS")]),
    ]
    choices += [rng.choice(["*", "#", "*1", "*G", "*L"])]
    return rng.choices(choices, [40, 16, 6, 9, 7, 2, 4, 8, 4, 4])[0]


def legend(rng: Random, font: Path, group: str) -> tuple[str, Floats]:
    """A key's name and its mask. The group is "short", "sign" or "words"."""
    if group == "sign":
        common = ["up", "down", "left", "right"] * 3 + [
            "power",
            "power",
            "plus",
            "minus",
            "door open",
            "door close",
            "alarm bell",
            "phone",
        ]
        name = rng.choice([sign for sign in SIGNS if sign != "emergency stop"] + common + [OTHER] * 9)
        return name, sign(rng, name)
    words = short_name(rng) if group == "short" else caption(rng, rng.choice([1, 1, 2]))
    if words[0] != "*":
        return key_name(words), text(words.title() if rng.random() < 0.2 else words, font)
    star = text(rng.choice("★★✱*" if words == "*" else "★"), fonts(SYMBOL_FONT)[0])
    if words == "*":
        return words, star
    rest = text(words[1:], font)
    return words, np.hstack([cv2.resize(star, (len(rest), len(rest))), np.zeros((len(rest), 4), np.float32), rest])
