# Power needs a long press, and the mist comes seconds later. With an empty
# tank the panel lights up all the same.
version: 1
device: humidifier
goal: Get the humidifier misting
state: {power: off, tank: full, mist: off, glow: off}
starts: [{}, {glow: on}, {tank: empty}, {power: on, mist: on}]
success: {mist: on}
rules:
  - {when: {power: on, tank: full, mist: off}, after: 8s, set: {mist: on}}
  - {when: {power: off, mist: on}, set: {mist: off}}
checks:
  - {look_at: the nozzle, ask: "What comes out of the nozzle?", answers: [mist, nothing], answer: mist, kind: state, view: {back_up: 0.55, tilt: 20}, within: 15s}
wrong_checks:
  - {look_at: the power lamp, lamp: lit, kind: state}
help:
  - {request: Please fill the humidifier's tank, words: [tank, water], when: {tank: empty}, set: {tank: full}}
faults:
  - {kind: miss, chance: 0.18}
  - {kind: person, contacts: 1, after: 3s, set: {power: off}, chance: 0.1}
  - {kind: beep, contacts: 1, after: 2s, beep: 3100, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.4, 3.4, 2.5], wall: "#8fa3b3", pattern: stripes, floor_pattern: planks}
robot: {at: [1.7, 2.05, 1.05], tilt: -4}

devices:
  - {furnishing: picture, wall: north, at: [1.1, 1.4], size: [0.45, 0.35, 0.03]}
  - {furnishing: plant, wall: north, at: [2.65, 0.55], size: [0.5, 1.1, 0.25]}
  - name: chest
    wall: north
    at: [1.7, 0.375]
    size: [1.1, 0.75, 0.4]
    sides: "#a5825a"
    canvas: [330, 225]
    face:
      - {box: [0, 0, 330, 225], fill: "#b08d62", finish: wood}
      - {box: [8, 16, 162, 211], border: "#6f5637"}
      - {box: [168, 16, 322, 211], border: "#6f5637"}
      - {box: [149, 50, 154, 90], fill: "#3b3833"}
      - {box: [176, 50, 181, 90], fill: "#3b3833"}
  - name: humidifier
    wall: north
    at: [1.7, 1.01]
    size: [0.22, 0.52, 0.33]
    shift: [0.15, 0]
    canvas: [660, 1560]
    face:
      - {when: {mist: on}, name: nozzle, reads: mist, shape: steam, box: [190, 10, 470, 560]}
      - {when: {mist: off}, name: nozzle, reads: nothing, box: [190, 10, 470, 560]}
      - {shape: round, box: [260, 530, 400, 620], fill: "#e9ecee", border: "#9aa2a8"}
      - {shape: round, box: [30, 590, 630, 1230], fill: "#dbe8f0", finish: gloss, border: "#8ea3b0"}
      - {when: {tank: full}, shape: round, box: [46, 760, 614, 1220], fill: "#9cc8e8", fade: "#5f9fd0"}
      - {shape: round, box: [10, 1180, 650, 1560], fill: "#fafaf8", fade: "#d9d9d5", border: "#a5a5a0"}
      - {box: [40, 1200, 620, 1216], fill: "#d0d0cc", lit: {glow: on}, light: "#ffd080"}
      - {name: power lamp, shape: led, box: [317, 1270, 343, 1296], lit: {power: on}}
      - {name: tank lamp, shape: led, box: [497, 1270, 523, 1296], lit: {power: on, tank: empty}, light: "#ff4030"}
      - &label {text: Refill, box: [450, 1302, 570, 1330], ink: "#333333", text_size: 22}
      - {name: Power, shape: round_button, box: [292, 1350, 368, 1426], icon: power, hold_for: 2s, on: {press: [], hold: {toggle: power, beep: 2200}}}
      - {<<: *label, text: Hold 2 s, box: [260, 1440, 400, 1468]}
      - {name: Night light, shape: round_button, box: [162, 1355, 228, 1421], icon: bulb, on: {press: {toggle: glow}}}
      - {name: Timer, shape: round_button, box: [432, 1355, 498, 1421], text: Timer, text_size: 18, on: {press: []}}
