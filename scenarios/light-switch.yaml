# The switch is ahead and the lamp is behind the robot. It is a two-way switch,
# so its position says nothing.
version: 1
device: light switch
goal: Turn off the lights
task: tasks/lights-off.yaml
success: {lamp: off}
state: {lamp: on, rocker: up}
starts: [{}, {rocker: down}, {}, {rocker: down}, {lamp: off}]
checks:
  - {look_at: the lamp, lamp: unlit, kind: state, view: {turn: 180}, within: 2s}
other_checks:
  - {room: darker, within: 2s}
faults:
  - {kind: miss, chance: 0.18}
  - {kind: double, chance: 0.18}
  - {kind: dead, chance: 0.05}

room:
  size: [4, 4, 2.6]
  light:
    - {when: {lamp: off}, level: 0.45}
robot: {at: [2, 3.1, 1.2]}

devices:
  - name: door
    wall: north
    at: [2.75, 1.03]
    size: [0.95, 2.06, 0.02]
    sides: "#e8e4da"
    canvas: [380, 824]
    face:
      - {box: [0, 0, 380, 824], fill: "#eeeae0"}
      - {box: [24, 24, 356, 824], fill: "#94693f", border: "#5e4126"}
      - {box: [70, 80, 310, 330], fill: "#875e37", border: "#6b4a2b"}
      - {box: [70, 470, 310, 760], fill: "#875e37", border: "#6b4a2b"}
      - {box: [40, 396, 110, 410], shape: round, fill: "#c9ccd0", border: "#77797d"}

  - name: switch
    wall: north
    at: [2, 1.15]
    size: [0.08, 0.125, 0.008]
    sides: "#c9c7c0"
    canvas: [320, 500]
    face:
      - {box: [0, 0, 320, 500], fill: "#f4f3ee", border: "#b9b7b0"}
      - {box: [150, 42, 170, 62], shape: ellipse, fill: "#d5d3cc", border: "#8f8d87"}
      - {box: [150, 438, 170, 458], shape: ellipse, fill: "#d5d3cc", border: "#8f8d87"}
      - name: light switch
        shape: rocker
        value: rocker
        values: [down, up]
        box: [88, 110, 232, 390]
        fill: "#fbfaf6"
        border: "#77756f"
        on:
          press:
            - {when: {rocker: up, lamp: on}, set: {rocker: down, lamp: off}}
            - {when: {rocker: up}, set: {rocker: down, lamp: on}}
            - {when: {lamp: on}, set: {rocker: up, lamp: off}}
            - {set: {rocker: up, lamp: on}}
      # A flat paddle is drawn over the shape, as the stored panel shows it.
      - {box: [80, 102, 248, 412], fill: "#f4f3ee"}
      - {box: [88, 110, 232, 390], fill: "#fbfaf6", border: "#77756f"}
      - {when: {rocker: up}, box: [93, 115, 227, 250], fill: "#dddbd4"}
      - {when: {rocker: up}, box: [93, 372, 227, 386], fill: "#aaa8a1"}
      - {when: {rocker: down}, box: [93, 250, 227, 385], fill: "#dddbd4"}
      - {when: {rocker: down}, box: [93, 114, 227, 128], fill: "#aaa8a1"}

  - name: picture
    wall: south
    at: [0.9, 1.55]
    size: [0.7, 0.5, 0.03]
    sides: "#3c2f25"
    canvas: [280, 200]
    face:
      - {box: [0, 0, 280, 200], fill: "#4a3a2d"}
      - {box: [12, 12, 268, 188], fill: "#9cc3dd"}
      - {box: [12, 125, 268, 188], fill: "#5f8f55"}
      - {box: [60, 60, 220, 125], shape: shade, fill: "#76838f"}

  - name: sofa
    wall: south
    at: [0.95, 0.4]
    size: [1.5, 0.8, 0.6]
    sides: "#46586b"
    canvas: [450, 240]
    face:
      - {box: [0, 0, 450, 240], fill: "#4f6479"}
      - {box: [45, 10, 222, 125], shape: round, fill: "#5f7790", border: "#3d4e5f"}
      - {box: [228, 10, 405, 125], shape: round, fill: "#5f7790", border: "#3d4e5f"}
      - {box: [40, 125, 410, 185], shape: round, fill: "#6a839d", border: "#3d4e5f"}

  - name: floor lamp
    wall: south
    at: [2.25, 1.1]
    size: [1.2, 2.2, 0.25]
    canvas: [480, 880]
    face:
      - {when: {lamp: on}, box: [0, 0, 480, 480], shape: halo, fill: "#fff2c0", glow: true}
      - {box: [234, 300, 246, 865], fill: "#2e2a26"}
      - {box: [170, 855, 310, 880], shape: ellipse, fill: "#2e2a26"}
      - {when: {lamp: on}, name: lamp, reads: lit, box: [140, 165, 340, 310], shape: shade, fill: "#fffbe0", border: "#f0c860", glow: true}
      - {when: {lamp: off}, name: lamp, reads: unlit, box: [140, 165, 340, 310], shape: shade, fill: "#b8a988", border: "#6f6550"}
