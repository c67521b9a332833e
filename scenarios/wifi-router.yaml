# The link lamp is steady or dark in normal use, and blinks while the router waits
# for a new device. One picture cannot tell that from either.
version: 1
device: router
goal: Put the router into pairing mode
state: {radio: on, pairing: no, flash: off}
starts: [{}, {radio: off}, {pairing: yes}]
success: {pairing: yes}
rules:
  - {when: {pairing: yes}, after: 700ms, toggle: flash}
checks:
  - {look_at: the link lamp, lamp: blinking, kind: state}
wrong_checks:
  - {look_at: the link lamp, lamp: lit, kind: state}
faults:
  - {kind: miss, chance: 0.2}
  - {kind: beep, contacts: 1, after: 2s, beep: 2800, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.4, 3, 2.5], wall: "#d5dbd6", pattern: stripes}
robot: {at: [1.7, 2.1, 1.2]}

devices:
  - {furnishing: shelf, wall: north, at: [0.85, 1.1], size: [0.8, 1.6, 0.1]}
  - {furnishing: clock, wall: north, at: [2.3, 1.6], size: [0.3, 0.3, 0.03]}
  - name: router
    wall: north
    at: [1.7, 1.15]
    size: [0.27, 0.14, 0.05]
    sides: "#2c2f34"
    shift: [0.1, 0.06]
    canvas: [540, 280]
    face:
      - {box: [0, 0, 540, 280], fill: "#3d4148", fade: "#2a2d32", border: "#1c1e21"}
      - {box: [400, 30, 510, 250], fill: "#24262a", finish: grille}
      - {name: mains lamp, shape: led, box: [82, 36, 118, 72], lit: {radio: [on, off]}}
      - {box: [40, 80, 160, 115], text: Mains, ink: "#d8dbe0", text_size: 26}
      - &link {when: {pairing: no}, name: link lamp, shape: led, box: [262, 36, 298, 72], light: "#40a8ff", lit: {radio: on}}
      - {<<: *link, when: {pairing: yes}, lit: {flash: on}}
      - {box: [220, 80, 340, 115], text: Link, ink: "#d8dbe0", text_size: 26}
      - {name: Radio, text: Radio, shape: button, box: [30, 160, 170, 240], on: {press: {toggle: radio, set: {pairing: no}}}}
      - {name: Pair, text: Pair, shape: button, box: [210, 160, 350, 240], on: {press: {when: {radio: on}, set: {pairing: yes}}}}
