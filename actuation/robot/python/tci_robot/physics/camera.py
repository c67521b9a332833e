"""Renders the world. OpenGL belongs to one thread, so every picture is made on this object's own."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import mujoco
import numpy as np
from numpy.typing import NDArray

from tci_robot.physics.room import FOCAL, SIZE
from tci_robot.physics.world import World

Picture = NDArray[np.uint8]


class Camera:
    """The robot's RGB-D camera. Its depth has half the size of its colour."""

    def __init__(self, world: World) -> None:
        self._world, self._thread = world, ThreadPoolExecutor(1, "render")
        self._colour = self._thread.submit(mujoco.Renderer, world.model, SIZE[1], SIZE[0], 500).result()
        self._noise = np.random.default_rng(world.options.seed)
        self._roughness = self._noise.uniform(0.002, 0.006)  # Metres, at a range of one metre.
        self._depth = -1, np.zeros((1, 1), np.float32)

    def close(self) -> None:
        """Frees OpenGL's objects."""
        self._thread.submit(self._colour.close).result()
        self._thread.shutdown()

    def colour(self) -> Picture:
        """The view now, as red, green and blue."""
        picture: Picture = self._thread.submit(self._render, depth=False).result()
        return picture

    def depth(self) -> NDArray[np.float32]:
        """The metres along z now, with noise that grows with the range, and holes."""
        if (version := self._world.version) != self._depth[0]:
            self._depth = version, self._thread.submit(self._render, depth=True).result()[::2, ::2]
        true = self._depth[1]
        noisy = true + self._roughness * true * true * self._noise.standard_normal(true.shape, np.float32)
        return np.where(self._noise.random(true.shape, np.float32) < 0.02, 0, noisy).astype(np.float32)  # noqa: PLR2004

    def box(self, name: str) -> list[int]:
        """The true box of a part in the present view, as a person would draw it."""
        model, data = self._world.model, self._world.data
        part, eye = data.geom(name), data.camera("camera")
        centre, half = model.geom_aabb[part.id].reshape(2, 3)
        corners = part.xpos + (centre + half * list(itertools.product((-1, 1), repeat=3))) @ part.xmat.reshape(3, 3).T
        right, up, back = ((corners - eye.xpos) @ eye.xmat.reshape(3, 3)).T
        x, y = SIZE[0] / 2 - FOCAL * right / back, SIZE[1] / 2 + FOCAL * up / back
        return [round(edge) for edge in (x.min(), y.min(), x.max(), y.max())]

    def _render(self, *, depth: bool):  # type: ignore[no-untyped-def]  # noqa: ANN202 - MuJoCo has no types.
        renderer = self._colour
        (renderer.enable_depth_rendering if depth else renderer.disable_depth_rendering)()
        with self._world.lock:
            renderer.update_scene(self._world.data, "camera")
        renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = not depth
        return renderer.render()
