# The pictures are the simulator's camera frames. The display has no segments, so it is known by its looks.
version: 1
screens:
  - name: main
    picture: keys.jpg
    controls:
      Popcorn: [550, 18, 731, 119]
      Defrost: [751, 18, 932, 119]
      Power: [550, 164, 731, 265]
      Clock: [751, 164, 932, 265]
      "+10 sec": [550, 310, 731, 411]
      "+1 min": [751, 310, 932, 411]
      Stop: [550, 474, 731, 603]
      Start: [751, 474, 932, 603]
things:
  - name: the display
    looks:
      - {picture: idle.jpg, box: [732, 278, 882, 335], reads: "12:00"}
      - {picture: set.jpg, box: [598, 70, 783, 139], reads: "0:20"}
      - {picture: end.jpg, box: [598, 70, 783, 139], reads: End}
  - name: "+10 sec"
    looks:
      - {picture: idle.jpg, box: [730, 491, 802, 532]}
