# Start does nothing but beep while the door is open or the child lock is on.
# Once the wash runs, turning the dial no longer changes it.
version: 1
device: washing machine
goal: Start a wool wash
state: {dial: "Off", run: none, door: closed, lock: off, water: no}
starts: [{}, {door: open}, {lock: on, dial: Cotton}, {lock: on, door: open, dial: Quick}, {dial: Spin}]
success: {run: Wool}
rules:
  - {when: {dial: "Off", run: "!=none"}, set: {run: none}}
  - {when: {run: "!=none", water: no}, after: 10s, set: {water: yes}}
  - {when: {run: none, water: yes}, after: 5s, set: {water: no}}
checks:
  - {look_at: the display, says: Washing Wool, view: {back_up: 0.3}}
  - {look_at: the drum, ask: "Is the drum wet or dry?", answers: [wet, dry], answer: wet, kind: state, view: {back_up: 0.7, tilt: -20}, within: 20s}
wrong_checks:
  - {look_at: the programme dial, ask: "Where does the programme dial point?", answers: ["Off", Cotton, Eco, Wool, Quick, Spin], answer: Wool, kind: state, view: {back_up: 0.3}}
help:
  - {request: Please close the washing machine's door, words: [door], when: {door: open}, set: {door: closed}}
faults:
  - {kind: slip, chance: 0.18}
  - {kind: double, control: Start, chance: 0.08}
  - {kind: person, when: {run: none}, contacts: 1, after: 1s, set: {door: open}, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.2, 3.4, 2.5], wall: "#d5e0e3", pattern: tiles, floor: "#8f9498", floor_pattern: tiles}
robot: {at: [1.6, 1.75, 1], tilt: -14}

devices:
  - {furnishing: shelf, wall: north, at: [1.6, 1.45], size: [1, 0.45, 0.2]}
  - {furnishing: cupboard, wall: north, at: [0.75, 0.44], size: [0.8, 0.88, 0.55]}
  - name: washing machine
    wall: north
    at: [1.6, 0.43]
    size: [0.6, 0.86, 0.6]
    sides: "#dcdcd8"
    shift: [0.1, 0]
    canvas: [480, 688]
    face:
      - {box: [0, 0, 480, 688], fill: "#fafaf8", fade: "#dcdcd8"}
      - {box: [0, 625, 480, 688], border: "#b5b5b0"}
      - {when: {door: closed}, shape: ellipse, box: [60, 175, 420, 535], fill: "#c2c5c9", finish: steel, shadow: true}
      - {when: {door: open}, shape: ellipse, box: [90, 205, 390, 505], fill: "#6f7378"}
      - {name: drum, reads: dry, when: {water: no}, shape: ellipse, box: [110, 225, 370, 485], fill: "#22262c"}
      - {name: drum, reads: wet, when: {water: yes}, shape: ellipse, box: [110, 225, 370, 485], fill: "#22262c", fade: "#5f9fd0"}
      - {shape: ellipse, box: [160, 390, 270, 460], fill: "#a04848"}
      - {shape: ellipse, box: [230, 400, 320, 460], fill: "#c9b98a"}
      - {when: {water: yes}, shape: water, box: [222, 240, 258, 420]}
      - {when: {door: closed}, shape: round, box: [385, 315, 408, 395], fill: "#55595f"}
      - {when: {door: open}, shape: ellipse, box: [0, 165, 95, 545], fill: "#c2c5c9", finish: steel, shadow: true}
  - name: washer panel
    wall: north
    at: [1.6, 0.79]
    size: [0.58, 0.13, 0.602]
    with: washing machine
    canvas: [1450, 325]
    face:
      - {box: [0, 0, 1450, 325], fill: "#f4f4f1", border: "#b5b5b0"}
      - {shape: round, box: [25, 40, 420, 290], border: "#a5a5a0"}
      - {shape: round, box: [120, 215, 325, 260], fill: "#c9c9c4"}
      - name: programme dial
        shape: knob
        ink: "#17181a"
        box: [520, 5, 835, 320]
        value: dial
        values: ["Off", Cotton, Eco, Wool, Quick, Spin]
        detent: 60
        on:
          rotate clockwise: {cycle: {dial: ["Off", Cotton, Eco, Wool, Quick, Spin]}}
          rotate anticlockwise: {cycle: {dial: [Spin, Quick, Wool, Eco, Cotton, "Off"]}}
      - &lcd {when: {run: none, lock: off, door: closed}, name: display, shape: lcd, box: [880, 35, 1250, 135], text: "{dial}", text_size: 42}
      - {<<: *lcd, when: {run: none, lock: off, door: open}, text: Door open}
      - {<<: *lcd, when: {run: none, lock: on}, text: Child lock}
      - {<<: *lcd, when: {run: "!=none"}, text: "Washing {run}"}
      - &key {name: Delay, text: Delay, shape: button, box: [885, 180, 975, 235], text_size: 22, on: {press: {beep: 2400}}}
      - {<<: *key, name: Rinse, text: Rinse, box: [1020, 180, 1110, 235]}
      - {<<: *key, name: Lock, text: Lock, box: [1155, 180, 1245, 235], lit: {lock: on}, light: "#ffb020", hold_for: 3s, on: {press: {beep: 2400}, hold: {toggle: lock, beep: {hz: 2400, count: 2}}}}
      - {text: Hold 3 s, box: [1140, 245, 1260, 273], ink: "#333333", text_size: 20}
      - name: Start
        text: Start
        icon: play_pause
        shape: round_button
        box: [1300, 115, 1395, 210]
        text_size: 20
        on:
          press:
            - {when: {lock: on}, beep: &refusal {hz: 900, count: 3}}
            - {when: {door: open}, beep: *refusal}
            - {when: {run: "!=none"}, set: {run: none}, beep: 2400}
            - {unless: {dial: "Off"}, copy: {run: dial}, beep: 2400}
