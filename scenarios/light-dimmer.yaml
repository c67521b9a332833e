# The slider moves whether or not the lever below it lets any current through.
version: 1
device: light switch
goal: I want the wall lamp on, but dim
state: {power: on, level: 5}
starts: [{}, {power: off}, {power: off, level: 2}, {level: 0}, {level: 1}]
success: {power: on, level: 1..2}
ranges: {level: {min: 0, max: 5}}
checks:
  - {look_at: the wall lamp, ask: "How does the wall lamp look?", answers: [dark, dim, bright], answer: dim, kind: state, view: {back_up: 1.2}, within: 2s}
wrong_checks:
  - {look_at: the light lever, ask: "Is the light lever on or off?", answers: [on, off], answer: on, kind: state}
faults:
  - {kind: miss, chance: 0.25}
  - {kind: person, contacts: 1, after: 500ms, set: {level: 4}, chance: 0.1}
  - {kind: dead, chance: 0.05}

room:
  size: [3.6, 3.6, 2.5]
  wall: "#d9d2c5"
  pattern: stripes
  floor_pattern: planks
  light:
    - {when: {power: off}, level: 0.45}
    - {when: {level: 0}, level: 0.45}
    - {when: {level: 1..2}, level: 0.65}
robot: {at: [1.8, 2.6, 1.2]}

devices:
  - {furnishing: door, wall: north, at: [2.6, 1.03], size: [0.9, 2.06, 0.02]}
  - {furnishing: picture, wall: north, at: [1.25, 1.05], size: [0.45, 0.32, 0.03]}
  - {furnishing: shelf, wall: west, at: [2.4, 0.9], size: [1, 1.8, 0.3]}
  - name: wall light
    wall: north
    at: [1.3, 1.52]
    size: [0.6, 0.6, 0.1]
    canvas: [300, 300]
    face:
      - {when: {power: on, level: ">=3"}, shape: halo, box: [0, 0, 300, 300], fill: "#fff2c0", glow: true}
      - {when: {power: on, level: 1..2}, shape: halo, box: [60, 60, 240, 240], fill: "#e0a860", glow: true}
      - {shape: round, box: [140, 180, 160, 245], fill: "#8a6d35"}
      - &shade {when: {power: off}, name: wall lamp, reads: dark, shape: shade, box: [95, 105, 205, 190], fill: "#a3967a"}
      - {<<: *shade, when: {power: on, level: 0}}
      - {<<: *shade, when: {power: on, level: 1..2}, reads: dim, fill: "#e3b56c", glow: true}
      - {<<: *shade, when: {power: on, level: ">=3"}, reads: bright, fill: "#fffbe8", glow: true}
  - name: dimmer plate
    wall: north
    at: [1.8, 1.2]
    size: [0.08, 0.15, 0.008]
    sides: "#a9abad"
    shift: [0.08, 0.05]
    canvas: [320, 600]
    face:
      - {box: [0, 0, 320, 600], fill: "#c9cbcd", finish: steel, border: "#85878a"}
      - {shape: screw, box: [148, 16, 172, 40]}
      - {shape: screw, box: [148, 564, 172, 588]}
      - {icon: bulb, box: [230, 70, 290, 130], ink: "#333333"}
      - {icon: bulb, box: [244, 350, 276, 382], ink: "#333333"}
      - {name: dimmer slider, shape: slider, box: [110, 60, 210, 400], value: level, step: 0.014, on: {swipe up: {add: {level: 1}}, swipe down: {add: {level: -1}}}}
      - {name: light lever, shape: lever, box: [120, 425, 200, 545], value: power, on: {flip up: {set: {power: on}}, flip down: {set: {power: off}}}}
      - {text: "ON", box: [210, 430, 290, 462], ink: "#333333", text_size: 24}
      - {text: "OFF", box: [210, 508, 290, 540], ink: "#333333", text_size: 24}
