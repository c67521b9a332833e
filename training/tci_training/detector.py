"""The detector: a centre-point network (Zhou et al., "Objects as points") with one output for each 8 x 8 cell.

The channels are a control's score and box, a switch plate's score and box, and the control's kind.
A box is its centre's offset from the cell's, in its own widths and heights, and the logarithms of its sides in 32 pixels.
"""

import math
from dataclasses import replace
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .boxes import KINDS, SWITCH_PLATE, UNLABELLED, Box, Control, Floats, Picture
from .data import Photo
from .draw import camera, scenes, surfaces
from .fit import Pool
from .layers import Residual, conv, planes, resize

STRIDE, SIDE, BATCH = 8, 256, 16
CELLS = SIDE // STRIDE
BACKGROUND_WEIGHT = 1.5
# The long side at which a photo is scored.
SCORED_SIDE = 640


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.to8 = nn.Sequential(conv(3, 16, 2, 4), conv(16, 32, 2), Residual(32), conv(32, 64, 2), Residual(64))
        self.to16 = nn.Sequential(conv(64, 96, 2), Residual(96))
        self.to32 = nn.Sequential(conv(96, 96, 2), Residual(96), Residual(96, 3, 2, 2), nn.Upsample(scale_factor=2))
        self.back8 = nn.Sequential(conv(96, 64), nn.Upsample(scale_factor=2))
        self.head = conv(64, 64)
        self.output = nn.Conv2d(64, 10 + len(KINDS), 1)
        assert self.output.bias is not None
        self.output.bias.data[[0, 5]] = -4

    def forward(self, x: Tensor) -> Tensor:
        at8 = self.to8(x)
        at16 = self.to16(at8)
        output: Tensor = self.output(self.head(at8 + self.back8(at16 + self.to32(at16))))
        return output


