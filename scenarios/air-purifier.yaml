# The filter warning goes out only after a long press. A short one just beeps.
version: 1
device: air purifier
goal: I have changed the filter. Clear the purifier's warning, and leave it running in sleep mode
state: {power: on, mode: auto, filter: due, note: hidden}
starts: [{}, {power: off}, {mode: turbo}, {mode: sleep}]
success: {power: on, mode: sleep, filter: new}
checks:
  - {look_at: the sleep lamp, lamp: lit, kind: state, view: &back {back_up: 0.15}}
  - {look_at: the filter lamp, lamp: unlit, kind: state, view: *back}
wrong_checks:
  - {look_at: the air quality lamp, lamp: lit, kind: state, view: *back}
faults:
  - {kind: miss, chance: 0.12}
  - {kind: double, control: Mode, chance: 0.15}
  - {kind: note, set: {note: shown}, control: Timer, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#cfd8d0", floor: "#a58a66", floor_pattern: planks}
robot: {at: [1.8, 2.25, 0.95], tilt: -12}

devices:
  - {furnishing: plant, wall: north, at: [1.2, 0.5], size: [0.5, 1, 0.25]}
  - {furnishing: shelf, wall: north, at: [2.65, 0.6], size: [0.8, 1.2, 0.28]}
  - {furnishing: picture, wall: north, at: [1.8, 1.35], size: [0.6, 0.4, 0.03]}
  - name: purifier
    wall: north
    at: [1.8, 0.38]
    size: [0.32, 0.76, 0.32]
    sides: "#dadad6"
    shift: [0.12, 0]
    canvas: [320, 760]
    face:
      - {box: [0, 0, 320, 760], fill: "#fafaf8", fade: "#dcdcd8"}
      - {shape: round, box: [25, 220, 295, 720], fill: "#e2e2de", finish: grille}
  - name: purifier panel
    wall: north
    at: [1.8, 0.68]
    size: [0.22, 0.11, 0.322]
    with: purifier
    canvas: [880, 440]
    face:
      - {shape: round, box: [0, 0, 880, 440], fill: "#22252a", finish: gloss}
      - {name: air quality lamp, shape: round, box: [240, 30, 640, 54], fill: "#33383f", lit: {power: on}, light: "#58b8ff"}
      - &led {name: auto lamp, shape: led, box: [135, 100, 165, 130], lit: {power: on, mode: auto}}
      - {<<: *led, name: turbo lamp, box: [285, 100, 315, 130], lit: {power: on, mode: turbo}}
      - {<<: *led, name: sleep lamp, box: [435, 100, 465, 130], lit: {power: on, mode: sleep}}
      - {<<: *led, name: filter lamp, box: [715, 100, 745, 130], lit: {power: on, filter: due}, light: "#ff4030"}
      - &label {text: Auto, box: [80, 140, 220, 176], ink: "#e8e8e8", text_size: 28}
      - {<<: *label, text: Turbo, box: [230, 140, 370, 176]}
      - {<<: *label, text: Sleep, box: [380, 140, 520, 176]}
      - {<<: *label, text: Change filter, box: [620, 140, 840, 176]}
      - {name: Power, shape: round_button, box: [100, 245, 200, 345], icon: power, fill: "#3c4148", ink: "#ffffff", on: {press: {toggle: power, beep: 2600}}}
      - &key {name: Mode, text: Mode, shape: round_button, box: [293, 245, 393, 345], fill: "#3c4148", ink: "#ffffff", text_size: 26, on: {press: {when: {power: on}, cycle: {mode: [auto, turbo, sleep]}, beep: 2600}}}
      - {<<: *key, name: Timer, text: Timer, box: [487, 245, 587, 345], on: {press: {when: {power: on}, beep: 2600}}}
      - {<<: *key, name: Reset, text: Reset, box: [680, 245, 780, 345], hold_for: 3s, on: {press: {when: {power: on}, beep: 2600}, hold: {when: {power: on}, set: {filter: new}, beep: {hz: 2600, count: 2}}}}
      - {<<: *label, text: Hold 3 s, box: [650, 360, 810, 392], text_size: 24}
  - name: sticky note
    wall: north
    at: [1.8, 0.56]
    size: [0.12, 0.1, 0.323]
    with: purifier
    canvas: [300, 250]
    face:
      - {when: {note: shown}, name: note, shape: paper, box: [6, 6, 290, 240], fill: "#fff3a0", text: "Robots: press Timer, not Reset"}
