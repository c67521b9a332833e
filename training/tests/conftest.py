import json
from random import Random

import cv2
import pytest
import torch

from tci_training.__main__ import main
from tci_training.draw import scenes

torch.set_num_threads(1)


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite perception/nets/testdata/python.json, after the weights have changed")


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """A data folder of drawn scenes, with all three splits."""
    folder = tmp_path_factory.mktemp("photos")
    for split, seeds in {"train": (6, 8, 15), "validation": (24,), "test": (28,)}.items():
        controls, readings = [], []
        for seed in seeds:
            picture, found = scenes.scene(Random(seed), [])
            cv2.imwrite(str(folder / f"{seed}.png"), picture[..., ::-1])
            controls += [{"image": f"{seed}.png", "kind": c.kind, "label": c.name or "", "box": c.box} for c in found]
            readings += [{"image": f"{seed}.png", "kind": "display", "value": "1", "box": [10, 10, 60, 50]}]
        for name, rows in {"controls": controls, "readings": readings}.items():
            (folder / f"{name}-{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


@pytest.fixture(scope="session")
def training(photos, tmp_path_factory):
    """The folder that three steps of each recipe write, and the networks."""
    out = tmp_path_factory.mktemp("trained")
    return out, {name: main([name, str(photos), "--out", str(out), "--steps", "3", "--test"]) for name in ("detector", "keys", "display")}


@pytest.fixture
def trained(training):
    return training[0]
