"""The key reader.

For each 4 x 4 cell it scores the tokens and being lit. Further channels say where each of a name's SLOTS, and then the
light, is to be read. So a character is learned once, wherever it stands on a key or in a name.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .boxes import Box, Control, Picture
from .data import Photo
from .draw import camera, crops
from .fit import Pool
from .layers import Residual, conv, cut, planes, resize
from .vocabulary import SLOTS, TOKENS, key_tokens

# The network sees a key's box, enlarged by CONTEXT and stretched to a square.
SIDE, CONTEXT = 48, 1.35
# A stored example holds twice the box either way, so that it can be moved about.
STORED = 72


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.to4 = nn.Sequential(conv(6, 32, 2, 4), Residual(32), conv(32, 64, 2), Residual(64))
        self.context = nn.Sequential(conv(64, 96, 2), Residual(96), Residual(96), conv(96, 64, 1, 1, 0), nn.Upsample(scale_factor=2))
        self.head = conv(64, 96)
        self.output = nn.Conv2d(96, len(TOKENS) + SLOTS + 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        at4 = self.to4(x)
        output: Tensor = self.output(self.head(at4 + self.context(at4)))
        return output


def attend(output: Tensor) -> tuple[Tensor, Tensor]:
    """Each slot's scores for the tokens, and the score for being lit: the cells' own, weighted by attention."""
    cells = output.float().flatten(2)
    attention = cells[:, len(TOKENS) + 1 :].softmax(2)
    with torch.autocast(cells.device.type, enabled=False):
        return attention[:, :SLOTS] @ cells[:, : len(TOKENS)].mT, (attention[:, SLOTS] * cells[:, len(TOKENS)]).sum(1)


@dataclass
class Example:
    picture: Picture
    name: str | None
    # The probability of being lit that it should give, if that is known.
    lit: float | None


def _stored(picture: Picture, box: Box) -> Picture:
    return resize(cut(picture, box.scaled(2)), STORED, STORED)


def _drawn(rng: Random) -> Example:
    picture, control = crops.key(rng)
    return Example(_stored(picture, control.box), control.name, 0.5 if control.lit is None else float(control.lit))


def _lit_by_peers(picture: Picture, keys: list[Control]) -> list[float | None]:
    """Few photos say which keys are lit. A floor's key that is far more colourful than the other floors' is, and one like them is not.

    The main floor's key is often painted, so its colour says nothing. Painted alarm keys are taken as unlit.
    """
    floors = [key.name is not None and key.name.isdigit() and int(key.name) > 1 for key in keys]
    if sum(floors) < 3:
        return [None] * len(keys)
    faces = [cut(picture, key.box).astype(np.int16) for key in keys]
    colour = np.array([np.quantile(face.max(2) - face.min(2), 0.96) for face in faces])
    bright = np.array([np.quantile(face.max(2), 0.96) for face in faces])
    usual_colour, usual_bright = np.quantile(colour[floors], 0.3), np.quantile(bright[floors], 0.3)
    answers: list[float | None] = []
    for key, floor, its_colour, its_bright in zip(keys, floors, colour, bright, strict=True):
        if floor and its_colour > usual_colour + 60 and its_bright > 215:
            answers.append(1)
        elif usual_colour < 60 and (key.name == "alarm bell" or (its_colour < usual_colour + 20 and its_bright < usual_bright + 40)):
            answers.append(0)
        else:
            answers.append(None)
    return answers


def examples(photo: Photo) -> list[Example]:
    keys = [control for control in photo.controls if control.kind in ("key", "name plate", "keyhole") and control.box.side >= 11]
    found = [Example(_stored(photo.picture, box), None, float(lit)) for box, lit in photo.lamps]
    if keys:
        lit = _lit_by_peers(photo.picture, keys)
        found += [Example(_stored(photo.picture, key.box), key.name, state) for key, state in zip(keys, lit, strict=True)]
    return [example for example in found if example.name is not None or example.lit is not None]


def read(network: nn.Module, picture: Picture, boxes: list[Box]) -> list[tuple[str, float, float]]:
    """Each key's name, the name's probability, and the probability that the key is lit."""
    batch = planes([resize(cut(picture, box.scaled(CONTEXT)), SIDE, SIDE) for box in boxes], True, torch.device("cpu"))
    scores, lit = attend(network(batch))
    best, tokens = scores.softmax(2).max(2)
    names = ["".join(TOKENS[token] for token in row) for row in tokens.tolist()]
    return list(zip(names, best.prod(1).tolist(), lit.sigmoid().tolist(), strict=True))


class KeyReader:
    name = "keys"
    classes = TOKENS
    input_shape = (1, 6, SIDE, SIDE)

    def __init__(self, photos: list[Photo], seed: int) -> None:
        self.network: nn.Module = Network()
        self.real = [example for photo in photos for example in examples(photo)]
        self.real_lit = [example for example in self.real if example.lit]
        self.drawn = Pool(_drawn, str(seed), 12, 40000)

    def sample(self, rng: Random, example: Example, drawn: bool) -> Picture:
        size, aspect = STORED / 2 * CONTEXT * math.exp(rng.gauss(0.04 if drawn else 0, 0.11)), math.exp(rng.gauss(0, 0.07))
        if example.lit is None or drawn:
            # perception/nets also takes a closer look.
            size *= rng.choice([1, 1, 1, rng.uniform(0.65, 0.9)])
        view = Box.around(STORED / 2 + rng.gauss(0, 2.2), STORED / 2 + rng.gauss(0, 2.2), size * aspect, size / aspect)
        picture = camera.warp(example.picture, camera.homography(rng, view, SIDE, SIDE, rng.gauss(0, 6), 0.08), SIDE, SIDE)
        if rng.random() < (0.3 if drawn else 0.05):
            # Seen from afar. A lamp with no print can be told at a few pixels.
            side = round(math.exp(rng.uniform(math.log(8 if example.name == "blank" else 20), math.log(40))))
            picture = resize(resize(picture, side, side), SIDE, SIDE)
        if example.lit is None and rng.random() < 0.25:
            picture = 255 - picture
        return camera.develop(rng, picture, 1.05 if drawn else 0.65, recolour=example.lit is None)

    def loss(self, rng: Random, step: int, device: torch.device) -> Tensor:
        real = [rng.choice(source) for source in [self.real] * 48 + [self.real_lit] * 9 if source]
        # Where its light is not asked for, an example's colours can vary more.
        real = [Example(e.picture, e.name, None) if e.name and not e.lit and rng.random() < 0.5 else e for e in real]
        batch = real + [self.drawn.pick(rng, step) for _ in range(128 - len(real))]
        pictures = [self.sample(rng, example, i >= len(real)) for i, example in enumerate(batch)]
        scores, glow = attend(self.network(planes(pictures, True, device)))
        tokens = torch.tensor([key_tokens(e.name) if e.name else [-100] * SLOTS for e in batch], device=device)
        names = functional.cross_entropy(scores.flatten(0, 1), tokens.flatten(), label_smoothing=0.01)
        known = [i for i, example in enumerate(batch) if example.lit is not None]
        lit = functional.binary_cross_entropy_with_logits(
            glow[known], torch.tensor([float(batch[i].lit or 0) for i in known], device=device)
        )
        return SLOTS * names + 3 * lit

    def answers(self, network: nn.Module, photos: list[Photo]) -> tuple[list[tuple[float, bool]], int]:
        """Every named key is read in its labelled box."""
        answers = []
        for photo in photos:
            keys = [control for control in photo.controls if control.name and control.kind != "keyhole"]
            readings = read(network, photo.picture, [key.box for key in keys]) if keys else []
            answers += [(probability, name == key.name) for key, (name, probability, _) in zip(keys, readings, strict=True)]
        return answers, len(answers)
