"""Writes a network in the form that perception/nets loads."""

import hashlib
import io
import json
import warnings
from pathlib import Path

import onnx
import torch
from torch import nn

from .fit import Recipe

# FORMAT changes whenever a network's input or output changes its meaning.
FORMAT = 1


def export(recipe: Recipe, network: nn.Module, threshold: float, path: Path) -> None:
    """The file is plain ONNX. Its last two metadata entries describe it, and give the SHA-256 of all before the digest."""
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # Only the older exporter writes opset 11, which OpenCV 4.6 needs.
        warnings.simplefilter("ignore")
        torch.onnx.export(network, (torch.zeros(recipe.input_shape),), graph, opset_version=11, dynamo=False)  # type: ignore[arg-type]
    description = json.dumps({"network": recipe.name, "format": FORMAT, "threshold": threshold, "classes": recipe.classes})
    # Protocol buffers that are joined are merged.
    body = graph.getvalue() + _entry("tci", description) + _entry("sha256", "0" * 64)[:-64]
    partial = path.with_suffix(".part")
    partial.write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    partial.replace(path)


def _entry(key: str, value: str) -> bytes:
    return bytes(onnx.ModelProto(metadata_props=[onnx.StringStringEntryProto(key=key, value=value)]).SerializeToString())
