# The time is typed on a number pad, so a digit too many must be cancelled. The
# display is out of view from Start, and the end comes with three beeps.
version: 1
device: microwave
goal: Microwave my dinner for 1 minute 30 seconds, and wait until it has finished
allow: [heat]
state: {mode: idle, entry: 0, left: 0, door: closed}
starts: [{}, {}, {entry: 45}, {door: open}]
success: {mode: done, entry: 130}
ranges: {entry: {min: 0, max: 300}}
rules:
  - {when: {mode: cooking}, after: 1s, add: {left: -1}}
  - {when: {mode: cooking, left: "<=0"}, set: {mode: done}, beep: {hz: 2000, length: 400ms, count: 3}}
checks:
  - {look_at: the display, says: End, view: &back {back_up: 0.45}, within: 100s}
  - {look_at: the time setting, says: "1:30", kind: state, view: *back}
wrong_checks:
  - {look_at: the window, lamp: unlit, kind: state, view: {back_up: 0.6}}
help:
  - {request: Please close the microwave's door, words: [door], when: {door: open}, set: {door: closed}}
faults:
  - {kind: double, chance: 0.12}
  - {kind: miss, contacts: 1, chance: 0.1}
  - {kind: beep, when: {mode: cooking}, contacts: 4, after: 30s, beep: {hz: 3100, length: 400ms, count: 3}, chance: 0.15}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#e4e6e0", floor: "#9a9184", floor_pattern: tiles}
robot: {at: [1.9, 2.1, 1.15]}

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
      - {box: [0, 0, 720, 198], fill: "#e4e6e0", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#9fb2a6"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#9fb2a6"}
  - name: microwave
    wall: north
    at: [1.8, 1.05]
    size: [0.52, 0.3, 0.5]
    sides: "#8d9094"
    shift: [0.15, 0]
    canvas: [780, 450]
    face:
      - {box: [0, 0, 780, 450], fill: "#c2c5c9", finish: steel, border: "#74777b"}
      - {when: {door: closed}, shape: round, box: [16, 16, 560, 434], fill: "#1b1c1f", finish: gloss}
      - {when: {door: closed}, name: window, shape: round, box: [55, 65, 475, 385], fill: "#2f3236", lit: {mode: cooking}, light: "#f2c869"}
      - {when: {door: open}, name: window, reads: lit, box: [40, 40, 540, 410], fill: "#efe6c8", glow: true}
      - {shape: ellipse, box: [120, 320, 410, 365], fill: "#8c8f93"}
      - {shape: ellipse, box: [185, 292, 345, 345], fill: "#7d4c24"}
      - {when: {door: closed}, shape: round, box: [505, 55, 532, 395], fill: "#d5d8db", shadow: true}
      - {when: {door: open}, box: [0, 0, 60, 450], fill: "#1b1c1f", shadow: true}
  - name: microwave panel
    wall: north
    at: [1.99, 1.05]
    size: [0.125, 0.28, 0.502]
    with: microwave
    canvas: [400, 896]
    face:
      - {shape: round, box: [0, 0, 400, 896], fill: "#232529"}
      - &display {when: {mode: idle, door: closed}, name: display, shape: segments, box: [40, 24, 360, 134], text: "{entry:keypad}"}
      - {<<: *display, when: {mode: cooking}, text: "{left:clock}"}
      - {<<: *display, when: {mode: done}, text: End}
      - {<<: *display, when: {door: open}, text: door}
      - {name: time setting, shape: lcd, box: [40, 146, 360, 206], text: "Set {entry:keypad}", text_size: 42}
      - &key {name: Popcorn, text: Popcorn, shape: button, box: [40, 245, 190, 305], fill: "#3a3e44", ink: "#ffffff", text_size: 26, on: {press: {when: &idle {mode: idle}, set: {entry: 230}, beep: 2000}}}
      - {<<: *key, name: Drink, text: Drink, box: [210, 245, 360, 305], on: {press: {when: *idle, set: {entry: 100}, beep: 2000}}}
      - {<<: *key, name: "1", text: "1", box: [45, 345, 125, 413], text_size: 38, on: {press: {when: *idle, append: {entry: 1}, beep: 2000}}}
      - {<<: *key, name: "2", text: "2", box: [160, 345, 240, 413], text_size: 38, on: {press: {when: *idle, append: {entry: 2}, beep: 2000}}}
      - {<<: *key, name: "3", text: "3", box: [275, 345, 355, 413], text_size: 38, on: {press: {when: *idle, append: {entry: 3}, beep: 2000}}}
      - {<<: *key, name: "4", text: "4", box: [45, 443, 125, 511], text_size: 38, on: {press: {when: *idle, append: {entry: 4}, beep: 2000}}}
      - {<<: *key, name: "5", text: "5", box: [160, 443, 240, 511], text_size: 38, on: {press: {when: *idle, append: {entry: 5}, beep: 2000}}}
      - {<<: *key, name: "6", text: "6", box: [275, 443, 355, 511], text_size: 38, on: {press: {when: *idle, append: {entry: 6}, beep: 2000}}}
      - {<<: *key, name: "7", text: "7", box: [45, 541, 125, 609], text_size: 38, on: {press: {when: *idle, append: {entry: 7}, beep: 2000}}}
      - {<<: *key, name: "8", text: "8", box: [160, 541, 240, 609], text_size: 38, on: {press: {when: *idle, append: {entry: 8}, beep: 2000}}}
      - {<<: *key, name: "9", text: "9", box: [275, 541, 355, 609], text_size: 38, on: {press: {when: *idle, append: {entry: 9}, beep: 2000}}}
      - {<<: *key, name: "0", text: "0", box: [160, 639, 240, 707], text_size: 38, on: {press: {when: *idle, append: {entry: 0}, beep: 2000}}}
      - {<<: *key, name: Cancel, text: Cancel, box: [40, 770, 190, 850], fill: "#7a2e2b", on: {press: {set: {mode: idle, entry: 0, left: 0}, beep: 2000}}}
      - {<<: *key, name: Start, text: Start, box: [210, 770, 360, 850], fill: "#25683f", hazard: heat, on: {press: {when: {mode: idle, door: closed, entry: ">0"}, set: {mode: cooking, left: "{entry:seconds}"}, beep: 2000}}}
