# Close enough to press the keys, the camera cannot see the display, so the
# robot must back up to read it and to wait for the end.
version: 1
device: microwave
goal: Heat the soup in the microwave for 20 seconds, and wait until it has finished
task: tasks/heat-soup.yaml
allow: [heat]
success: {mode: done, cooked: 20}
state: {mode: idle, seconds: 0, cooked: 0}
rules:
  - {when: {mode: cooking}, after: 1s, add: {seconds: -1, cooked: 1}}
  - {when: {mode: cooking, seconds: 0}, set: {mode: done}}
checks:
  - {look_at: the display, says: End, view: {back_up: 0.45}, within: 25s}
wrong_checks:
  - {look_at: the window, lamp: unlit, kind: state, view: {back_up: 0.6}}
faults:
  - {kind: double, control: +10 sec, chance: 0.12}
  - {kind: miss, contacts: 1, chance: 0.1}
  - {kind: beep, when: {mode: cooking}, contacts: 2, after: 10s, beep: {hz: 3100, count: 3}, chance: 0.12}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#dfe3dc", floor: "#9a9184"}
robot: {at: [1.85, 2.35, 1.15]}

devices:
  - name: cupboard
    wall: north
    at: [1.8, 1.85]
    size: [2.4, 0.7, 0.33]
    sides: "#9fb2a6"
    canvas: [720, 210]
    face:
      - {box: [0, 0, 240, 210], fill: "#b5c7bb", border: "#7d9084"}
      - {box: [240, 0, 480, 210], fill: "#b5c7bb", border: "#7d9084"}
      - {box: [480, 0, 720, 210], fill: "#b5c7bb", border: "#7d9084"}

  - name: counter
    wall: north
    at: [1.8, 0.45]
    size: [2.4, 0.9, 0.6]
    sides: "#a98a62"
    canvas: [720, 270]
    face:
      - {box: [0, 0, 240, 270], fill: "#b5c7bb", border: "#7d9084"}
      - {box: [240, 0, 480, 270], fill: "#b5c7bb", border: "#7d9084"}
      - {box: [480, 0, 720, 270], fill: "#b5c7bb", border: "#7d9084"}
      - {box: [0, 0, 720, 12], fill: "#8d6f49"}

  - name: microwave
    wall: north
    at: [1.8, 1.06]
    size: [0.52, 0.32, 0.5]
    sides: "#8d9094"
    canvas: [1040, 640]
    face:
      - {box: [0, 0, 1040, 640], fill: "#bcc0c4", border: "#74777b"}
      - {box: [22, 22, 712, 618], shape: round, fill: "#1b1c1f"}
      - {unless: {mode: cooking}, name: window, reads: unlit, box: [75, 95, 610, 545], shape: round, fill: "#2f3236"}
      - {when: {mode: cooking}, name: window, reads: lit, box: [75, 95, 610, 545], shape: round, fill: "#f2c869", glow: true}
      - {box: [140, 465, 545, 520], shape: ellipse, fill: "#565b60"}
      - {box: [255, 385, 430, 495], shape: ellipse, fill: "#8c8f93"}
      - {box: [235, 360, 450, 465], shape: ellipse, fill: "#8c8f93"}
      - {box: [243, 362, 442, 412], shape: ellipse, fill: "#7d3c24", border: "#a4a7ab"}
      - {box: [650, 80, 684, 560], shape: round, fill: "#d5d8db", border: "#85888c"}
      - {box: [728, 22, 1018, 618], shape: round, fill: "#232529"}

      - &display {when: {mode: idle}, name: display, text: "12:00", box: [752, 44, 994, 134], fill: "#06110d", border: "#4b5056", ink: "#6dffc4", text_size: 64, glow: true}
      - {<<: *display, when: {mode: [set, cooking]}, text: "{seconds:clock}"}
      - {<<: *display, when: {mode: done}, text: End}

      - &key {name: Popcorn, text: Popcorn, box: [748, 200, 866, 266], shape: round, fill: "#3a3e44", border: "#a9adb3", ink: "#ffffff", text_size: 23, on: {press: []}}
      - {<<: *key, name: Defrost, text: Defrost, box: [880, 200, 998, 266]}
      - {<<: *key, name: Power, text: Power, box: [748, 296, 866, 362]}
      - {<<: *key, name: Clock, text: Clock, box: [880, 296, 998, 362]}
      - <<: *key
        name: +10 sec
        text: +10 sec
        box: [748, 392, 866, 458]
        on:
          press:
            - {when: {mode: cooking}, add: {seconds: 10}}
            - {set: {mode: set}, add: {seconds: 10}}
      - <<: *key
        name: +1 min
        text: +1 min
        box: [880, 392, 998, 458]
        on:
          press:
            - {when: {mode: cooking}, add: {seconds: 60}}
            - {set: {mode: set}, add: {seconds: 60}}
      - <<: *key
        name: Stop
        text: Stop
        box: [748, 500, 866, 584]
        fill: "#7a2e2b"
        text_size: 30
        on:
          press:
            - {set: {mode: idle, seconds: 0}}
      - <<: *key
        name: Start
        text: Start
        box: [880, 500, 998, 584]
        fill: "#25683f"
        text_size: 30
        on:
          press:
            - {when: {mode: set}, set: {mode: cooking}}
