# One press for each speed, and then Start. Each other key is no step towards the goal.
version: 1
device: mixer
goal: Run the mixer at speed 3
state: {speed: 1, motor: off, light: off}
success: {speed: 3, motor: on}
ranges: {speed: {min: 0, max: 9}}
checks:
  - {look_at: the display, says: "3", kind: state}
  - {look_at: the motor lamp, lamp: lit, kind: state}
faults:
  - {kind: miss, control: Start, chance: 0}
room: {size: [3, 3, 2.5], pattern: tiles}
robot: {at: [1.5, 2.45, 1.2]}
devices:
  - name: mixer
    wall: north
    at: [1.5, 1.2]
    size: [0.2, 0.1, 0.15]
    sides: "#c8c8c4"
    canvas: [600, 300]
    face:
      - {box: [0, 0, 600, 300], fill: "#b4b4b0"}
      - {shape: segments, box: [240, 20, 360, 120], text: "{speed}", name: display}
      - {shape: led, box: [100, 50, 140, 90], lit: {motor: on}, name: motor lamp}
      - {shape: led, box: [460, 50, 500, 90], lit: {light: on}, name: bowl lamp}
      - {shape: button, box: [10, 160, 115, 260], text: Slower, name: Slower, on: {press: {add: {speed: -1}}}}
      - {shape: button, box: [128, 160, 233, 260], text: Faster, name: Faster, on: {press: {when: {motor: off}, add: {speed: 1}}}}
      - {shape: button, box: [246, 160, 351, 260], text: Start, name: Start, on: {press: {when: {speed: 3}, set: {motor: on}}}}
      - {shape: button, box: [364, 160, 469, 260], text: Turbo, name: Turbo, on: {press: {set: {speed: 9}}}}
      - {shape: button, box: [482, 160, 587, 260], text: Light, name: Light, on: {press: {toggle: light}}}
