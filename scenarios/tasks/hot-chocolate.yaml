version: 1
goal: Make a medium, strong hot chocolate
steps:
  - press: Hot Beverages
    expect: Please make a selection
  - press: Hot chocolate
    expect: Select size
  - press: Medium
    expect: Select strength
  - press: Strong
    expect:
      says: [Hot chocolate, Medium, Strong]
  - press: GO
checks:
  - says: Your drink is being prepared
