"""perception/nets must compute what the recipes do. Its TestOutputsMatchPython reads the files that are made here."""

import json
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

from tci_training import detector, display, keys
from tci_training.boxes import Box
from tci_training.layers import cut, planes, resize

NETS = Path(__file__).parents[2] / "perception" / "nets"
PICTURE = cv2.imread(str(NETS / "testdata" / "panel.png"), cv2.IMREAD_COLOR_RGB)
# Each network is given the picture in these boxes and sizes: shrunk, enlarged, and over the edge.
VIEWS = {
    "detector": [([0, 0, 224, 416], [96, 160])],
    "keys": [([30, 200, 61, 230], [48, 48]), ([-9, 350, 70, 425], [48, 48])],
    "display": [([20, 30, 200, 100], [112, 40])],
}


def outputs(networks):
    """Every 17th output for each view."""
    found = []
    for name, views in VIEWS.items():
        for box, size in views:
            output = networks[name](planes([resize(cut(PICTURE, Box(*box)), *size)], name != "detector", torch.device("cpu")))
            found.append({"network": name, "box": box, "size": size, "values": [round(v, 3) for v in output.flatten()[::17].tolist()]})
    return found


def test_go_runs_newly_trained_networks_as_pytorch_does(training):
    folder, networks = training
    (folder / "python.json").write_text(json.dumps({"outputs": outputs(networks)}))
    command = ["go", "test", "-vet=off", "-ldflags=-w", "-v", "-run", "^TestOutputsMatchPython$", ".", "-args", "-trained", str(folder)]
    run = subprocess.run(command, cwd=NETS, capture_output=True, text=True)
    assert run.returncode == 0 and "--- PASS: TestOutputsMatchPython" in run.stdout, run.stdout + run.stderr


def built_in(name):
    net = cv2.dnn.readNetFromONNX(str(NETS / "weights" / f"{name}.onnx"))

    def run(x):
        net.setInput(np.ascontiguousarray(x.numpy()))
        return torch.from_numpy(net.forward().copy())

    return run


def flattened(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [leaf for item in value for leaf in flattened(item)] if isinstance(value, list) else [value]


def test_the_stored_answers_are_those_of_the_built_in_networks(request):
    networks = {name: built_in(name) for name in VIEWS}
    detections = []
    for score, control in detector.detect(networks["detector"], PICTURE):
        if score > 0.5:
            box = Box(*(round(value) for value in control.box))
            row = {"box": list(box), "kind": control.kind, "score": round(score, 3)}
            if control.kind == "key":
                name, probability, lit = keys.read(networks["keys"], PICTURE, [box])[0]
                row |= {"text": name, "probability": round(probability, 3), "lit": round(lit, 3)}
            elif control.kind == "display":
                text, probability = display.read(networks["display"], PICTURE, box)
                row |= {"text": text, "probability": round(probability, 3)}
            detections.append(row)
    answers, path = {"outputs": outputs(networks), "detections": detections}, NETS / "testdata" / "python.json"
    if request.config.getoption("--update"):
        path.write_text(json.dumps(answers).replace("}, {", "},\n{") + "\n")
    assert flattened(json.loads(path.read_text())) == pytest.approx(flattened(answers), abs=0.01), "run pytest training --update"
