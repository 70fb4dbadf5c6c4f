# Models: spring
# The audit does not see the law of an impact with a turning wall, so a second ball shows it on a plain floor.
title: A ball that glances off the inside of a drum
until: 0.5
material: {restitution: 0.7, friction: 0.2, stiffness: 1e6}
walls: [{point: [0, -1], normal: [0, 1]}, {center: [3, 1], radius: 1, spin: -4}]
bodies:
  - {position: [0, -0.7], velocity: [0, -1], radius: 0.1}
  - {position: [2.6, 0.3], velocity: [2, -1], radius: 0.1}
