# The display shows a new temperature at once, and goes back to the stored one
# unless Set is pressed within 5 s of the last key.
version: 1
device: wine cooler
goal: Set the wine cooler to 8 degrees
state: {stored: 12, draft: 12, countdown: 0}
starts: [{}, {stored: 6, draft: 6}, {stored: 9, draft: 9}, {stored: 8, draft: 8}]
success: {stored: 8}
ranges: {stored: {min: 5, max: 18}, draft: {min: 5, max: 18}, countdown: {min: 0, max: 5}}
rules:
  - {when: {countdown: ">0"}, after: 1s, add: {countdown: -1}}
  - {when: {countdown: 0, draft: "!={stored}"}, copy: {draft: stored}}
checks:
  - {look_at: the display, is: "8", kind: state, for: 10s}
wrong_checks:
  - {look_at: the display, is: "8", kind: state}
faults:
  - {kind: miss, control: Set, chance: 0.2}
  - {kind: double, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.2, 3, 2.5], wall: "#d8cdbd", pattern: bricks}
robot: {at: [1.6, 1.85, 1.2]}

devices:
  - {furnishing: cupboard, wall: north, at: [0.8, 0.9], size: [0.8, 1.8, 0.3]}
  - name: cabinet
    wall: north
    at: [1.6, 0.65]
    size: [0.5, 1.3, 0.3]
    sides: "#303236"
    shift: [0.08, 0]
    canvas: [250, 650]
    face:
      - {box: [0, 0, 250, 650], fill: "#b9bcc0", finish: steel}
      - {box: [20, 100, 230, 630], fill: "#2b1d20", fade: "#171214", finish: planks}
  - name: cooler
    with: cabinet
    wall: north
    at: [1.6, 1.21]
    size: [0.3, 0.12, 0.305]
    canvas: [600, 240]
    face:
      - {box: [0, 0, 600, 240], fill: "#1d1f23", border: "#55585e"}
      - {name: display, shape: segments, box: [220, 20, 380, 120], text: "{draft}"}
      - {box: [385, 40, 445, 100], text: °C, ink: "#d8dbe0"}
      - {name: Colder, text: Colder, shape: button, box: [30, 145, 190, 220], on: {press: {add: {draft: -1}, set: {countdown: 5}, beep: 2600}}}
      - {name: Set, text: Set, shape: button, box: [220, 145, 380, 220], on: {press: {copy: {stored: draft}, set: {countdown: 0}, beep: 2600}}}
      - {name: Warmer, text: Warmer, shape: button, box: [410, 145, 570, 220], on: {press: {add: {draft: 1}, set: {countdown: 5}, beep: 2600}}}
