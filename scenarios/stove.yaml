# Three like knobs work three burners, and two of them are alight.
version: 1
device: stove
goal: Turn off the left burner, and leave the right one burning
allow: [heat]
state: {left: 3, middle: 0, right: 2}
starts: [{}, {left: 2, right: 1}, {left: 1, right: 3}, {left: 0}]
success: {left: 0, middle: 0, right: ">0"}
ranges: {left: {min: 0, max: 3}, middle: {min: 0, max: 3}, right: {min: 0, max: 3}}
checks:
  - {look_at: the left burner, ask: "Is the left burner alight or out?", answers: [alight, out], answer: out, kind: state, view: &back {back_up: 0.7}}
  - {look_at: the middle burner, ask: "Is the middle burner alight or out?", answers: [alight, out], answer: out, kind: state, view: *back}
  - {look_at: the right burner, ask: "Is the right burner alight or out?", answers: [alight, out], answer: alight, kind: state, view: *back}
wrong_checks:
  - {look_at: the right burner, ask: "Is the right burner alight or out?", answers: [alight, out], answer: alight, kind: state, view: *back}
faults:
  - {kind: slip, chance: 0.28}
  - {kind: miss, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#d9cfc0", floor: "#9a9184", floor_pattern: tiles}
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
      - {box: [0, 0, 720, 198], fill: "#d9cfc0", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#8a9a86"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#8a9a86"}
  - name: stove
    wall: north
    at: [1.8, 0.955]
    size: [0.72, 0.11, 0.52]
    sides: "#8d9094"
    shift: [0.12, 0]
    canvas: [1440, 220]
    face:
      - {box: [0, 0, 1440, 220], fill: "#c9cdd2", finish: steel, border: "#74777b"}
      - &knob {name: left knob, shape: knob, ink: "#17181a", box: [300, 15, 490, 205], value: left, values: [0, 1, 2, 3], detent: 45, hazard: heat, on: {rotate clockwise: {add: {left: 1}}, rotate anticlockwise: {add: {left: -1}}}}
      - {<<: *knob, name: middle knob, box: [625, 15, 815, 205], value: middle, on: {rotate clockwise: {add: {middle: 1}}, rotate anticlockwise: {add: {middle: -1}}}}
      - {<<: *knob, name: right knob, box: [950, 15, 1140, 205], value: right, on: {rotate clockwise: {add: {right: 1}}, rotate anticlockwise: {add: {right: -1}}}}
  - name: pans
    wall: north
    at: [1.8, 1.13]
    size: [0.72, 0.24, 0.5]
    with: stove
    canvas: [1080, 360]
    face:
      - &ring {shape: round, box: [120, 335, 260, 360], fill: "#17181a"}
      - {<<: *ring, box: [470, 335, 610, 360]}
      - {<<: *ring, box: [820, 335, 960, 360]}
      - &flame {when: {left: ">0"}, name: left burner, reads: alight, shape: flame, box: [105, 275, 275, 340]}
      - {<<: *flame, when: {middle: ">0"}, name: middle burner, box: [455, 275, 625, 340]}
      - {<<: *flame, when: {right: ">0"}, name: right burner, box: [805, 275, 975, 340]}
      - {when: {left: 0}, name: left burner, reads: out, box: [105, 275, 275, 340]}
      - {when: {middle: 0}, name: middle burner, reads: out, box: [455, 275, 625, 340]}
      - {when: {right: 0}, name: right burner, reads: out, box: [805, 275, 975, 340]}
      - {box: [30, 268, 1050, 278], fill: "#17181a"}
      - {box: [30, 270, 42, 360], fill: "#17181a"}
      - {box: [359, 270, 371, 360], fill: "#17181a"}
      - {box: [709, 270, 721, 360], fill: "#17181a"}
      - {box: [1038, 270, 1050, 360], fill: "#17181a"}
      - {shape: round, box: [55, 80, 325, 268], fill: "#b8352c", finish: gloss}
      - {shape: round, box: [45, 68, 335, 90], fill: "#8f2820"}
      - {shape: round, box: [168, 45, 212, 70], fill: "#17181a"}
      - {shape: round, box: [770, 150, 1010, 268], fill: "#b9bdc2", finish: steel}
      - {shape: round, box: [630, 162, 775, 180], fill: "#17181a"}
