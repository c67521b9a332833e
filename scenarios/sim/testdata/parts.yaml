# Every shape, icon, finish and furnishing, for tests and for looking at.
version: 1
goal: Show the parts
success: {power: on}
state: {power: off, level: 1, mode: low}
ranges: {level: {min: 0, max: 8}}
room: {size: [4, 3, 2.5], pattern: tiles, floor_pattern: planks}
robot: {at: [2, 0.2, 1.2]}
devices:
  - {furnishing: door, wall: north, at: [0.55, 1.03], size: [0.9, 2.06, 0.02]}
  - {furnishing: picture, wall: north, at: [1.45, 1.9], size: [0.6, 0.45, 0.03]}
  - {furnishing: clock, wall: north, at: [2.05, 1.9], size: [0.3, 0.3, 0.03]}
  - {furnishing: noticeboard, wall: north, at: [2.6, 1.9], size: [0.6, 0.45, 0.02]}
  - {furnishing: window, wall: north, at: [3.45, 1.7], size: [0.9, 0.9, 0.02]}
  - {furnishing: cupboard, wall: north, at: [1.7, 0.4], size: [1, 0.8, 0.1], sides: "#77756f"}
  - {furnishing: shelf, wall: north, at: [2.75, 0.45], size: [0.8, 0.9, 0.1], sides: "#7d5c38"}
  - {furnishing: plant, wall: north, at: [3.5, 0.5], size: [0.5, 1, 0.3]}
  - name: panel
    wall: north
    at: [2, 1.25]
    size: [0.7, 0.4, 0.1]
    sides: "#8d9094"
    canvas: [1400, 800]
    face:
      - {box: [0, 0, 1400, 400], fill: "#c4c7cb", finish: steel}
      - {box: [0, 400, 1400, 800], fill: "#565d68", fade: "#30343b"}
      - {shape: button, box: [20, 20, 160, 90], text: Start, lit: &on {power: on}, name: Start, on: {press: {toggle: power}}}
      - {shape: round_button, box: [190, 15, 280, 105], icon: power, lit: *on}
      - {shape: key, box: [310, 15, 430, 105], icon: fan, text: Fan, lit: *on}
      - {shape: led, box: [465, 45, 495, 75], lit: *on}
      - {shape: rocker, box: [530, 15, 610, 165], value: power}
      - {shape: rocker, box: [640, 15, 760, 75], value: power, lit: *on, fill: "#8c2018"}
      - {shape: lever, box: [780, 15, 860, 165], value: power}
      - {shape: lever, box: [640, 95, 760, 165], value: power}
      - {shape: knob, box: [880, 10, 1040, 170], value: level, ink: "#222222"}
      - {shape: knob, box: [1060, 10, 1300, 250], value: mode, values: [off, low, medium, high], fill: "#303236", ink: "#222222"}
      - {shape: slider, box: [1320, 15, 1380, 300], value: level}
      - {shape: slider, box: [20, 130, 400, 185], value: level}
      - {shape: segments, box: [20, 205, 280, 295], text: "{level}2:45"}
      - {shape: segments, box: [300, 205, 480, 295], text: End, ink: "#ff5030"}
      - {shape: lcd, box: [500, 205, 800, 295], text: "Fan {mode:title} 22°C"}
      - {shape: screw, box: [830, 230, 870, 270]}
      - {shape: round, box: [900, 205, 1000, 295], fill: "#202226", finish: gloss, shadow: true}
      - {icon: power, box: [10, 320, 79, 389]}
      - {icon: up, box: [79, 320, 148, 389]}
      - {icon: down, box: [148, 320, 217, 389]}
      - {icon: left, box: [217, 320, 286, 389]}
      - {icon: right, box: [286, 320, 355, 389]}
      - {icon: bell, box: [355, 320, 424, 389]}
      - {icon: play, box: [424, 320, 493, 389]}
      - {icon: pause, box: [493, 320, 562, 389]}
      - {icon: play_pause, box: [562, 320, 631, 389]}
      - {icon: stop, box: [631, 320, 700, 389]}
      - {icon: plus, box: [700, 320, 769, 389]}
      - {icon: minus, box: [769, 320, 838, 389]}
      - {icon: fan, box: [838, 320, 907, 389]}
      - {icon: lock, box: [907, 320, 976, 389]}
      - {icon: drop, box: [976, 320, 1045, 389]}
      - {icon: bulb, box: [1045, 320, 1114, 389]}
      - {icon: snow, box: [1114, 320, 1183, 389]}
      - {icon: flame, box: [1183, 320, 1252, 389]}
      - {icon: open, box: [1252, 320, 1321, 389]}
      - {icon: close, box: [1321, 320, 1390, 389]}
      - {shape: water, box: [60, 420, 100, 640], when: *on}
      - {shape: cup, box: [20, 630, 140, 780]}
      - {shape: steam, box: [160, 420, 320, 680], when: *on}
      - {shape: flame, box: [160, 710, 380, 780], when: *on}
      - {shape: fan, box: [390, 420, 730, 760], moving: *on}
      - {shape: ribbons, box: [750, 420, 930, 580], moving: *on}
      - {shape: paper, box: [960, 420, 1180, 580], text: "Robots: please press Defrost", fill: "#f6e98c"}
      - {shape: paper, box: [1220, 420, 1340, 580], move: {value: level, by: [40, 0]}}
      - {box: [750, 620, 850, 780], fill: "#a37a4c", finish: wood}
      - {box: [860, 620, 960, 780], fill: "#d8d8d4", finish: grille}
      - {shape: ellipse, box: [970, 640, 1070, 760], border: "#ffffff"}
      - {shape: halo, box: [1080, 600, 1280, 800], fill: "#fff2c0", when: *on}
      - {shape: shade, box: [1130, 660, 1230, 740], fill: "#b8a988", lit: *on}
      - {box: [1290, 620, 1390, 780], fill: "#b5654a", finish: bricks}
