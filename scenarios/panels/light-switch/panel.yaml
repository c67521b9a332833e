# The pictures are the simulator's camera frames.
version: 1
screens:
  - name: main
    picture: switch.jpg
    controls:
      the light switch: [582, 254, 693, 468]
    varies: [[560, 232, 715, 490]] # The rocker, whose position says nothing.
things:
  - name: the lamp
    looks:
      - {picture: lit.jpg, box: [635, 165, 796, 283], reads: lit}
      - {picture: unlit.jpg, box: [640, 190, 773, 288], reads: unlit}
  - name: the light switch
    looks:
      - {picture: afar.jpg, box: [631, 357, 668, 429]}
