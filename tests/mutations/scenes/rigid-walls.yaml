# Models: rigid
title: Disks that roll in a drum, strike the end of an arc, and strike a rough piston
until: 0.6
gravity: [0, -10]
material: {restitution: 0.5, friction: 0.4}
walls:
  - {center: [0, 0], radius: 1, arc: [pi, 2*pi]}
  - {center: [3, 1], radius: 1, spin: 2}
  - {point: [7, 0], normal: [-1, 0], mass: 0.5}
bodies:
  - {position: [1.05, 0.5], radius: 0.1}
  - {position: [3, 0.1], radius: 0.1}
  - {position: [6.5, 3], velocity: [2, 0], radius: 0.1}
