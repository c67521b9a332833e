"""Trains one network, sets its threshold on the validation photos, and writes OUT/NETWORK.onnx."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import cv2
import torch

from . import data
from .detector import Detector
from .display import DisplayReader
from .export import export
from .fit import Recipe, fit
from .keys import KeyReader
from .warm import start_from

# Each recipe, its steps, how many right answers a wrong one cancels, and the least threshold.
RECIPES: dict[str, tuple[Callable[[list[data.Photo], int], Recipe], int, float, float]] = {
    "detector": (Detector, 7000, 1, 0.3),
    "keys": (KeyReader, 8000, 5, 0.6),
    "display": (DisplayReader, 8500, 4, 0.7),
}


def threshold(answers: list[tuple[float, bool]], cost: float, least: float) -> float:
    """The threshold, in hundredths from the least, at which the right answers most outweigh the wrong ones."""

    def worth(at: float) -> float:
        return sum(1 if right else -cost for probability, right in answers if probability >= at)

    return max((hundredths / 100 for hundredths in range(round(least * 100), 100)), key=worth)


def report(split: str, answers: list[tuple[float, bool]], wanted: int, at: float) -> None:
    kept = [right for probability, right in answers if probability >= at]
    unsure = sum(right for _, right in answers) - sum(kept)
    print(f"{split}: {sum(kept)} of {wanted} right and {len(kept) - sum(kept)} wrong at {at}; {unsure} more right below it")


def main(arguments: list[str] | None = None) -> torch.nn.Module:
    parser = argparse.ArgumentParser(prog="python -m tci_training", description=__doc__)
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument("folders", nargs="*", type=Path, help="labelled photos; with none, it learns from drawings alone")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the network and its checkpoint")
    parser.add_argument("--steps", type=int, help="default: enough to learn from random weights")
    parser.add_argument("--start-from", type=Path, metavar="FILE", help="a network file to go on from, in place of random weights")
    parser.add_argument("--minutes", type=float, default=90, help="stop after this long; the same command goes on (default 90)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--test", action="store_true", help="also score the test photos")
    options = parser.parse_intermixed_args(arguments)
    make, steps, cost, least = RECIPES[options.network]
    # The pictures are too small for OpenCV's threads to pay.
    cv2.setNumThreads(1)
    torch.manual_seed(options.seed)
    try:
        photos = data.load(options.folders)
        splits = {split: [photo for photo in photos if photo.split == split] for split in data.SPLITS}
        recipe = make(splits["train"], options.seed)
        if options.start_from:
            start_from(recipe, options.start_from)
        options.out.mkdir(parents=True, exist_ok=True)
        network = fit(recipe, options.steps or steps, options.seed, options.out / f"{recipe.name}.checkpoint", options.minutes)
        with torch.no_grad():
            answers, wanted = recipe.answers(network, splits["validation"])
            chosen = threshold(answers, cost, least)
            export(recipe, network, chosen, options.out / f"{recipe.name}.onnx")
            report("validation", answers, wanted, chosen)
            if options.test:
                report("test", *recipe.answers(network, splits["test"]), chosen)
    except (data.DataError, OSError, UnicodeError) as error:
        sys.exit(str(error))
    return network


if __name__ == "__main__":
    main()
