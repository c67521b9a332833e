# The desk moves while a key is held, and its handset moves with it. Neither
# preset is the height that is wanted.
version: 1
device: standing desk
goal: Set the desk to 90 cm
state: {height: 76, preset: none}
starts: [{}, {height: 80}, {height: 102}, {height: 72}, {height: 90}]
success: {height: 90, preset: none}
ranges: {height: {min: 72, max: 108}}
rules:
  - {when: {preset: sit}, after: 250ms, add: {height: -1}}
  - {when: {preset: stand}, after: 250ms, add: {height: 1}}
  - {when: {preset: sit, height: 72}, set: {preset: none}}
  - {when: {preset: stand, height: 108}, set: {preset: none}}
checks:
  - {look_at: the display, says: "90", kind: state, view: {back_up: 0.45}}
wrong_checks:
  - {look_at: the power lamp, lamp: lit, kind: state, view: {back_up: 0.45}}
faults:
  - {kind: miss, chance: 0.2}
  - {kind: person, contacts: 1, after: 500ms, add: {height: -3}, chance: 0.15}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.8, 2.6], wall: "#d8dcd6", floor: "#7b8088", floor_pattern: tiles}
robot: {at: [2, 2.1, 1], tilt: -6}

devices:
  - {furnishing: noticeboard, wall: north, at: [1.8, 1.6], size: [1, 0.6, 0.02]}
  - {furnishing: shelf, wall: north, at: [3, 0.7], size: [0.7, 1.4, 0.3]}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.3], size: [0.8, 0.6, 0.4]}
  - name: desk
    wall: north
    at: [1.8, 0.75]
    size: [1.4, 1.5, 0.7]
    shift: [0.1, 0]
    canvas: [700, 750]
    face:
      - {box: [66, 395, 94, 620], fill: "#8b8e92", move: &rise {value: height, by: [0, -180]}}
      - {box: [606, 395, 634, 620], fill: "#8b8e92", move: *rise}
      - {box: [60, 430, 100, 740], fill: "#3a3d42"}
      - {box: [600, 430, 640, 740], fill: "#3a3d42"}
      - {shape: round, box: [35, 735, 125, 750], fill: "#2a2c30"}
      - {shape: round, box: [575, 735, 665, 750], fill: "#2a2c30"}
      - {box: [268, 350, 292, 390], fill: "#3a3d42", move: *rise}
      - {shape: round, box: [150, 205, 410, 355], fill: "#15171a", finish: gloss, move: *rise}
      - {box: [0, 388, 700, 403], fill: "#c29b68", finish: wood, move: *rise}
  - name: handset
    wall: north
    at: [2.05, 0.85]
    size: [0.2, 0.41, 0.705]
    with: desk
    canvas: [600, 1230]
    face:
      - {shape: round, box: [0, 1082, 600, 1226], fill: "#24262a", finish: gloss, move: &lift {value: height, by: [0, -1080]}}
      - {name: power lamp, shape: led, box: [14, 1146, 30, 1162], lit: {height: ">0"}, move: *lift}
      - {name: display, shape: segments, box: [40, 1106, 210, 1202], text: "{height}", move: *lift}
      - &key {name: Up, icon: up, shape: button, box: [232, 1120, 302, 1188], fill: "#454a52", ink: "#ffffff", move: *lift, repeat: 250ms, on: {press: &up {set: {preset: none}, add: {height: 1}}, hold: *up}}
      - {<<: *key, name: Down, icon: down, box: [322, 1120, 392, 1188], on: {press: &down {set: {preset: none}, add: {height: -1}}, hold: *down}}
      - &preset {name: Sit, text: Sit, shape: button, box: [420, 1120, 490, 1188], fill: "#454a52", ink: "#ffffff", text_size: 20, move: *lift, on: {press: {set: {preset: sit}}}}
      - {<<: *preset, name: Stand, text: Stand, box: [510, 1120, 580, 1188], on: {press: {set: {preset: stand}}}}
