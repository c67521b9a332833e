import json

import cv2
import numpy as np
import pytest

from tci_training import data
from tci_training.boxes import Box, Control


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            cv2.imwrite(str(path), np.zeros((100, 200, 3), np.uint8))
        else:
            path.write_bytes(text.encode())
    return [folder]


def row(kind, label, x, y=0):
    return json.dumps({"image": "a.png", "kind": kind, "label": label, "box": [x, y, x + 10, y + 10]}) + "\n"


def test_yolo_labels_lie_beside_the_pictures_or_in_a_folder_of_their_own(tmp_path):
    files = {
        "classes.txt": "\ufeffknob\r\nkey:door open\r\nkey:B1\r\n",
        "images/val/a.png": None,
        "labels/val/a.txt": "0 0.5 0.5 0.1 0.2\r\n\r\n1 0.25 0.5 0.1 0.2",
        "b.JPG": None,
        "b.txt": "2 0.5 0.5 1 1\n",
        "unlabelled.png": None,
    }
    assert [(photo.split, photo.controls) for photo in data.load(write(tmp_path, files))] == [
        ("train", [Control(Box(0, 0, 200, 100), "key", "B1")]),
        ("validation", [Control(Box(90, 40, 110, 60), "knob"), Control(Box(40, 40, 60, 60), "key", "door open")]),
    ]


def test_the_lift_sets_labels_become_names(tmp_path):
    names = {"s1": "*1", "empty": "blank", "open": "door open", "text_attendant": "words", "text_FAN": "FAN", "blur": None, "-1": "-1"}
    lines = "".join(row("button", label, 20 * i) for i, label in enumerate(names))
    (photo,) = data.load(write(tmp_path, {"a.png": None, "controls-test.jsonl": lines}))
    assert photo.split == "test" and [control.name for control in photo.controls] == list(names.values())


def test_a_name_beside_a_blank_key_is_a_name_plate(tmp_path):
    boxes = [("1", 0, 0), ("empty", 12, 0), ("2", 0, 30), ("empty", 12, 30), ("alarm", 0, 80)]
    (photo,) = data.load(write(tmp_path, {"a.png": None, "controls.jsonl": "".join(row("button_or_plate", *box) for box in boxes)}))
    assert [control.kind for control in photo.controls] == ["name plate", "key", "name plate", "key", "key"]


def test_held_out_scenes_are_not_for_training(tmp_path):
    files = {"images/207.jpg": None, "controls.jsonl": row("switch", "light switch", 0).replace("a.png", "images/207.jpg")}
    assert [photo.split for photo in data.load(write(tmp_path / "wall-switches", files))] == ["test"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no controls"),
        ({"controls.jsonl": row("key", "1", 0) + "{"}, r"controls.jsonl:2: "),
        ({"controls.jsonl": row("handle", "", 0)}, "'handle' is none of key"),
        ({"controls.jsonl": row("key", "1", 0).replace("a.png", "b.png")}, "there is no .*b.png"),
        ({"classes.txt": "key", "a.txt": "1 0.5 0.5 0.1 0.1"}, r"a.txt:1: "),
        ({"classes.txt": "key", "a.txt": "0 50 50 10 10"}, r"a.txt:1: .*shares"),
        ({"classes.txt": "key", "a.txt": "", "a.png": "text"}, "a.png is not a picture"),
    ],
)
def test_bad_data_is_named(tmp_path, files, message):
    with pytest.raises(data.DataError, match=message):
        data.load(write(tmp_path, {"a.png": None} | files))
