# Models: impulse
title: A disk that a turning drum sets rolling, one that lands in it, and one that strikes a piston
until: 1.5
gravity: [0, -10]
material: {restitution: 0.5, friction: 0.2}
walls:
  - {center: [0, 0], radius: 1.1, spin: 3}
  - {point: [4, 0], normal: [-1, 0], mass: 3}
bodies:
  - {position: [0.8, -0.6], radius: 0.1}
  - {position: [-0.3, -0.6], radius: 0.1}
  - {position: [3, 0], velocity: [2, 0], radius: 0.1}
