# A robot on a serial cable, with a model on its own compute board.
# The values that are not about your hardware are the defaults.
version: 1

camera:
  url: rtsp://127.0.0.1:8554/head # Or a USB camera, such as /dev/video0.
  transport: tcp # Or udp.
  rotate: 0      # Degrees clockwise, for a camera on its side.
  name: head     # Tells the robot which camera a pixel belongs to.
  fov: 69        # Horizontal, in degrees. Without it, commands carry no ray.
  # calibration: head.yaml # ROS camera_info, in place of fov.
  latency: 0s    # The camera's own delay. Film a stopwatch to measure it.
  timeout: 10s   # The longest wait for a picture.

model:
  name: ollama:qwen3-vl:4b-instruct # `make model` sets this up.
  url: http://127.0.0.1:11434
  timeout: 3m    # For one call. The first also loads the model.

# Refuse any model that is not on this machine.
# local_only: true

# Files in place of built-in prompts. `tci prompt point` prints one to edit.
# prompts:
#   point: point.txt

# The label reader's folder, or off. Without this key: TCI_LABELS, or else
# where `make model` puts it.
# labels: ~/.local/share/tci/labels

# A folder of networks that you trained, in place of the built-in ones.
# networks: networks

# The folder of taught and learned panels, or off. Without this key: TCI_PANELS,
# or else none.
# panels: panels
# place: kitchen # Tells apart panels that look the same.

robot:
  serial:
    device: /dev/ttyACM0 # A name in /dev/serial/by-id survives replugging.
    baud: 115200
  connect_timeout: 5s # Opening the port reboots many boards.
  motion_timeout: 1m  # For one command.

# The gate's limits. Where the robot declares a lower one, that holds.
limits:
  max_frame_age: 1s  # From a frame's capture to the start of its command.
  force: 8           # Newtons.
  max_travel: 1.5    # Metres, in one back_up or strafe.
  max_presses: 10    # In one command.
  max_hold: 10s
  max_per_minute: 30 # Commands that operate a control.
  max_steps: 30      # In one run.
  max_time: 2h       # Of one run.
  max_approach: 3    # Metres, to a control that is out of reach.
  speed: 0.3         # Metres a second.
  spin: 60           # Degrees a second, of the base or the head.

# Alarms, emergency calls and heat sources are refused, unless allowed here.
# allow: [heat]
# forbid: [Factory reset] # More controls to refuse, by name.

# One folder a run. A relative path here is from this file's folder; without
# the key, it is runs in the working folder.
# record:
#   dir: /var/lib/tci/runs
#   max_size: 20GB # The oldest runs are deleted past either cap. Without them, none is.
#   max_age: 30d
#   pictures: panel # Keeps only crops of panels, where people may be in view.
#   video: false # true keeps each run's video, and needs pictures: all.
