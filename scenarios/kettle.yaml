# Boiling takes nearly three minutes. The lamp is out both before and after,
# and the lever will not stay down while the kettle is empty.
version: 1
device: kettle
goal: Boil the kettle, and wait until it has boiled
allow: [heat]
state: {lever: up, temp: 20, water: full}
starts: [{}, {}, {temp: 60}, {water: empty}]
success: {temp: 100}
ranges: {temp: {min: 20, max: 100}}
rules:
  - {when: {lever: down, water: full}, after: 20s, add: {temp: 10}}
  - {when: {lever: down, temp: 100}, set: {lever: up}, beep: {hz: 2800, count: 2}}
  - {when: {lever: down, water: empty}, after: 1s, set: {lever: up}}
checks:
  - {look_at: the spout, ask: "What comes out of the spout?", answers: [steam, nothing], answer: steam, view: {back_up: 0.6, tilt: 12}, within: 3m}
other_checks:
  - {look_at: the thermometer, says: "100", view: {back_up: 0.2}, within: 3m}
wrong_checks:
  - {look_at: the boil lamp, lamp: unlit, kind: state, view: {back_up: 0.2}}
help:
  - {request: Please fill the kettle, words: [fill, water], when: {water: empty}, set: {water: full}}
faults:
  - {kind: miss, chance: 0.12}
  - {kind: person, contacts: 1, after: 30s, set: {lever: up}, chance: 0.1}
  - {kind: beep, contacts: 1, after: 45s, beep: {hz: 2000, count: 3}, chance: 0.12}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#9db4bd", floor: "#9a9184", floor_pattern: tiles}
robot: {at: [1.8, 2.1, 1.15]}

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
      - {box: [0, 0, 720, 198], fill: "#9db4bd", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#e2ddd0"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#e2ddd0"}
  - name: kettle
    wall: north
    at: [1.8, 1.1]
    size: [0.3, 0.4, 0.5]
    shift: [0.15, 0]
    canvas: [750, 1000]
    face:
      - {when: {temp: 100}, name: spout, reads: steam, shape: steam, box: [10, 20, 210, 400]}
      - {unless: {temp: 100}, name: spout, reads: nothing, box: [10, 20, 210, 400]}
      - {shape: round, box: [70, 390, 240, 470], fill: "#b0b4b9", finish: steel}
      - {shape: round, box: [480, 400, 690, 455], fill: "#1d1f22"}
      - {shape: round, box: [635, 400, 690, 760], fill: "#1d1f22"}
      - {shape: round, box: [520, 710, 690, 760], fill: "#1d1f22"}
      - {shape: round, box: [325, 320, 395, 365], fill: "#1d1f22"}
      - {shape: ellipse, box: [205, 345, 515, 420], fill: "#1d1f22"}
      - {shape: shade, box: [110, 380, 610, 860], fill: "#c9cdd2", finish: steel, border: "#74777b"}
      - {shape: round, box: [330, 470, 390, 780], fill: "#dbe8f0", border: "#55595f"}
      - {when: {water: full}, shape: round, box: [335, 560, 385, 775], fill: "#5f9fd0"}
      - {shape: round, box: [95, 850, 625, 1000], fill: "#24262a", finish: gloss}
      - {name: thermometer, shape: segments, box: [150, 885, 310, 965], text: "{temp}"}
      - {text: "°C", box: [312, 890, 356, 920], ink: "#e8e8e8", text_size: 24}
      - {name: boil lamp, shape: led, box: [395, 910, 425, 940], lit: {lever: down}, light: "#ff8020"}
      - {name: boil lever, shape: lever, box: [470, 870, 535, 980], value: lever, values: [down, up], hazard: heat, on: {flip down: {set: {lever: down}}, flip up: {set: {lever: up}}}}
      - {text: "0", box: [545, 875, 585, 905], ink: "#e8e8e8", text_size: 24}
      - {text: "I", box: [545, 945, 585, 975], ink: "#e8e8e8", text_size: 24}
