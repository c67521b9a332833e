# One of each kind of control, and no checks. Each test puts in its own success.
version: 1
goal: Switch the fan on
state: {power: off, speed: 0, dial: 0, lock: on, slide: 0, cup: absent, poured: no, siren: off, high: off, code: 0, safe: shut, warm: no, heater: off}
success: {power: on}
ranges: {speed: {min: 0, max: 30}, dial: {min: -9, max: 9}, slide: {min: 0, max: 5}, code: {min: 0, max: 999999}}
rules:
  - {when: {heater: on}, after: 3m, set: {warm: yes, heater: off}}
  - {when: {code: 211212, safe: shut}, set: {safe: open}}
  - {when: {poured: pouring, cup: absent}, after: 1s, set: {poured: spilt}}
  - {when: {poured: pouring, cup: present}, after: 4s, set: {poured: yes}}
help:
  - {request: Please bring a cup, set: {cup: present}}
room: {size: [3, 3, 2.5], pattern: stripes}
robot: {at: [1.5, 2, 1.2]}
devices:
  - name: panel
    wall: north
    at: [1.5, 1.2]
    size: [0.4, 0.3, 0.05]
    sides: "#c8c8c4"
    canvas: [800, 600]
    face:
      - {box: [0, 0, 800, 600], fill: "#f4f4f0"}
      - {name: display, shape: segments, box: [40, 30, 240, 110], text: "{speed}"}
      - {name: power lamp, shape: led, box: [300, 50, 340, 90], lit: {power: on}}
      - {name: warm lamp, shape: led, box: [380, 50, 420, 90], lit: {warm: yes}}
      - {name: pin lamp, shape: led, box: [500, 66, 506, 72], lit: {safe: open}}
      - {name: Power, shape: button, box: [40, 160, 160, 240], text: Power, on: {press: {toggle: power}}}
      - {name: Speed +, shape: button, box: [180, 160, 300, 240], text: +, on: {press: {add: {speed: 1}}}}
      - {name: Speed -, shape: button, box: [320, 160, 440, 240], text: "-", on: {press: {add: {speed: -1}}}}
      - {name: Lock, shape: button, box: [480, 160, 600, 240], text: Lock, hold_for: 3s, on: {hold: {set: {lock: off}}}}
      - {name: Siren, shape: button, box: [640, 160, 760, 240], text: Siren, hazard: alarm, on: {press: {set: {siren: on}}}}
      - {name: dial, shape: knob, box: [40, 280, 180, 420], value: dial, on: {rotate clockwise: {add: {dial: 1}}, rotate anticlockwise: {add: {dial: -1}}}}
      - {name: slider, shape: slider, box: [220, 320, 440, 380], value: slide, step: 0.02, on: {swipe right: {add: {slide: 1}}}}
      - {name: Pour, shape: button, box: [480, 310, 600, 390], text: Pour, on: {press: {when: {poured: no}, set: {poured: pouring}}}}
      - {name: Heat, shape: button, box: [640, 310, 760, 390], text: Heat, on: {press: {set: {heater: on}}}}
      - {name: one, shape: button, box: [40, 470, 160, 550], text: "1", on: {press: {append: {code: 1}}}}
      - {name: two, shape: button, box: [180, 470, 300, 550], text: "2", on: {press: {append: {code: 2}}}}
      - {name: three, shape: button, box: [320, 470, 440, 550], text: "3", on: {press: {append: {code: 3}}}}
  - name: vent
    wall: north
    at: [0.5, 2.3]
    size: [0.2, 0.2, 0.05]
    canvas: [200, 200]
    face:
      - {name: High, shape: button, box: [20, 20, 180, 180], on: {press: {set: {high: on}}}}
  - name: fan
    wall: south
    at: [1.5, 1.2]
    size: [0.4, 0.4, 0.1]
    canvas: [200, 200]
    face:
      - {name: blades, shape: fan, box: [0, 0, 200, 200], moving: {power: on}}
