"""The display reader: convolutions over one line, with scores for the characters at every fourth column, trained by CTC.

Two last channels give the line's top and bottom at each column, in the picture's heights from its middle.
With them, perception/nets takes a second, straightened look at a line that is small or tilted in its box.
"""

from itertools import groupby
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .boxes import Box, Picture
from .data import Photo
from .draw import camera, crops
from .draw.crops import DisplayLine
from .fit import Pool
from .layers import Residual, conv, cut, planes, resize
from .vocabulary import CHARACTERS

HEIGHT, BATCH = 40, 48


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            conv(6, 32, 2, 4), Residual(32), conv(32, 64, 2), Residual(64), conv(64, 96, (2, 1)), Residual(96), conv(96, 128, 1, (5, 1), 0)
        )
        self.context = nn.Sequential(*(Residual(128, (1, 3), (0, reach), (1, reach)) for reach in (2, 4, 1)))
        self.output = nn.Conv2d(128, len(CHARACTERS) + 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.output(self.context(self.features(x)))
        return output


def input_width(picture: Picture) -> int:
    """A little wider than the picture's own shape, in steps of 16."""
    return min(max(int(picture.shape[1] / picture.shape[0] * HEIGHT * 1.1 / 16 + 0.5), 2), 20) * 16


def _losses(output: Tensor, texts: list[str]) -> Tensor:
    """The negative logarithm of each text's probability."""
    scores = output[:, :-2, 0].permute(2, 0, 1).log_softmax(2)
    tokens = torch.tensor([CHARACTERS.index(character) for text in texts for character in text], dtype=torch.long, device=output.device)
    columns, lengths = torch.full([len(texts)], len(scores)), torch.tensor([len(text) for text in texts])
    return functional.ctc_loss(scores, tokens, columns, lengths, reduction="none", zero_infinity=True)


def _edge_loss(output: Tensor, lines: list[DisplayLine]) -> Tensor:
    """The error of the top and the bottom, at the columns that hold characters."""
    columns = (np.arange(output.shape[3]) + 0.5) / output.shape[3]
    edges, weights = np.zeros((2, len(lines), 2, len(columns)), np.float32)
    for i, line in enumerate(lines):
        if line.corners is not None:
            edges[i] = [np.interp(columns, *side.T) - 0.5 for side in (line.corners[:2], line.corners[2:])]
            weights[i] = (columns > line.corners[:, 0].min()) & (columns < line.corners[:, 0].max())
    wanted, weight = torch.from_numpy(edges).to(output.device), torch.from_numpy(weights).to(output.device)
    return ((output[:, -2:, 0] - wanted).abs() * weight).sum() / (weight.sum() + 1)


def read(network: nn.Module, picture: Picture, box: Box) -> tuple[str, float]:
    """The text along the likeliest path, and its probability over all paths."""
    line = cut(picture, box)
    output = network(planes([resize(line, input_width(line), HEIGHT)], True, torch.device("cpu")))
    text = "".join(CHARACTERS[token] for token, _ in groupby(output[0, :-2, 0].argmax(0).tolist()))
    return text, float((-_losses(output, [text])).exp())


class DisplayReader:
    name = "display"
    classes = CHARACTERS
    input_shape = (1, 6, HEIGHT, 96)

    def __init__(self, photos: list[Photo], seed: int) -> None:
        self.network: nn.Module = Network()
        self.real = [(cut(photo.picture, box), text) for photo in photos for box, text in photo.displays if set(text) <= set(CHARACTERS)]
        self.real_digits = [
            (picture, text) for picture, text in self.real if text.isdigit() and len(text) == 1 and picture.shape[1] <= picture.shape[0]
        ]
        self.real_lines = [line for line in self.real if line[0].shape[1] > line[0].shape[0]] or self.real
        self.drawn = Pool(crops.display, str(seed), 14, 25000)

    def real_line(self, rng: Random) -> DisplayLine:
        """A real display, or real digits side by side."""
        if not self.real_digits or rng.random() < 0.4:
            return DisplayLine(*rng.choice(self.real_lines))
        digits, width = rng.choices(self.real_digits, k=rng.randint(1, 5)), rng.randint(22, 36)
        pictures = [resize(picture, width, 48).astype(np.float32) for picture, _ in digits]
        # They come from different photos, so each takes the first one's brightest colour.
        joined = np.hstack([picture * (pictures[0].max((0, 1)) + 1) / (picture.max((0, 1)) + 1) for picture in pictures])
        return DisplayLine(joined.clip(0, 255).astype(np.uint8), "".join(text for _, text in digits))

    def loss(self, rng: Random, step: int, device: torch.device) -> Tensor:
        # A batch has one width, so it is one quarter, by width, of four batches' lines.
        lines = [self.real_line(rng) for _ in range(8 if self.real else 0)]
        lines += [self.drawn.pick(rng, step) for _ in range(4 * BATCH - len(lines))]
        lines = sorted(lines, key=lambda line: line[0].shape[1] / line[0].shape[0])[step % 4 * BATCH :][:BATCH]
        width, pictures = input_width(lines[BATCH * 2 // 3][0]), []
        for picture, _, _ in lines:
            if rng.random() < 0.2:
                height = rng.randint(18, 36)
                picture = resize(picture, max(8, picture.shape[1] * height // picture.shape[0]), height)
            pictures.append(camera.develop(rng, resize(picture, width, HEIGHT), 1.2))
        output = self.network(planes(pictures, True, device)).float()
        return _losses(output, [line.text for line in lines]).mean() + 4 * _edge_loss(output, lines)

    def answers(self, network: nn.Module, photos: list[Photo]) -> tuple[list[tuple[float, bool]], int]:
        """Labelled displays are scarce, so 1,000 drawn ones stand in where there are none."""
        lines = [(cut(photo.picture, box), text) for photo in photos for box, text in photo.displays]
        if not lines:
            drawn = [(rng, crops.display(rng)) for rng in (Random(f"held out {i}") for i in range(1000))]
            lines = [(camera.develop(rng, line.picture), line.text) for rng, line in drawn]
        readings = [(*read(network, picture, Box(0, 0, picture.shape[1], picture.shape[0])), truth) for picture, truth in lines]
        return [(probability, text == truth) for text, probability, truth in readings if text], sum(text != "" for _, text in lines)
