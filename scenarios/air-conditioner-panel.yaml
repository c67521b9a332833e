# A wired controller. Mode and Fan each go round a list, so one press too many
# means going round again.
version: 1
device: air-conditioner panel
goal: Run the air conditioning in Dry mode with the fan on Low
state: {power: off, mode: cool, fan: auto, target: 24}
starts: [{}, {power: on, mode: vent}, {power: on, fan: high}, {mode: dry, fan: low}, {power: on, mode: dry, fan: low}]
success: {power: on, mode: dry, fan: low}
ranges: {target: {min: 20, max: 27}}
checks:
  - {look_at: the display, says: [Dry, Low], kind: state}
wrong_checks:
  - {look_at: the run lamp, lamp: lit, kind: state}
faults:
  - {kind: double, chance: 0.15}
  - {kind: miss, contacts: 1, chance: 0.12}
  - {kind: person, contacts: 1, after: 1s, set: {mode: auto}, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [4, 3.5, 2.6], wall: "#dfe0da", floor: "#6f7780", floor_pattern: tiles}
robot: {at: [2, 2.55, 1.3]}

devices:
  - {furnishing: noticeboard, wall: north, at: [1.35, 1.4], size: [0.7, 0.55, 0.02]}
  - {furnishing: door, wall: north, at: [2.85, 1.03], size: [0.9, 2.06, 0.02]}
  - {furnishing: window, wall: west, at: [2, 1.5], size: [1.4, 1.1, 0.03]}
  - name: controller
    wall: north
    at: [2, 1.4]
    size: [0.12, 0.12, 0.018]
    sides: "#cfcfca"
    shift: [0.1, 0.08]
    canvas: [600, 600]
    face:
      - {box: [0, 0, 600, 600], fill: "#f8f8f4", fade: "#e2e2dd", border: "#b0b0aa"}
      - &lcd {when: {power: on}, name: display, shape: lcd, box: [50, 50, 550, 270], text: "{mode:title}  {target}°C  Fan {fan:title}", text_size: 38}
      - {<<: *lcd, when: {power: off}, text: "Off"}
      - {name: run lamp, shape: led, box: [465, 292, 495, 322], lit: {power: on}}
      - {name: On/Off, shape: round_button, box: [420, 340, 540, 460], icon: power, on: {press: {toggle: power, beep: 3000}}}
      - &key {name: Mode, text: Mode, shape: button, box: [50, 335, 190, 415], text_size: 34, on: {press: {when: {power: on}, cycle: {mode: [auto, cool, dry, vent]}, beep: 3000}}}
      - {<<: *key, name: Fan, text: Fan, box: [50, 460, 190, 540], on: {press: {when: {power: on}, cycle: {fan: [auto, high, medium, low]}, beep: 3000}}}
      - {<<: *key, name: Temp +, text: Temp +, box: [230, 335, 370, 415], on: {press: {when: {power: on}, add: {target: 1}, beep: 3000}}}
      - {<<: *key, name: Temp -, text: Temp -, box: [230, 460, 370, 540], on: {press: {when: {power: on}, add: {target: -1}, beep: 3000}}}
