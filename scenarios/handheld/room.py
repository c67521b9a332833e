"""Lists the physics room's keypad, and then renders it for each line of input. Places are from the keys' faces."""

import json
import sys

import mujoco
import numpy as np
from tci_robot.physics import devices, room
from tci_robot.physics.world import World

DISPLAY = "keypad display"


def main() -> None:
    """Answers each camera with its picture, as red, green, blue and alpha."""
    world = World(room.Options(seed=int(sys.argv[1]), start="keypad"))
    world.place(x=0, y=0)
    model, data = world.model, world.data
    axes = data.body("keypad").xmat.reshape(3, 3)
    origin = data.body("keypad").xpos + axes @ (0, 0, 0.034)
    parts = [
        {
            "Name": name,
            "Value": str(devices.KEYS.get(name)),
            "Centre": dict(zip("XY", (data.geom(name).xpos - origin) @ axes, strict=False)),
            "Half": dict(zip("XY", model.geom(name).size, strict=False)),
        }
        for name in (DISPLAY, *devices.KEYS)
    ]
    print(json.dumps(parts), flush=True)
    model.vis.global_.offheight, model.vis.map.znear = model.vis.global_.offwidth, 0.01
    renderer = None
    for line in sys.stdin:
        request = json.loads(line)
        camera, size = request["camera"], request["camera"]["Size"]
        renderer = renderer or mujoco.Renderer(model, size["Y"], size["X"])
        world.state[DISPLAY] = int(request["values"].get(DISPLAY) or 10)
        world.show()
        renderer.update_scene(data, "camera")
        eye, ahead, up = (axes @ list(camera[name].values()) for name in ("Eye", "Ahead", "Up"))
        for lens in renderer.scene.camera:
            lens.pos, lens.forward, lens.up = origin + eye, ahead, up
            lens.frustum_top = lens.frustum_near * size["Y"] / 2 / camera["Focal"]
            lens.frustum_bottom, lens.frustum_center = -lens.frustum_top, 0
        picture = renderer.render()
        sys.stdout.buffer.write(np.dstack([picture, np.full(picture.shape[:2], 255, np.uint8)]).tobytes())
        sys.stdout.buffer.flush()
    if renderer:
        renderer.close()


main()
