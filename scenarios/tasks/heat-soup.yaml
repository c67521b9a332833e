version: 1
goal: Heat the soup for 20 seconds
steps:
  - press: +10 sec
    count: 2
    expect: {look_at: the display, says: "0:20", view: {back_up: 0.3}}
  - press: Start
checks:
  - {look_at: the display, says: End, view: {back_up: 0.3}, within: 25s}
