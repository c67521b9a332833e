# A control for each gesture and effect, and a fault of each kind.
version: 1
goal: Try the controls
success: {level: ">=3", lamp: on}
state: {lamp: on, level: 0, hour: 22, entry: 0, seconds: 0, saved: 0, mode: cool, lock: off, cup: absent, note: hidden, timer: off}
starts: [{}, {mode: dry}]
ranges: {level: {min: 0, max: 9}, hour: {min: 0, max: 23, wrap: true}, entry: {min: 0, max: 999}}
rules:
  - {when: {timer: on}, after: 3m, set: {timer: done}}
  - {when: {timer: done}, set: {timer: off}, beep: {hz: 2400, length: 300ms, count: 3}}
help:
  - {request: Please put a cup there, words: glass, when: {cup: absent}, set: {cup: present}}
faults:
  - {kind: miss, control: Hour, contacts: 1, chance: 0}
  - {kind: double, control: Hour, chance: 0}
  - {kind: slip, chance: 0}
  - {kind: dead, device: panel, chance: 0}
  - {kind: person, contacts: 1, after: 2s, set: {mode: heat}, chance: 0}
  - {kind: person, name: patient, after: 1s, when: {lock: on}, set: {mode: heat}, chance: 0}
  - {kind: beep, after: 5s, beep: 3100, chance: 0}
  - {kind: note, set: {note: shown}, control: Alarm, chance: 0.5}
room:
  size: [3, 3, 2.5]
  pattern: tiles
  light: [{when: {lamp: off}, level: 0.45}]
robot: {at: [1.5, 2.6, 1.2]}
devices:
  - name: panel
    wall: north
    at: [1.5, 1.2]
    size: [0.2, 0.1, 0.05]
    sides: "#888888"
    shift: [0.02, 0.02]
    canvas: [400, 200]
    face:
      - {box: [0, 0, 400, 200], fill: "#c4c7cb"}
      - {name: Lamp, shape: rocker, value: lamp, box: [10, 10, 70, 90], on: {press: {toggle: lamp}}}
      - {name: Hour, shape: button, box: [90, 10, 150, 90], reads: "{hour} h", on: {press: {add: {hour: 1}}}}
      - {name: Five, shape: button, box: [170, 10, 230, 90], on: {press: {append: {entry: 5}, beep: 1500}}}
      - {name: Start, shape: button, box: [250, 10, 310, 90], on: {press: {copy: {saved: entry}, set: {seconds: "{entry:seconds}", timer: on}}}}
      - {name: Mode, shape: button, box: [330, 10, 390, 90], hold_for: 3s, on: {press: {when: {lock: off}, cycle: {mode: [cool, heat, dry]}}, hold: {toggle: lock}}}
      - {name: Dial, shape: knob, value: level, box: [10, 110, 80, 190], detent: 30, on: {rotate clockwise: {add: {level: 1}}, rotate anticlockwise: {add: {level: -1}}}}
      - {name: Slide, shape: slider, value: level, box: [90, 120, 230, 180], step: 0.01, on: {swipe right: {add: {level: 1}}}}
      - {name: Raise, shape: button, box: [250, 110, 310, 190], repeat: 500ms, on: {hold: {add: {level: 1}}}}
      - {name: Alarm, shape: button, box: [330, 110, 390, 190], hazard: alarm, on: {press: []}}
  - name: overlay
    wall: north
    at: [1.5, 1.2]
    size: [0.3, 0.16, 0.06]
    with: panel
    canvas: [300, 160]
    face:
      - {name: steam, shape: steam, when: {mode: heat}, box: [0, 0, 45, 160], fill: "#404040"}
      - {name: marker, shape: led, box: [270, 130, 290, 150], move: {value: level, by: [0, -90]}}
  - name: cooler
    wall: west
    at: [1.5, 1.85]
    size: [0.6, 0.3, 0.2]
    sides: "#eeeeee"
    canvas: [120, 60]
    face:
      - {name: High, box: [0, 0, 120, 60], fill: "#ffffff", on: {press: []}}
