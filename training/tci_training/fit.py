"""The training loop that the three recipes share."""

import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, Generic, Protocol, TypeVar

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from .data import DataError, Photo

T = TypeVar("T")
CHECKPOINT_EVERY = 250


class Recipe(Protocol):
    name: str
    classes: list[str]
    input_shape: tuple[int, int, int, int]
    network: nn.Module

    def loss(self, rng: Random, step: int, device: torch.device) -> Tensor:
        """The loss on one batch."""

    def answers(self, network: nn.Module, photos: list[Photo]) -> tuple[list[tuple[float, bool]], int]:
        """Each answer's probability and whether it is right, and the number of right answers that there are to give."""


class Pool(Generic[T]):
    """Drawings that are each used a few times, because to draw one costs more than to learn from it.

    A drawing depends only on the seed and its number, so a resumed run sees what an unbroken one would.
    """

    def __init__(self, draw: Callable[[Random], T], seed: str, new_per_step: float, size: int) -> None:
        self.drawing = lru_cache(size + size // 2)(lambda number: draw(Random(f"{seed} drawing {number}")))
        self.new_per_step, self.size = new_per_step, size

    def pick(self, rng: Random, step: int) -> T:
        newest = int((step + 20) * self.new_per_step)
        return self.drawing(rng.randint(max(0, newest - self.size), newest))


class Muon(torch.optim.Optimizer):
    """Momentum whose updates are made orthogonal (Jordan et al., 2024). PyTorch's own takes no convolution kernels."""

    def __init__(self, kernels: list[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(kernels, {"lr": lr, "weight_decay": weight_decay})

    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel)).lerp_(kernel.grad, 0.1)
            x = kernel.grad.lerp(momentum, 0.9).flatten(1)
            x = (x / (x.norm() + 1e-7)).to(_precision(kernel.device))
            for _ in range(4):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            kernel.data.mul_(1 - group["lr"] * group["weight_decay"]).sub_(x.view(kernel.shape), alpha=group["lr"])


def _precision(device: torch.device) -> torch.dtype:
    """bfloat16 is several times quicker where the hardware has it, and much slower where it does not."""
    native = torch.cuda.is_bf16_supported(False) if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def fit(recipe: Recipe, steps: int, seed: int, checkpoint: Path, minutes: float) -> nn.Module:
    """Trains from the checkpoint, if there is one, for at most the minutes. Returns the running average of the weights, on the CPU.

    The learning rate is level for the first half of the steps, so a run that stopped there can go on to a larger number.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = recipe.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    hidden = {name for name, p in network.named_parameters() if p.ndim > 1 and not name.startswith("output")}
    muon = Muon([p for name, p in network.named_parameters() if name in hidden], 0.02, 0.03)
    adam = torch.optim.AdamW([p for name, p in network.named_parameters() if name not in hidden], 0.003, (0.9, 0.98), weight_decay=0.01)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)  # type: ignore[no-untyped-call]
    parts: dict[str, Any] = {"network": network, "muon": muon, "adam": adam, "average": average}
    step = _resume(checkpoint, seed, parts) if checkpoint.exists() else 0

    start, losses, precision = time.monotonic(), [], _precision(device)
    while step < steps:
        rate = min((step + 1) / 50, 1, 0.02 + 2 * (1 - step / steps))
        for optimiser in (muon, adam):
            optimiser.param_groups[0]["lr"] = rate * optimiser.defaults["lr"]
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            loss = recipe.loss(Random(f"{seed} step {step}"), step, device)
        network.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        muon.step()
        adam.step()
        average.update_parameters(network)
        losses.append(loss.item())
        step += 1
        seconds = time.monotonic() - start
        if step % CHECKPOINT_EVERY == 0 or step == steps or seconds > minutes * 60:
            partial = checkpoint.with_suffix(".part")
            torch.save({"step": step, "seed": seed} | {name: part.state_dict() for name, part in parts.items()}, partial)
            partial.replace(checkpoint)
            print(f"step {step} of {steps}: loss {sum(losses) / len(losses):.3f} after {seconds:.0f} s", flush=True)
            losses.clear()
        if seconds > minutes * 60:
            print("The time is up. The same command goes on from here.")
            break
    network.load_state_dict(average.module.state_dict())
    # The average of the batch statistics is not that of the averaged weights, so they are measured again.
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.reset_running_stats()
            layer.momentum = None
    with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
        for later in range(step, step + min(step, 40)):
            recipe.loss(Random(f"{seed} step {later}"), later, device)
    return recipe.network.cpu().eval()


def _resume(checkpoint: Path, seed: int, parts: dict[str, Any]) -> int:
    try:
        saved = torch.load(checkpoint, map_location="cpu")
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    except Exception as error:  # torch.load has no one type for a damaged file.
        raise DataError(f"{checkpoint} is damaged, or belongs to another network; remove it to start again") from error
    if saved["seed"] != seed:
        raise DataError(f"{checkpoint} was trained with --seed {saved['seed']}; use that, or another --out")
    return int(saved["step"])
