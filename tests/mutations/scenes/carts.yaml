# Models: events rigid spring impulse
title: Smooth carts on a line, with a wall
until: 3
material: {restitution: 0.8}
walls: [{point: 0, normal: 1}]
bodies:
  - {position: 1, radius: 0.25, velocity: 2}
  - {position: 2.5, radius: 0.25, mass: 3, velocity: -1}
  - {position: 4.6, radius: 0.25, mass: 2, velocity: -1.5}
