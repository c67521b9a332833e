"""Starts a run from a network file, so that a few new photos need minutes of training."""

from pathlib import Path
from random import Random

import onnx
import torch
from torch import Tensor, nn

from .data import DataError
from .fit import Recipe

# The length at which the optimiser's steps and its weight decay hold a kernel.
KERNEL_NORM = 1.5


def start_from(recipe: Recipe, path: Path) -> None:
    """Export folds each batch norm into its convolution. This takes them apart again, by the statistics of one batch."""
    layers = [layer for layer in recipe.network.modules() if isinstance(layer, nn.Conv2d)]
    norms = [layer for layer in recipe.network.modules() if isinstance(layer, nn.BatchNorm2d)]
    saved = _convolutions(path)
    if [kernel.shape for kernel, _ in saved] != [layer.weight.shape for layer in layers]:
        raise DataError(f"{path} is not a {recipe.name} network")
    for layer, norm, (kernel, bias) in zip(layers, norms, saved, strict=False):
        scale = kernel.flatten(1).norm(dim=1) / KERNEL_NORM + 1e-9
        layer.weight.data.copy_(kernel / scale[:, None, None, None])
        norm.weight.data.copy_(scale)
        norm.bias.data.copy_(bias)
    layers[-1].load_state_dict({"weight": saved[-1][0], "bias": saved[-1][1]})

    def measure(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        variance, mean = torch.var_mean(inputs[0], (0, 2, 3), correction=0)
        norm.bias.data += norm.weight * mean
        norm.weight.data *= (variance + norm.eps).sqrt()

    hooks = [norm.register_forward_pre_hook(measure) for norm in norms]
    with torch.no_grad():
        recipe.loss(Random(0), 2, torch.device("cpu"))
    for hook in hooks:
        hook.remove()


def _convolutions(path: Path) -> list[tuple[Tensor, Tensor]]:
    data = path.read_bytes()
    try:
        graph = onnx.load_from_string(data).graph
    except Exception as error:  # Its type is that of whichever protobuf is installed.
        raise DataError(f"{path} is damaged, or is no ONNX file") from error
    values = {value.name: torch.tensor(onnx.numpy_helper.to_array(value)) for value in graph.initializer}
    return [(values[node.input[1]], values[node.input[-1]]) for node in graph.node if node.op_type == "Conv"]
