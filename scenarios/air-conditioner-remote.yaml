# The unit hangs out of reach, and its remote sits in a cradle. The remote shows
# what it last sent, which is not always what the unit does.
version: 1
device: air-conditioner panel
goal: Turn on the air conditioner and set it to 22 degrees
state: {power: off, handset: off, target: 25, air: still, note: hidden}
starts: [{}, {target: 20}, {handset: on, target: 22}, {power: on, handset: on, air: blowing, target: 26}, {power: on, handset: on, air: blowing, target: 22}]
success: {power: on, target: 22}
ranges: {target: {min: 17, max: 30}}
rules:
  - {when: {power: on, air: still}, after: 4s, set: {air: blowing}}
  - {when: {power: off, air: blowing}, set: {air: still}}
checks:
  - {look_at: the unit display, says: "22", kind: state, view: &up {back_up: 1.3, turn: 15, tilt: 25}}
  - {look_at: the ribbons, motion: moving, kind: state, view: *up, within: 10s}
wrong_checks:
  - {look_at: the remote display, says: "22", kind: state}
faults:
  - {kind: miss, chance: 0.12}
  - {kind: double, chance: 0.12}
  - {kind: note, set: {note: shown}, control: Timer, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [4, 4, 2.6], wall: "#d5dde2", floor: "#a58a66", floor_pattern: planks}
robot: {at: [2.25, 2.3, 1.4], tilt: 13}

devices:
  - {furnishing: window, wall: north, at: [1.2, 1.3], size: [1, 0.9, 0.03]}
  - {furnishing: picture, wall: north, at: [3.1, 1.45], size: [0.45, 0.35, 0.03]}
  - {furnishing: plant, wall: north, at: [3.4, 0.45], size: [0.45, 0.9, 0.25]}
  - {furnishing: shelf, wall: east, at: [1.5, 0.9], size: [1, 1.8, 0.3]}
  - name: air conditioner
    wall: north
    at: [1.75, 2.15]
    size: [0.85, 0.29, 0.2]
    sides: "#dcdddb"
    canvas: [850, 290]
    face:
      - {box: [0, 0, 850, 290], fill: "#fbfbf9", fade: "#dedfdc", border: "#b5b6b3"}
      - {box: [30, 10, 820, 34], fill: "#d4d5d2", finish: grille}
      - {when: {power: off}, shape: round, box: [40, 215, 810, 270], fill: "#e9eae7", border: "#a9aaa7"}
      - {when: {power: on}, shape: round, box: [40, 215, 810, 270], fill: "#2c2e30", finish: grille}
      - &shown {when: {power: on}, name: unit display, shape: segments, box: [640, 85, 760, 165], text: "{target}"}
      - {<<: *shown, when: {power: off}, text: "--"}
      - {name: Manual, shape: round_button, box: [790, 170, 812, 192], on: {press: {toggle: power, beep: 2700}}}
  - name: outlet
    wall: north
    at: [1.7, 1.95]
    size: [0.3, 0.2, 0.205]
    canvas: [300, 200]
    face:
      - {name: ribbons, shape: ribbons, box: [0, 0, 300, 200], moving: {air: blowing}}
  - name: remote
    wall: north
    at: [2.5, 1.3]
    size: [0.07, 0.18, 0.025]
    shift: [0.08, 0.06]
    canvas: [280, 720]
    face:
      - {shape: round, box: [20, 0, 260, 690], fill: "#fafaf7", fade: "#e4e4e0", border: "#a5a5a0"}
      - &lcd {when: {handset: on}, name: remote display, shape: lcd, box: [45, 40, 235, 190], text: "{target}°C", text_size: 60}
      - {<<: *lcd, when: {handset: off}, text: "OFF"}
      - name: Power
        shape: round_button
        box: [48, 225, 128, 305]
        icon: power
        fill: "#e06a3a"
        ink: "#ffffff"
        on:
          press:
            - {when: {handset: on}, set: {handset: off, power: off}, beep: 2700}
            - {set: {handset: on, power: on}, beep: 2700}
      - &key {name: Swing, text: Swing, shape: button, box: [148, 235, 238, 295], text_size: 22, on: {press: []}}
      - {<<: *key, name: Temp -, text: Temp -, box: [42, 340, 132, 400], on: {press: {when: {handset: on}, set: {power: on}, add: {target: -1}, beep: 2700}}}
      - {<<: *key, name: Temp +, text: Temp +, box: [148, 340, 238, 400], on: {press: {when: {handset: on}, set: {power: on}, add: {target: 1}, beep: 2700}}}
      - {<<: *key, name: Timer, text: Timer, box: [42, 435, 132, 495]}
      - {<<: *key, name: Sleep, text: Sleep, box: [148, 435, 238, 495]}
      - {shape: round, box: [2, 540, 278, 718], fill: "#eeeeea", fade: "#cfcfca", border: "#9a9a95"}
  - name: sticky note
    wall: north
    at: [2.63, 1.3]
    size: [0.12, 0.1, 0.002]
    with: remote
    canvas: [300, 250]
    face:
      - {when: {note: shown}, name: note, shape: paper, box: [6, 6, 290, 240], fill: "#fff3a0", text: "Robots must press Timer first"}