def targets(controls: list[Control]) -> Floats:
    """For controls and for switch plates, each cell's score, the score's weight, the box's weight, the box and the kind."""
    target = np.zeros((2, 8, CELLS, CELLS), np.float32)
    target[:, 1] = BACKGROUND_WEIGHT
    centres = (np.arange(CELLS, dtype=np.float32) + 0.5) * STRIDE
    frame = Box(0, 0, SIDE, SIDE)
    for control in sorted(controls, key=lambda control: -control.box.w * control.box.h):
        box, layer = control.box, target[int(control.kind == SWITCH_PLATE)]
        visible = box.shared(frame) / (box.w * box.h)
        if visible == 0:
            continue
        box = Box(max(box.x1, 0), max(box.y1, 0), min(box.x2, SIDE), min(box.y2, SIDE))
        cells = np.s_[int(box.y1 // STRIDE) : math.ceil(box.y2 / STRIDE), int(box.x1 // STRIDE) : math.ceil(box.x2 / STRIDE)]
        score, weight, box_weight, dx, dy, w, h, kind = (plane[cells] for plane in layer)
        if control.kind == UNLABELLED or visible < 0.55 or box.side < 4:
            weight[score == 0] = 0
            continue
        across, down = box.x - centres[cells[1]][None], box.y - centres[cells[0]][:, None]
        bell = np.exp(-0.5 * ((across / max(box.w / 6, 4)) ** 2 + (down / max(box.h / 6, 4)) ** 2))
        bell /= bell.max()
        own = bell > score
        near = bell * (bell > 0.3)
        # A large control has more cells, which each weigh less.
        weight[own] = min(1, 3 / math.sqrt(bell.sum()))
        np.copyto(score, bell, where=own)
        np.copyto(box_weight, near / near.sum(), where=own)
        np.copyto(dx, across / box.w, where=own)
        np.copyto(dy, down / box.h, where=own)
        w[own], h[own] = math.log(box.w / 32), math.log(box.h / 32)
        kind[own] = KINDS.index(control.kind) if control.kind in KINDS else 0
    return target


def detect(network: nn.Module, picture: Picture, side: int = SCORED_SIDE) -> list[tuple[float, Control]]:
    """Controls with their scores, best first, at one scale."""
    height, width = picture.shape[:2]
    w, h = (max(32, round(length * side / max(width, height) / 32) * 32) for length in (width, height))
    output = network(planes([resize(picture, w, h)], False, torch.device("cpu")))[0]
    found = []
    for first in (0, 5):
        scores = output[first].sigmoid()
        peaks = (scores == functional.max_pool2d(scores[None], 3, 1, 1)[0]) & (scores > 0.15)
        for row, column in peaks.nonzero().tolist():
            dx, dy, log_w, log_h = output[first + 1 : first + 5, row, column].tolist()
            across, down = 32 * math.exp(log_w), 32 * math.exp(log_h)
            x, y = (column + 0.5) * STRIDE + dx * across, (row + 0.5) * STRIDE + dy * down
            box = Box.around(x * width / w, y * height / h, across * width / w, down * height / h)
            found.append((float(scores[row, column]), Control(box, SWITCH_PLATE if first else KINDS[output[10:, row, column].argmax()])))
    kept: list[tuple[float, Control]] = []
    for score, control in sorted(found, key=lambda pair: -pair[0]):
        rivals = [other for _, other in kept if (other.kind == SWITCH_PLATE) == (control.kind == SWITCH_PLATE)]
        if all(control.box.iou(other.box) < 0.35 for other in rivals):
            kept.append((score, control))
    return kept


class Detector:
    name = "detector"
    classes = KINDS
    input_shape = (1, 3, 64, 96)

    def __init__(self, photos: list[Photo], seed: int) -> None:
        self.network: nn.Module = Network()
        labelled = [photo for photo in photos if photo.controls]
        switches = [photo for photo in labelled if any(control.kind == SWITCH_PLATE for control in photo.controls)]
        # Photos of wall switches are few, so each batch has one.
        self.sources = [source for source in [labelled] * 6 + [switches] if source]
        backdrops = surfaces.backdrops(labelled, Random(seed))
        self.drawn = Pool(lambda rng: scenes.scene(rng, backdrops), str(seed), 1.2, 3000)

    def sample(self, rng: Random, picture: Picture, controls: list[Control], stretched: bool) -> tuple[Picture, Floats]:
        height, width = picture.shape[:2]
        x, y = rng.uniform(0.2, 0.8) * width, rng.uniform(0.2, 0.8) * height
        scale = rng.uniform(280, 800) / max(width, height)
        if controls and rng.random() < 0.75:
            # Aim at one control, and show it at a size that the detector is meant for.
            box = rng.choice(controls).box
            size = math.sqrt(box.w * box.h)
            scale = min(max(scale * math.exp(rng.gauss(0, 0.25)), 11 / size), 200 / max(box.w, box.h), 3.5)
            x, y = box.x + rng.uniform(-70, 70) / scale, box.y + rng.uniform(-70, 70) / scale
        aspect = math.exp(rng.gauss(0, 0.22 if stretched else 0.1))
        view = Box.around(x, y, SIDE / scale * aspect, SIDE / scale / aspect)
        degrees = rng.gauss(0, 3 if stretched else rng.choice([2, 5, 12]))
        warp = camera.homography(rng, view, SIDE, SIDE, degrees, 0.05 if stretched else 0.09)
        seen = [replace(c, box=box) for c, box in zip(controls, camera.warp_boxes([c.box for c in controls], warp), strict=True)]
        return camera.develop(rng, camera.warp(picture, warp, SIDE, SIDE, fill=rng.randrange(256))), targets(seen)

    def loss(self, rng: Random, step: int, device: torch.device) -> Tensor:
        photos = [rng.choice(source) for source in self.sources]
        samples = [self.sample(rng, photo.picture, photo.controls, photo.picture.shape[0] == photo.picture.shape[1]) for photo in photos]
        samples += [self.sample(rng, *self.drawn.pick(rng, step), False) for _ in range(BATCH - len(samples))]
        rng.shuffle(samples)
        pictures, answers = [picture for picture, _ in samples], [target for _, target in samples]
        if rng.random() < 0.7:
            # In a small picture every cell sees the padding, and the network would come to rely on it.
            pictures = [np.vstack([np.hstack(pictures[i : i + 2]), np.hstack(pictures[i + 2 : i + 4])]) for i in range(0, BATCH, 4)]
            answers = [np.block([answers[i : i + 2], answers[i + 2 : i + 4]]) for i in range(0, BATCH, 4)]
        output = self.network(planes(pictures, False, device)).float()
        target = torch.from_numpy(np.stack(answers)).to(device)
        total = torch.zeros((), device=device)
        for layer, first in enumerate((0, 5)):
            score, weight, box_weight = target[:, layer, :3].unbind(1)
            # Quality focal loss (Li et al., 2020).
            entropy = functional.binary_cross_entropy_with_logits(output[:, first], score, reduction="none")
            loss = 3 * (entropy * (output[:, first].sigmoid() - score).square() * weight).sum()
            error = (output[:, first + 1 : first + 5] - target[:, layer, 3:7]).abs()
            loss += ((1.5 * error[:, :2].sum(1) + error[:, 2:].sum(1)) * box_weight).sum()
            if layer == 0:
                kinds = target[:, 0, 7].long()
                rarity = torch.where(kinds == 0, 0.5, 1.2)
                loss += (functional.cross_entropy(output[:, 10:], kinds, reduction="none") * box_weight * rarity).sum()
            total += loss / (box_weight.sum() + 12)
        return total

    def answers(self, network: nn.Module, photos: list[Photo]) -> tuple[list[tuple[float, bool]], int]:
        """A box is right if it overlaps a labelled control by 0.4 of their union, and is the first to do so."""
        answers, wanted = [], 0
        for photo in (photo for photo in photos if photo.controls):
            left = [control for control in photo.controls if control.kind != UNLABELLED]
            unlabelled = [control.box for control in photo.controls if control.kind == UNLABELLED]
            wanted += len(left)
            for score, found in detect(network, photo.picture):
                match = next(
                    (c for c in left if c.box.iou(found.box) > 0.4 and (c.kind == SWITCH_PLATE) == (found.kind == SWITCH_PLATE)), None
                )
                if match:
                    left.remove(match)
                if match or found.kind == SWITCH_PLATE or not any(found.box.shared(box) for box in unlabelled):
                    answers.append((score, match is not None))
        return answers, wanted
