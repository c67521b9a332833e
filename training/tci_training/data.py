"""Labelled photos, from folders of JSON lines or YOLO files. docs/networks.md gives the formats."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from .boxes import KINDS, SWITCH_PLATE, UNLABELLED, Box, Control, Picture
from .vocabulary import BLANK, OTHER, SIGNS, WORDS, key_name

SPLITS = ("train", "validation", "test")

# Other sets' words for the project's kinds and names. A name of None cannot be read.
KIND_WORDS = {
    "button": "key", "button_or_plate": "key", "pushbutton": "key", "touch": "key", "toggle": "lever", "switch": "lever",
    "indicator": "lamp", "led": "lamp",
}  # fmt: skip
NAME_WORDS = {
    "empty": BLANK, "open": "door open", "close": "door close", "alarm": "alarm bell", "call": "phone", "stop": "emergency stop",
    "text_stop": "emergency stop", "s": "*", "text": WORDS, "CH": WORDS, "hat": OTHER, "fire": OTHER, "key": OTHER, "updown": OTHER,
    "blur": None, "unknown": None, "text_blur": None, "bt_keyhole": None, "bt_switch": None, "": None,
}  # fmt: skip


class DataError(Exception):
    """A data folder or checkpoint that cannot be used."""


@dataclass
class Photo:
    path: Path
    split: str
    controls: list[Control] = field(default_factory=list)
    lamps: list[tuple[Box, bool]] = field(default_factory=list)
    displays: list[tuple[Box, str]] = field(default_factory=list)

    @cached_property
    def picture(self) -> Picture:
        picture = cv2.imread(str(self.path), cv2.IMREAD_COLOR_RGB)
        if picture is None:
            raise DataError(f"{self.path} is not a picture")
        return np.asarray(picture, np.uint8)


def load(folders: list[Path]) -> list[Photo]:
    photos: list[Photo] = []
    for folder in folders:
        found = list(_yolo(folder)) if (folder / "classes.txt").exists() else _json_lines(folder)
        if not found:
            raise DataError(f"{folder} has no controls*.jsonl, no readings*.jsonl, and no classes.txt with YOLO labels")
        photos += found
    # These photos come with no split of their own. Whole scenes are held out.
    for line in Path(__file__).with_name("held-out.txt").read_text().splitlines():
        split, name = line.split()
        for photo in photos:
            if photo.path.absolute().match(name):
                photo.split = split
    return photos


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, after its place for an error message."""
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if line.strip():
            yield f"{path}:{number}", line.strip()


def _json_lines(folder: Path) -> list[Photo]:
    photos: dict[Path, Photo] = {}
    plates: dict[Path, set[Box]] = defaultdict(set)
    for path in sorted([*folder.glob("controls*.jsonl"), *folder.glob("readings*.jsonl")]):
        split = next((split for split in SPLITS if path.stem.endswith(split)), "train")
        for place, line in _lines(path):
            try:
                row = json.loads(line)
                image, box = folder / row["image"], Box(*map(float, row["box"]))
                if not image.is_file():
                    raise ValueError(f"there is no {image}")
                photo = photos.setdefault(image, Photo(image, split))
                if box.side <= 0:
                    continue
                if path.name.startswith("controls"):
                    photo.controls += _controls(box, row["kind"], str(row.get("label", "")))
                elif row["kind"] == "lamp":
                    photo.lamps.append((box, {"lit": True, "unlit": False}[row["value"]]))
                else:
                    photo.displays.append((box, str(row["value"] or "")))
                if row["kind"] == "button_or_plate":
                    plates[image].add(box)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise DataError(f"{place}: {error!r}") from error
    for image, boxes in plates.items():
        photos[image].controls = _with_name_plates(photos[image].controls, boxes)
    return list(photos.values())


def _controls(box: Box, kind: str, label: str) -> list[Control]:
    if label == "light switch":
        return [Control(box, SWITCH_PLATE), Control(box, UNLABELLED)]
    if label == "air condition switch" or kind == "speaker":
        return [Control(box, UNLABELLED)]
    kind = KIND_WORDS.get(kind, kind)
    if kind not in [*KINDS, SWITCH_PLATE, UNLABELLED]:
        raise ValueError(f"the kind {kind!r} is none of {', '.join(KINDS)}, {SWITCH_PLATE} and {UNLABELLED}")
    if kind == "keyhole":
        return [Control(box, kind, OTHER)]
    return [Control(box, kind, _name(label) if kind in ("key", "name plate") else None)]


def _name(label: str) -> str | None:
    if label in NAME_WORDS:
        return NAME_WORDS[label]
    if label in (*SIGNS, BLANK, WORDS, OTHER):
        return label
    if label[0] == "s" and not label[1].islower():
        return key_name("*" + label[1:])
    return key_name(label.removeprefix("text_"))


def _with_name_plates(controls: list[Control], doubtful: set[Box]) -> list[Control]:
    """Of the boxes that may be either, those beside a blank key are name plates, if blank keys are common on the panel."""
    blanks = [control.box for control in controls if control.name == BLANK]
    if len(blanks) < max(2, len(doubtful) / 4):
        return controls

    def is_plate(control: Control) -> bool:
        reaches = (control.box.scaled(2.2, 0.5), control.box.scaled(0.5, 2.2))
        return control.box in doubtful and control.name != BLANK and any(reach.shared(blank) for reach in reaches for blank in blanks)

    return [replace(control, kind="name plate") if is_plate(control) else control for control in controls]


def _yolo(folder: Path) -> Iterator[Photo]:
    """A class is a kind, or "key:NAME". A picture's labels lie beside it, or under labels/ where it is under images/."""
    classes = [line for _, line in _lines(folder / "classes.txt")]
    for image in sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg", ".png")):
        parts = image.relative_to(folder).with_suffix(".txt").parts
        choices = [image.with_suffix(".txt"), folder.joinpath(*("labels" if part == "images" else part for part in parts))]
        labels = next((path for path in choices if path.exists()), None)
        if labels is None:
            continue
        split = "test" if "test" in parts else "validation" if {"val", "valid", "validation"} & set(parts) else "train"
        photo = Photo(image, split)
        height, width = photo.picture.shape[:2]
        for place, line in _lines(labels):
            try:
                number, *shares = line.split()
                x, y, w, h = map(float, shares)
                if not (0 <= x <= 1 and 0 <= y <= 1 and 0 < w <= 1 and 0 < h <= 1):
                    raise ValueError("a box is its centre and size, as shares of the picture")
                kind, _, label = classes[int(number)].partition(":")
                photo.controls += _controls(Box.around(x * width, y * height, w * width, h * height), kind, label)
            except (ValueError, IndexError) as error:
                raise DataError(f"{place}: {error!r}") from error
        yield photo
