version: 1
goal: Turn off the lights
steps:
  - press: the light switch
checks:
  - look_at: the lamp
    lamp: unlit
    kind: state # If it is off already, nothing is pressed.
    view: {turn: 180}
    within: 2s
