"""A run as an MCAP file, and a ROS bag's images as a video. It needs the kit's extra, bags."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


class BagError(Exception):
    """What was given cannot be used. The text says why."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file that only its owner can read, which takes the path's place if the block succeeds."""
    handle, draft = tempfile.mkstemp(path.suffix, f".{path.stem}-", path.parent)
    os.close(handle)
    try:
        yield Path(draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
