# Two knobs must both be set, and the oven then takes four and a half minutes.
version: 1
device: stove
goal: Preheat the oven to 200 degrees on Bake, and wait until it is hot
allow: [heat]
state: {function: "Off", dial: 0, temp: 20}
starts: [{}, {dial: 250}, {function: Light, dial: 100}, {function: Bake, dial: 150, temp: 150}]
success: {function: Bake, dial: 200, temp: 200}
ranges: {dial: {min: 0, max: 250}, temp: {min: 20, max: 250}}
rules:
  - {when: {function: Bake, temp: "<{dial}"}, after: 15s, add: {temp: 10}}
  - {when: {dial: ">0", temp: ">{dial}"}, after: 30s, add: {temp: -10}}
checks:
  - {look_at: the function knob, ask: "Where does the function knob point?", answers: ["Off", Light, Bake, Thaw], answer: Bake, kind: state, view: &back {back_up: 0.35}}
  - {look_at: the temperature knob, ask: "Where does the temperature knob point?", answers: ["0", "50", "100", "150", "200", "250"], answer: "200", kind: state, view: *back}
  - {look_at: the thermometer, says: "200", kind: state, view: *back, within: 5m}
wrong_checks:
  - {look_at: the oven window, lamp: lit, kind: state, view: {back_up: 0.7, tilt: -18}}
faults:
  - {kind: slip, chance: 0.22}
  - {kind: beep, contacts: 1, after: 90s, beep: {hz: 2000, count: 3}, chance: 0.12}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#e4e0d6", floor: "#9a9184", floor_pattern: tiles}
robot: {at: [1.8, 2.1, 1.05], tilt: -14}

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
      - {box: [0, 0, 720, 198], fill: "#e4e0d6", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#b9a78a"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#b9a78a"}
  - name: oven
    wall: north
    at: [1.8, 0.46]
    size: [0.6, 0.92, 0.61]
    sides: "#2d3035"
    shift: [0.12, 0]
    canvas: [480, 736]
    face:
      - {box: [0, 0, 480, 736], fill: "#c2c5c9", finish: steel}
      - {box: [12, 135, 468, 580], fill: "#15171a", finish: gloss}
      - {name: oven window, shape: round, box: [65, 230, 415, 520], fill: "#2a2724", lit: {function: [Light, Bake, Thaw]}, light: "#e0a050"}
      - {box: [70, 340, 410, 344], fill: "#55504a"}
      - {box: [70, 430, 410, 434], fill: "#55504a"}
      - {shape: round, box: [40, 160, 440, 182], fill: "#d5d8db", shadow: true}
      - {box: [12, 595, 468, 715], border: "#74777b"}
  - name: oven panel
    wall: north
    at: [1.8, 0.84]
    size: [0.58, 0.13, 0.612]
    with: oven
    canvas: [1450, 325]
    face:
      - {box: [0, 0, 1450, 325], fill: "#d2d5d9", finish: steel, border: "#74777b"}
      - name: function knob
        shape: knob
        ink: "#17181a"
        box: [255, 15, 550, 310]
        value: function
        values: ["Off", Light, Bake, Thaw]
        detent: 90
        hazard: heat
        on:
          rotate clockwise: {cycle: {function: ["Off", Light, Bake, Thaw]}}
          rotate anticlockwise: {cycle: {function: [Thaw, Bake, Light, "Off"]}}
      - {name: thermometer, shape: segments, box: [615, 70, 835, 175], text: "{temp}"}
      - {name: heating lamp, shape: led, box: [650, 220, 678, 248], lit: {function: Bake, temp: "<{dial}"}, light: "#ff8020"}
      - {text: Heating, box: [685, 218, 810, 250], ink: "#17181a", text_size: 24}
      - {name: temperature knob, shape: knob, ink: "#17181a", box: [900, 15, 1195, 310], value: dial, values: [0, 50, 100, 150, 200, 250], detent: 45, hazard: heat, on: {rotate clockwise: {add: {dial: 50}}, rotate anticlockwise: {add: {dial: -50}}}}
