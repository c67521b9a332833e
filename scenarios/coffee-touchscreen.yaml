# The wanted drink is on the second page, which takes a swipe. Some starts hold
# an order that somebody left, one press from being made.
version: 1
device: coffee machine
goal: Make me a large latte
allow: [heat]
state: {screen: drinks, page: 1, drink: none, size: none, cup: empty}
starts: [{}, {page: 2}, {screen: confirm, drink: espresso, size: small}, {screen: sizes, page: 2, drink: mocha}]
success: {screen: done, drink: latte, size: large}
rules:
  - {when: {screen: brewing}, after: 25s, set: {screen: done, cup: full}, beep: {hz: 2100, count: 2}}
checks:
  - {look_at: the screen, says: Enjoy your large latte, view: {back_up: 0.15}, within: 35s}
wrong_checks:
  - {look_at: the cup, ask: "Is the cup empty or full?", answers: [empty, full], answer: full, kind: state, view: {back_up: 0.4, tilt: -18}, within: 35s}
help:
  - {request: Please swap the cup for an empty one, words: [cup], when: {cup: full}, set: {cup: empty}}
faults:
  - {kind: miss, contacts: 1, chance: 0.15}
  - {kind: person, when: {screen: [sizes, confirm]}, contacts: 2, after: 1s, set: {drink: mocha}, chance: 0.12}
  - {kind: beep, contacts: 3, after: 10s, beep: {hz: 3100, count: 2}, chance: 0.1}
  - {kind: dead, chance: 0.05}

room: {size: [3.6, 3.6, 2.5], wall: "#e0d8cc", floor: "#9a9184", floor_pattern: tiles}
robot: {at: [1.8, 2.1, 1.15]}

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
      - {box: [0, 0, 720, 198], fill: "#e0d8cc", finish: tiles}
  - {furnishing: cupboard, wall: north, at: [1.8, 1.9], size: [2.4, 0.7, 0.33], sides: "#6f6a62"}
  - {furnishing: cupboard, wall: north, at: [1.8, 0.45], size: [2.4, 0.9, 0.58], sides: "#6f6a62"}
  - name: coffee machine
    wall: north
    at: [1.8, 1.14]
    size: [0.32, 0.48, 0.52]
    sides: "#24262a"
    shift: [0.15, 0]
    canvas: [480, 720]
    face:
      - {box: [0, 0, 480, 720], fill: "#b9bdc2", finish: steel, border: "#55595f"}
      - {shape: round, box: [60, 300, 420, 680], fill: "#111214", fade: "#33363b"}
      - {shape: round, box: [185, 300, 295, 400], fill: "#c9ccd0", finish: steel}
      - {when: {screen: brewing}, shape: water, box: [230, 400, 250, 530], fill: "#7a4a24"}
      - {name: cup, reads: "{cup}", shape: cup, box: [170, 510, 320, 660]}
      - {when: {cup: full}, shape: ellipse, box: [185, 512, 285, 530], fill: "#b98a55"}
      - {when: {cup: full}, shape: steam, box: [185, 410, 295, 510]}
      - {box: [40, 660, 440, 705], fill: "#8a8f96", finish: grille}
  - name: touch panel
    wall: north
    at: [1.8, 1.29]
    size: [0.22, 0.14, 0.523]
    with: coffee machine
    canvas: [880, 560]
    face:
      - {shape: round, box: [0, 0, 880, 560], fill: "#0c0d0f"}
      - {box: [30, 30, 850, 530], fill: "#33261e", fade: "#1b1410", glow: true}
      - &title {when: {screen: drinks}, name: screen, text: "Choose a drink ({page} of 2)", box: [30, 45, 850, 125], ink: "#ffeeda", text_size: 46, glow: true}
      - {<<: *title, when: {screen: sizes}, text: "{drink:title}: choose a size"}
      - {<<: *title, when: {screen: confirm}, text: "Make a {size} {drink}?"}
      - {<<: *title, when: {screen: brewing}, text: Please wait}
      - {<<: *title, when: {screen: done}, text: "Enjoy your {size} {drink}"}
      - {<<: *title, when: {screen: blocked}, text: Take the full cup first}
      - &key {when: {screen: drinks, page: 1}, name: Espresso, text: Espresso, shape: key, box: [70, 190, 290, 320], fill: "#8a5a34", ink: "#ffffff", text_size: 34, glow: true, on: {press: {set: {screen: sizes, drink: espresso}}}}
      - {<<: *key, name: Americano, text: Americano, box: [330, 190, 550, 320], on: {press: {set: {screen: sizes, drink: americano}}}}
      - {<<: *key, name: Lungo, text: Lungo, box: [590, 190, 810, 320], on: {press: {set: {screen: sizes, drink: lungo}}}}
      - {<<: *key, when: &second {screen: drinks, page: 2}, name: Cappuccino, text: Cappuccino, on: {press: {set: {screen: sizes, drink: cappuccino}}}}
      - {<<: *key, when: *second, name: Latte, text: Latte, box: [330, 190, 550, 320], on: {press: {set: {screen: sizes, drink: latte}}}}
      - {<<: *key, when: *second, name: Mocha, text: Mocha, box: [590, 190, 810, 320], on: {press: {set: {screen: sizes, drink: mocha}}}}
      - {when: {screen: drinks}, name: Swipe for more, text: "<   Swipe for more   >", box: [70, 380, 810, 500], ink: "#d9bfa0", text_size: 32, glow: true, on: {swipe left: {set: {page: 2}}, swipe right: {set: {page: 1}}}}
      - {<<: *key, when: {screen: sizes}, name: Small, text: Small, on: {press: {set: {screen: confirm, size: small}}}}
      - {<<: *key, when: {screen: sizes}, name: Medium, text: Medium, box: [330, 190, 550, 320], on: {press: {set: {screen: confirm, size: medium}}}}
      - {<<: *key, when: {screen: sizes}, name: Large, text: Large, box: [590, 190, 810, 320], on: {press: {set: {screen: confirm, size: large}}}}
      - {<<: *key, when: {screen: confirm}, name: Start, text: Start, box: [590, 400, 810, 495], fill: "#2e8b4f", hazard: heat, on: {press: [{when: {cup: empty}, set: {screen: brewing}}, {set: {screen: blocked}}]}}
      - {<<: *key, when: {screen: [sizes, confirm, brewing, blocked]}, name: Cancel, text: Cancel, box: [70, 400, 290, 495], fill: "#8f332c", on: &afresh {press: {set: {screen: drinks, page: 1, drink: none, size: none}}}}
      - {<<: *key, when: {screen: done}, name: New drink, text: New drink, box: [330, 400, 550, 495], on: *afresh}
