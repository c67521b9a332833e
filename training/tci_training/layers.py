"""Building blocks that OpenCV 4.6 can run, and the networks' input. perception/nets prepares its input in the same way."""

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from .boxes import Box, Picture

Pair = int | tuple[int, int]


def conv(inputs: int, outputs: int, stride: Pair = 1, kernel: Pair = 3, padding: Pair = 1, dilation: Pair = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Residual(nn.Module):
    def __init__(self, channels: int, kernel: Pair = 3, padding: Pair = 1, dilation: Pair = 1) -> None:
        super().__init__()
        self.conv = conv(channels, channels, 1, kernel, padding, dilation)

    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, self.conv(x))


def planes(pictures: list[Picture], standardised: bool, device: torch.device) -> Tensor:
    """RGB from -2 to 2. Three further planes, standardised over each picture, bring out faint print."""
    x = torch.from_numpy(np.stack(pictures)).to(device).float()
    fixed = (x - 127.5) / 64
    if standardised:
        centred = x - x.mean((1, 2), keepdim=True)
        fixed = torch.cat([fixed, centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 4)], 3)
    return fixed.permute(0, 3, 1, 2)


def resize(picture: Picture, width: int, height: int) -> Picture:
    shrinks = width <= picture.shape[1] and height <= picture.shape[0]
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR), np.uint8)


def cut(picture: Picture, box: Box) -> Picture:
    """The box's pixels. The picture's edge is repeated where the box passes it."""
    x1, y1, x2, y2 = (int(np.floor(value + 0.5)) for value in box)
    rows = np.arange(y1, max(y2, y1 + 1)).clip(0, picture.shape[0] - 1)
    columns = np.arange(x1, max(x2, x1 + 1)).clip(0, picture.shape[1] - 1)
    return np.asarray(picture[rows[:, None], columns], np.uint8)
