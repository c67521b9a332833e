# The controls are above the camera's highest point. The goal has two parts, of
# which one may hold already.
version: 1
device: kitchen hood
goal: Put the cooker hood on speed 2, with its light on
state: {speed: 0, light: off}
starts: [{}, {light: on}, {speed: 3}, {speed: 2}, {speed: 2, light: on}]
success: {speed: 2, light: on}
ranges: {speed: {min: 0, max: 3}}
checks:
  - {look_at: the speed slider, ask: "At which number is the speed slider?", answers: ["0", "1", "2", "3"], answer: "2", kind: state, view: {back_up: 0.2}}
  - {look_at: the extractor, motion: moving, kind: state, view: &back {back_up: 0.6, tilt: 8}}
  - {look_at: the hood lamp, lamp: lit, kind: state, view: *back}
wrong_checks:
  - {room: brighter}
faults:
  - {kind: miss, chance: 0.2}
  - {kind: double, control: Light, chance: 0.2}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#dfe4e8", floor: "#9a9184", floor_pattern: tiles}
robot: {at: [1.8, 2.1, 1.35], tilt: 8}

devices:
  - {furnishing: window, wall: west, at: [2.2, 1.5], size: [1.1, 1, 0.03]}
  - {furnishing: door, wall: south, at: [1, 1.03], size: [0.9, 2.06, 0.02]}
  - {furnishing: shelf, wall: east, at: [1.4, 1.4], size: [0.9, 0.7, 0.2]}
  - name: splashback
    wall: north
    at: [1.8, 1.22]
    size: [2.4, 0.66, 0.004]
    canvas: [720, 198]
    face:
      - {box: [0, 0, 720, 198], fill: "#dfe4e8", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#c9c2b2"}
  - {furnishing: cupboard, wall: north, at: [0.95, 1.9], size: [0.7, 0.7, 0.33], sides: "#c9c2b2"}
  - {furnishing: cupboard, wall: north, at: [2.65, 1.9], size: [0.7, 0.7, 0.33], sides: "#c9c2b2"}
  - name: hob
    wall: north
    at: [1.8, 1.2]
    size: [0.7, 0.6, 0.35]
    shift: [0.08, 0]
    canvas: [350, 300]
    face:
      - {when: {light: on}, shape: halo, box: [0, 0, 350, 260], fill: "#fff2c0", glow: true}
      - {box: [25, 288, 325, 300], fill: "#17181a"}
      - {shape: round, box: [60, 220, 180, 288], fill: "#b9bdc2", finish: steel}
      - {box: [178, 230, 245, 238], fill: "#17181a"}
  - name: chimney
    wall: north
    at: [1.8, 2.2]
    size: [0.26, 0.6, 0.26]
    sides: "#9a9da1"
    with: hob
    canvas: [78, 180]
    face:
      - {box: [0, 0, 78, 180], fill: "#c2c5c9", finish: steel}
  - name: hood
    wall: north
    at: [1.8, 1.71]
    size: [0.6, 0.38, 0.5]
    sides: "#9a9da1"
    with: hob
    canvas: [1200, 760]
    face:
      - {box: [0, 0, 1200, 760], fill: "#c2c5c9", finish: steel, border: "#74777b"}
      - {box: [40, 40, 1160, 520], fill: "#2d3035", finish: grille}
      - {name: extractor, shape: fan, box: [390, 70, 810, 490], moving: {speed: ">0"}}
      - &label {text: "0", box: [440, 560, 480, 590], ink: "#17181a", text_size: 24}
      - {<<: *label, text: "1", box: [493, 560, 533, 590]}
      - {<<: *label, text: "2", box: [547, 560, 587, 590]}
      - {<<: *label, text: "3", box: [600, 560, 640, 590]}
      - {icon: fan, box: [380, 598, 424, 642], ink: "#17181a"}
      - {name: speed slider, shape: slider, box: [440, 595, 640, 645], value: speed, step: 0.025, on: {swipe right: {add: {speed: 1}}, swipe left: {add: {speed: -1}}}}
      - {<<: *label, text: Light, box: [710, 560, 800, 590]}
      - {name: Light, shape: rocker, box: [720, 598, 790, 642], value: light, on: {press: {toggle: light}}}
      - {name: hood lamp, shape: round, box: [350, 700, 850, 745], fill: "#8f918c", border: "#55595f", lit: {light: on}, light: "#fffbe0"}
