# Models: spring
title: Balls that land on a seam, roll in a drum, and strike a light piston
until: 0.6
gravity: [0, -10]
material: {restitution: 0.5, friction: 0.4, stiffness: 1e5}
walls:
  - {points: [[-1, 0], [0, 0], [1, 0]]}
  - {center: [3, 1], radius: 1, spin: 2}
  - {point: [7, 0], normal: [-1, 0], mass: 0.5}
bodies:
  - {position: [0, 0.15], radius: 0.1}
  - {position: [3, 0.11], radius: 0.1}
  - {position: [6.5, 3], velocity: [2, 0], radius: 0.1}
