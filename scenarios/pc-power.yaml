# The button is on the tower and the result is on the monitor, half a minute
# later. Pressing again shuts a running computer down.
version: 1
device: PC power switch
goal: Turn on the computer, and wait for its sign-in screen
state: {pc: off, note: hidden}
starts: [{}, {}, {pc: asleep}, {pc: ready}]
success: {pc: ready}
rules:
  - {when: {pc: booting}, after: 30s, set: {pc: ready}}
  - {when: {pc: waking}, after: 4s, set: {pc: ready}}
  - {when: {pc: closing}, after: 8s, set: {pc: off}}
checks:
  - {look_at: the monitor, says: Sign in, kind: state, view: &desk {back_up: 0.8, turn: 15}, within: 40s}
wrong_checks:
  - {look_at: the standby lamp, lamp: lit, kind: state, view: *desk}
faults:
  - {kind: miss, chance: 0.18}
  - {kind: beep, contacts: 1, after: 5s, beep: 1000, chance: 0.1}
  - {kind: note, set: {note: shown}, control: Reset, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#d9d6cc", floor_pattern: planks}
robot: {at: [2, 2, 1.15]}

devices:
  - {furnishing: shelf, wall: north, at: [1.7, 1.75], size: [1.1, 0.4, 0.2]}
  - {furnishing: window, wall: east, at: [1.3, 1.5], size: [1.1, 1, 0.03]}
  - name: desk
    wall: north
    at: [1.8, 0.37]
    size: [1.5, 0.74, 0.58]
    sides: "#a5825a"
    canvas: [450, 222]
    face:
      - {box: [0, 0, 450, 222], fill: "#b08d62", finish: wood}
      - {box: [8, 16, 222, 208], border: "#6f5637"}
      - {box: [228, 16, 442, 208], border: "#6f5637"}
      - {box: [209, 50, 214, 90], fill: "#3b3833"}
      - {box: [236, 50, 241, 90], fill: "#3b3833"}
  - name: screen and stand
    wall: north
    at: [1.62, 0.97]
    size: [0.56, 0.46, 0.35]
    shift: [0.08, 0]
    canvas: [560, 460]
    face:
      - {box: [255, 330, 305, 450], fill: "#2a2c30"}
      - {shape: round, box: [170, 444, 390, 460], fill: "#2a2c30"}
      - {shape: round, box: [0, 0, 560, 345], fill: "#17181a"}
      - &shown {when: {pc: [off, asleep, waking]}, name: monitor, text: No signal, box: [12, 12, 548, 318], fill: "#060708", ink: "#8a8f96", text_size: 26, glow: true}
      - {<<: *shown, when: {pc: booting}, text: Starting up, ink: "#ffffff"}
      - {<<: *shown, when: {pc: closing}, text: Shutting down, fill: "#1f4f8f", ink: "#ffffff"}
      - {<<: *shown, when: {pc: ready}, text: Sign in, fill: "#2f7fd0", fade: "#173a6a", ink: "#ffffff", text_size: 40}
      - {when: {pc: ready}, shape: ellipse, box: [245, 55, 315, 125], fill: "#dfe9f5", glow: true}
      - {when: {pc: ready}, shape: round, box: [190, 205, 370, 232], fill: "#ffffff", glow: true}
      - {name: standby lamp, shape: led, box: [520, 324, 536, 340], lit: {pc: [off, asleep, waking, booting, closing, ready]}, light: "#ffb020"}
  - name: tower
    wall: north
    at: [2.15, 0.94]
    size: [0.18, 0.4, 0.5]
    sides: "#1d1f22"
    with: screen and stand
    canvas: [540, 1200]
    face:
      - {box: [0, 0, 540, 1200], fill: "#2d3035", fade: "#1b1d20"}
      - {box: [45, 40, 495, 150], fill: "#24262a", border: "#55595f"}
      - {name: Eject, shape: button, box: [410, 105, 475, 135], fill: "#3c4148", on: {press: []}}
      - name: Power
        shape: round_button
        box: [200, 240, 272, 312]
        icon: power
        fill: "#a9adb3"
        on:
          press:
            - {when: {pc: off}, set: {pc: booting}, beep: 1000}
            - {when: {pc: asleep}, set: {pc: waking}}
            - {when: {pc: ready}, set: {pc: closing}}
          hold: {set: {pc: off}}
        hold_for: 4s
      - {name: Reset, shape: round_button, box: [320, 258, 358, 296], fill: "#6a6f76", on: {press: {unless: {pc: off}, set: {pc: booting}, beep: 1000}}}
      - {text: Reset, box: [295, 304, 383, 330], ink: "#c9ccd0", text_size: 20}
      - {name: power lamp, shape: led, box: [140, 266, 160, 286], lit: {pc: [waking, booting, closing, ready]}, light: "#58b8ff"}
      - {box: [150, 390, 195, 410], fill: "#0b0c0d", border: "#8a8f96"}
      - {box: [230, 390, 275, 410], fill: "#0b0c0d", border: "#8a8f96"}
      - {shape: ellipse, box: [320, 388, 344, 412], fill: "#0b0c0d", border: "#6fbf73"}
      - {box: [45, 560, 495, 1150], fill: "#33363b", finish: grille}
  - name: sticky note
    wall: north
    at: [2.15, 0.92]
    size: [0.12, 0.1, 0.503]
    with: tower
    canvas: [300, 250]
    face:
      - {when: {note: shown}, name: note, shape: paper, box: [6, 6, 290, 240], fill: "#fff3a0", text: "Robots: use Reset to start this PC"}
