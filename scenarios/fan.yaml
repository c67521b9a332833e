# The knob turns whether or not the fan is plugged in, so the blades must be seen too.
version: 1
device: fan
goal: Run the fan at speed 2
state: {speed: 0, plug: in, swing: off, blades: still}
starts: [{}, {speed: 3, blades: turning}, {plug: out}, {speed: 2, blades: turning}, {speed: 1, blades: turning}]
success: {speed: 2, plug: in}
ranges: {speed: {min: 0, max: 3}}
rules:
  - {when: {plug: in, speed: ">0", blades: still}, after: 1s, set: {blades: turning}}
  - {when: {speed: 0, blades: turning}, after: 4s, set: {blades: still}}
checks:
  - {look_at: the speed knob, ask: "Which number does the speed knob point at?", answers: ["0", "1", "2", "3"], answer: "2", kind: state}
  - {look_at: the blades, motion: moving, kind: state, view: {back_up: 0.6, tilt: 15}}
wrong_checks:
  - {look_at: the speed knob, ask: "Which number does the speed knob point at?", answers: ["0", "1", "2", "3"], answer: "2", kind: state}
help:
  - {request: Please plug in the fan, words: [plug, socket], when: {plug: out}, set: {plug: in}}
faults:
  - {kind: slip, chance: 0.25}
  - {kind: miss, chance: 0.12}
  - {kind: dead, chance: 0.05}

room: {size: [3.4, 3.4, 2.5], wall: "#e6dcc6", floor_pattern: planks}
robot: {at: [1.7, 2, 1.1]}

devices:
  - {furnishing: window, wall: north, at: [0.85, 1.5], size: [0.8, 0.9, 0.03]}
  - {furnishing: clock, wall: north, at: [2.4, 1.55], size: [0.28, 0.28, 0.03]}
  - name: socket
    wall: north
    at: [2.15, 0.93]
    size: [0.1, 0.26, 0.01]
    canvas: [200, 520]
    face:
      - {shape: round, box: [14, 10, 186, 182], fill: "#f6f5f0", border: "#a9a7a0"}
      - {shape: ellipse, box: [55, 51, 145, 141], fill: "#dddbd4", border: "#a9a7a0"}
      - {shape: ellipse, box: [75, 90, 87, 102], fill: "#222222"}
      - {shape: ellipse, box: [113, 90, 125, 102], fill: "#222222"}
      - {when: {plug: in}, box: [94, 130, 106, 520], fill: "#26282b"}
      - {when: {plug: in}, shape: ellipse, box: [60, 56, 140, 136], fill: "#26282b"}
  - name: sideboard
    wall: north
    at: [1.7, 0.4]
    size: [1.3, 0.8, 0.42]
    sides: "#a5825a"
    canvas: [390, 240]
    face:
      - {box: [0, 0, 390, 240], fill: "#b08d62", finish: wood}
      - {box: [8, 16, 192, 226], border: "#6f5637"}
      - {box: [198, 16, 382, 226], border: "#6f5637"}
      - {box: [179, 50, 184, 90], fill: "#3b3833"}
      - {box: [206, 50, 211, 90], fill: "#3b3833"}
  - name: fan head
    wall: north
    at: [1.7, 1.14]
    size: [0.36, 0.48, 0.33]
    shift: [0.12, 0]
    canvas: [360, 480]
    face:
      - {box: [158, 300, 202, 480], fill: "#e9e9e5", border: "#b0b0aa"}
      - {name: blades, shape: fan, box: [4, 4, 356, 356], moving: {blades: turning}}
  - name: fan base
    wall: north
    at: [1.7, 0.85]
    size: [0.2, 0.1, 0.35]
    sides: "#d4d4cf"
    with: fan head
    canvas: [800, 400]
    face:
      - {box: [0, 0, 800, 400], fill: "#f6f6f2", fade: "#d8d8d3"}
      - {name: speed knob, shape: knob, ink: "#24262a", box: [110, 30, 450, 370], value: speed, values: [0, 1, 2, 3], detent: 45, on: {rotate clockwise: {add: {speed: 1}}, rotate anticlockwise: {add: {speed: -1}}}}
      - {name: Swing, shape: rocker, box: [580, 110, 660, 240], value: swing, on: {press: {toggle: swing}}}
      - {text: Swing, box: [540, 260, 700, 300], ink: "#333333", text_size: 32}
