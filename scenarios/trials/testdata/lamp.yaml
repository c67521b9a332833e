# A small room, with no checks of its own.
version: 1
goal: Switch the lamp on
state: {power: off, rung: no}
success: {power: on, rung: no}
faults:
  - {kind: miss, chance: 0}
  - {kind: person, contacts: 1, set: {rung: yes}, chance: 0}
room: {size: [2, 2, 2.5], pattern: stripes}
robot: {at: [1, 1.2, 1.2]}
devices:
  - name: panel
    wall: north
    at: [1, 1.2]
    size: [0.24, 0.16, 0.02]
    canvas: [480, 320]
    face:
      - {box: [0, 0, 480, 320], fill: "#e4e4e0", border: "#555555"}
      - {name: lamp, shape: led, box: [210, 60, 270, 120], lit: {power: on}}
      - {name: Power, shape: button, box: [80, 170, 220, 260], text: Power, on: {press: {toggle: power}}}
      - {name: Spare, shape: button, box: [260, 170, 400, 260], text: Spare, on: {press: []}}
