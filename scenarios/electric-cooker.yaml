# Menu does nothing while a programme runs, so a wrong one must be cancelled
# and the right one chosen afresh.
version: 1
device: electric cooker
goal: Have the rice cooker cook on its brown rice programme
allow: [heat]
state: {mode: cooking, menu: porridge, lid: closed}
starts: [{}, {menu: white}, {mode: idle, menu: white}, {mode: idle, menu: white, lid: open}, {menu: brown}]
success: {mode: cooking, menu: brown}
checks:
  - {look_at: the display, says: Cooking, kind: state, view: &back {back_up: 0.15}}
  - {look_at: the brown rice lamp, lamp: lit, kind: state, view: *back}
wrong_checks:
  - {look_at: the display, says: Cooking, kind: state, view: *back}
help:
  - {request: Please close the cooker's lid, words: [lid], when: {lid: open}, set: {lid: closed}}
faults:
  - {kind: double, control: Menu, chance: 0.2}
  - {kind: miss, chance: 0.1}
  - {kind: person, when: {mode: idle}, contacts: 2, after: 1s, set: {menu: steam}, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#cfdccf", floor: "#9a9184", floor_pattern: tiles}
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
      - {box: [0, 0, 720, 198], fill: "#cfdccf", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#d8d2c4"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#d8d2c4"}
  - name: rice cooker
    wall: north
    at: [1.8, 1.06]
    size: [0.3, 0.32, 0.5]
    shift: [0.15, 0]
    canvas: [900, 960]
    face:
      - {when: {lid: open}, shape: ellipse, box: [70, 0, 830, 380], fill: "#b9bdc2", finish: steel, border: "#55595f"}
      - {when: {lid: closed}, shape: round, box: [370, 150, 530, 220], fill: "#55595f"}
      - {when: {lid: closed}, shape: ellipse, box: [20, 185, 880, 440], fill: "#f4f1ea", border: "#a5a29a"}
      - {shape: round, box: [10, 310, 890, 955], fill: "#faf7f0", fade: "#d9d5cb", border: "#a5a29a"}
      - {shape: round, box: [140, 390, 760, 890], fill: "#4a3b38", finish: gloss}
      - &lcd {when: {mode: cooking}, name: display, shape: lcd, box: [280, 420, 620, 520], text: Cooking, text_size: 48}
      - {<<: *lcd, when: {mode: idle, lid: closed}, text: Choose}
      - {<<: *lcd, when: {mode: idle, lid: open}, text: Lid open}
      - &led {name: white rice lamp, shape: led, box: [222, 565, 248, 591], lit: {menu: white}, light: "#ff8020"}
      - {<<: *led, name: quick lamp, box: [330, 565, 356, 591], lit: {menu: quick}}
      - {<<: *led, name: brown rice lamp, box: [438, 565, 464, 591], lit: {menu: brown}}
      - {<<: *led, name: porridge lamp, box: [546, 565, 572, 591], lit: {menu: porridge}}
      - {<<: *led, name: steam lamp, box: [654, 565, 680, 591], lit: {menu: steam}}
      - &label {text: White, box: [181, 602, 289, 632], ink: "#f4f1ea", text_size: 22}
      - {<<: *label, text: Quick, box: [289, 602, 397, 632]}
      - {<<: *label, text: Brown, box: [397, 602, 505, 632]}
      - {<<: *label, text: Porridge, box: [505, 602, 613, 632]}
      - {<<: *label, text: Steam, box: [613, 602, 721, 632]}
      - &key {name: Cancel, text: Cancel, shape: button, box: [200, 730, 330, 802], text_size: 28, on: {press: {set: {mode: idle, menu: white}, beep: 2300}}}
      - {<<: *key, name: Menu, text: Menu, box: [385, 730, 515, 802], on: {press: {when: {mode: idle}, cycle: {menu: [white, quick, brown, porridge, steam]}, beep: 2300}}}
      - {<<: *key, name: Start, text: Start, box: [570, 730, 700, 802], fill: "#e8873a", hazard: heat, on: {press: {when: {lid: closed}, set: {mode: cooking}, beep: 2300}}}
