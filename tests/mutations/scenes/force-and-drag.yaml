# Models: rigid spring impulse
title: A thrown ball with drag, and one under a steady force
until: 1
gravity: [0, -9.81]
bodies:
  - {position: [0, 0], radius: 0.1, velocity: [5, 5], drag: {linear: 0.3, quadratic: 0.05}}
  - {position: [-1, 0], radius: 0.1, force: [-8, 5]}
