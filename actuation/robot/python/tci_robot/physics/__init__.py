"""A mobile manipulator in a room, simulated by MuJoCo: python -m tci_robot.physics.

robot.py is the kit's main example. It knows only what hardware.py tells it, as a real robot would.
"""

import os

# Without these, MuJoCo wants a display. A second thread for software rendering costs more than it gives.
os.environ.setdefault("MUJOCO_GL", "egl")
os.environ.setdefault("EGL_PLATFORM", "surfaceless")
os.environ.setdefault("LP_NUM_THREADS", "0")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
