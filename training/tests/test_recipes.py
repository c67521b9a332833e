import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch

from tci_training import detector
from tci_training.__main__ import main, threshold
from tci_training.boxes import KINDS, SWITCH_PLATE, UNLABELLED, Box, Control
from tci_training.display import DisplayReader
from tci_training.draw import crops, scenes
from tci_training.fit import fit
from tci_training.vocabulary import CHARACTERS, SLOTS, TOKENS, key_tokens
from tci_training.warm import start_from


def test_a_run_that_was_stopped_ends_with_the_same_weights(photos, trained, tmp_path, capsys):
    command = ["keys", str(photos), "--out", str(tmp_path), "--steps", "3"]
    main([*command, "--minutes", "0"])
    assert "step 1 of 3" in capsys.readouterr().out
    assert (tmp_path / "keys.onnx").read_bytes() != (trained / "keys.onnx").read_bytes()
    main(command)
    assert (tmp_path / "keys.onnx").read_bytes() == (trained / "keys.onnx").read_bytes()


def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(trained, tmp_path):
    shutil.copy(trained / "keys.checkpoint", tmp_path)
    shutil.copy(trained / "keys.checkpoint", tmp_path / "display.checkpoint")
    with pytest.raises(SystemExit, match="was trained with --seed 1"):
        main(["keys", "--out", str(tmp_path), "--seed", "2"])
    with pytest.raises(SystemExit, match="damaged, or belongs to another network"):
        main(["display", "--out", str(tmp_path)])
    assert (tmp_path / "keys.checkpoint").read_bytes() == (trained / "keys.checkpoint").read_bytes()


def test_a_run_can_start_from_a_network_file(trained, tmp_path):
    built_in = Path(__file__).parents[2] / "perception/nets/weights"
    recipe = DisplayReader([], 1)
    start_from(recipe, built_in / "display.onnx")
    answers, wanted = recipe.answers(fit(recipe, 2, 1, tmp_path / "checkpoint", 1), [])
    assert sum(right for _, right in answers) > wanted / 2
    for file, cause in {trained / "keys.onnx": "is not a display network", trained / "keys.checkpoint": "no ONNX file"}.items():
        with pytest.raises(SystemExit, match=cause):
            main(["display", "--out", str(tmp_path), "--start-from", str(file)])


def test_the_threshold_rises_with_the_cost_of_a_wrong_answer():
    answers = [(0.95, True), (0.9, True), (0.705, False), (0.6, True), (0.555, False)]
    assert threshold(answers, 5, 0.5) == 0.71
    assert threshold(answers, 0.5, 0.5) == 0.56
    assert threshold(answers, 0.5, 0.58) == 0.58


def test_the_detectors_targets_decode_to_the_controls():
    controls = [
        Control(Box(40, 50, 200, 190), SWITCH_PLATE),
        Control(Box(90, 70, 150, 170), "rocker"),
        Control(Box(221, 10, 230, 19), "lamp"),
    ]
    target = torch.from_numpy(detector.targets([*controls, Control(Box(0, 200, 60, 256), UNLABELLED)]))
    heads = [torch.cat([layer[:1].logit(1e-3), layer[3:7]]) for layer in target]
    kinds = torch.nn.functional.one_hot(target[0, 7].long(), len(KINDS)).permute(2, 0, 1)
    found = detector.detect(lambda _: torch.cat([*heads, kinds])[None], np.zeros((256, 256, 3), np.uint8), 256)
    assert {c.kind: tuple(round(v) for v in c.box) for _, c in found} == {c.kind: c.box for c in controls}
    assert target[0, 1, 28, 3] == 0 and target[1, 1, 28, 3] > 0


def test_drawings_are_seeded_and_their_labels_can_be_said():
    kinds = set()
    for seed in range(120):
        picture, controls = scenes.scene(Random(seed), [])
        assert all(control.box.side > 0 for control in controls)
        kinds |= {control.kind for control in controls}
    assert kinds == {*KINDS, SWITCH_PLATE} - {"keyhole"}
    assert np.array_equal(picture, scenes.scene(Random(seed), [])[0])
    for seed in range(500):
        name = crops.key(Random(seed))[1].name or "blank"
        assert len(key_tokens(name)) == SLOTS and "".join(TOKENS[token] for token in key_tokens(name)) == name
        assert set(crops.display(Random(seed))[1]) <= set(CHARACTERS)
