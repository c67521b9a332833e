"""Collects the parts of a MuJoCo model. A wall's own frame has x to the right, y up and z into the room."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from PIL import Image

Colour = Sequence[float]


def numbers(values: Iterable[float]) -> str:
    """An attribute's value."""
    return " ".join(f"{value:.5g}" for value in values)


def tag(name: str, /, *children: str, **attributes: str | float | Sequence[float]) -> str:
    """An element of MuJoCo's XML."""
    texts = {key: v if isinstance(v, str | float | int) else numbers(v) for key, v in attributes.items()}
    written = " ".join(f'{key}="{text}"' for key, text in texts.items())
    return f"<{name} {written}>{''.join(children)}</{name}>"


def block(size: Sequence[float], at: Sequence[float], colour: Colour, **more: str | float | Sequence[float]) -> str:
    """A box, by its whole sides."""
    return tag("geom", type="box", size=[side / 2 for side in size], pos=at, rgba=(*colour, 1), **more)


@dataclass
class Scene:
    """What a model needs beside its bodies."""

    assets: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    actuators: list[str] = field(default_factory=list)

    def printed(self, picture: Image.Image, *, gloss: float = 0, repeat: Sequence[float] = (1, 1)) -> str:
        """Returns the name of a material that shows a picture on a box's front."""
        name, data = f"picture{len(self.files)}", io.BytesIO()
        picture.save(data, "PNG", compress_level=0)
        self.files[f"{name}.png"] = data.getvalue()
        self.assets.append(tag("texture", name=name, type="2d", file=f"{name}.png"))
        self.assets.append(tag("material", name=name, texture=name, specular=gloss, shininess=0.6, texrepeat=repeat))
        return name

    def lamp(self, name: str) -> str:
        """Returns the name of a material whose glow the world switches."""
        self.assets.append(tag("material", name=name, specular=0))
        return name

    def over_centre(self, joint: str, stiffness: float) -> None:
        """Gives a hinge a spring that throws it to whichever stop is nearer."""
        self.actuators.append(tag("general", joint=joint, biastype="affine", biasprm=(0, stiffness, 0)))
