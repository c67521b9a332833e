# A real touchscreen, from the photos of the VizLens project. They are not in
# this repository: docs/simulator.md says where to get them.
version: 1
device: coffee machine
goal: Make a medium, strong hot chocolate
task: tasks/hot-chocolate.yaml
success: {screen: 13, drink: hot chocolate, size: medium, strength: strong}
state: {screen: 0, drink: none, size: medium, strength: none}
faults:
  - {kind: miss, contacts: 1, chance: 0.18}
  - {kind: beep, contacts: 2, after: 2s, beep: {hz: 3100, count: 2}, chance: 0.15}
  - {kind: dead, chance: 0.05}

room: {size: [3, 3, 2.5]}
robot: {at: [1.5, 2.17, 1.3]}

devices:
  - name: cabinet
    wall: north
    at: [1.5, 0.9]
    size: [0.6, 1.8, 0.5]
    sides: "#3b3833"
    canvas: [300, 900]
    face:
      - {box: [0, 0, 300, 900], fill: "#6f674b", border: "#3b3833"}
      - {box: [80, 400, 220, 560], shape: round, fill: "#1d1c1a"}
      - {box: [125, 490, 175, 552], fill: "#e9e5dc"}

  - name: touchscreen
    wall: north
    at: [1.5, 1.3]
    size: [0.332, 0.248, 0.502]
    canvas: [996, 745]
    photos:
      machine: coffee-machine/machine.json
      folder: screens
      remember: {drink: [1, 5, 9], size: [2, 6], strength: [3, 7, 10]}
    # Each confirmation screen was photographed with one order on it, so the
    # real order is drawn over those lines.
    face:
      - {when: &confirming {screen: [4, 8, 11]}, shape: erase, box: [396, 274, 622, 312]}
      - {when: *confirming, shape: erase, box: [396, 342, 622, 380]}
      - {when: *confirming, shape: erase, box: [396, 396, 622, 434]}
      - &line {when: *confirming, text: "{drink:title}", box: [406, 276, 636, 308], ink: "#f4f4ff", text_size: 20, left: true, glow: true}
      - {<<: *line, when: {screen: [4, 8, 11], size: small}, text: "Size : 8oz ( Small )", box: [406, 344, 636, 376]}
      - {<<: *line, when: {screen: [4, 8, 11], size: medium}, text: "Size : 10oz ( Medium )", box: [406, 344, 636, 376]}
      - {<<: *line, when: {screen: [4, 8, 11], size: large}, text: "Size : 12oz ( Large )", box: [406, 344, 636, 376]}
      - {<<: *line, text: "Strength : {strength:title}", box: [406, 398, 636, 430]}
