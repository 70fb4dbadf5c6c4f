# A ball in Bunimovich's stadium is chaotic: run it with --trust to see for how long its path can be believed.
title: A stadium billiard
until: 40
parameters: {half_length: 1 m, aim: 33 deg}
walls:
  - {name: right, center: [half_length, 0], radius: 1, arc: [-90 deg, 90 deg]}
  - {name: left, center: [-half_length, 0], radius: 1, arc: [90 deg, 270 deg]}
  - {name: top, from: [-half_length, 1], to: [half_length, 1]}
  - {name: bottom, from: [-half_length, -1], to: [half_length, -1]}
bodies:
  - {name: ball, position: [0, 0.2], velocity: [2*cos(aim), 2*sin(aim)], radius: 0.05}
