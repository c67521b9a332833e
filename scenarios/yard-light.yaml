# While its sensor is on, the floodlight sees the robot and comes back 15 s after it is switched off.
version: 1
device: light switch
goal: Switch the floodlight off for the night
state: {light: on, sensor: on}
starts: [{}, {}, {sensor: off}, {light: off, sensor: off}]
success: {light: off, sensor: off}
rules:
  - {when: {light: off, sensor: on}, after: 15s, set: {light: on}}
checks:
  - {look_at: the floodlight, lamp: unlit, kind: state, view: &up {back_up: 1, tilt: 22}, for: 20s}
wrong_checks:
  - {look_at: the floodlight, lamp: unlit, kind: state, view: *up}
faults:
  - {kind: miss, chance: 0.2}
  - {kind: double, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [4, 4, 2.8], wall: "#b9856a", floor: "#77797b", pattern: bricks, floor_pattern: tiles, light: [{when: {light: off}, level: 0.55}]}
robot: {at: [2, 3.1, 1.25]}

devices:
  - {furnishing: door, wall: north, at: [1.2, 1.03], size: [0.9, 2.06, 0.02]}
  - {furnishing: window, wall: north, at: [3.05, 1.5], size: [1, 0.9, 0.03]}
  - name: bracket
    wall: north
    at: [2, 2]
    size: [0.34, 0.22, 0.1]
    sides: "#2a2c2f"
    canvas: [340, 220]
    face:
      - {box: [0, 0, 340, 220], fill: "#2f3236"}
      - {name: floodlight, shape: round, box: [25, 25, 315, 195], fill: "#8f9298", light: "#fffdf0", lit: {light: on}}
  - name: switch box
    wall: north
    at: [2, 1.25]
    size: [0.12, 0.17, 0.04]
    sides: "#9da1a6"
    shift: [0.1, 0.06]
    canvas: [300, 425]
    face:
      - {box: [0, 0, 300, 425], fill: "#c9cdd1", fade: "#b1b5ba", border: "#85898e"}
      - {name: Light, text: Light, shape: button, box: [50, 45, 250, 155], text_size: 42, on: {press: {toggle: light}}}
      - {name: Sensor, text: Sensor, shape: button, box: [50, 205, 250, 315], text_size: 42, on: {press: {toggle: sensor}}}
      - {name: sensor lamp, shape: led, box: [130, 345, 170, 385], light: "#ffb020", lit: {sensor: on}}
