version: 1
goal: Make a large, regular hot chocolate
steps:
  - press: Hot Beverages
    expect: Please make a selection
  - press: Hot chocolate
    expect: Select size
  - press: Large
    expect: Select strength
  - press: Regular
    expect:
      says: [Hot chocolate, Large, Regular]
  - press: GO
checks:
  - says: Your drink is being prepared
