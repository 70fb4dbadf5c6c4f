# Models: events
title: Balls that strike a chain, the inside of a drum, and a light piston
until: 1
material: {restitution: 0.8, friction: 0.4}
walls:
  - {points: [[-1, 0], [0, 0], [1, 0]]}
  - {center: [3, 1], radius: 1, spin: 2}
  - {point: [7, 0], normal: [-1, 0], mass: 0.5}
bodies:
  - {position: [0.5, 0.5], velocity: [0, -1], radius: 0.1}
  - {position: [3, 0.5], velocity: [0, -1], radius: 0.1}
  - {position: [6.5, 3], velocity: [2, 0], radius: 0.1}
