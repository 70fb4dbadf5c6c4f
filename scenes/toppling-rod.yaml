# The foot of a falling rod slips backwards if the friction is below 0.371, and forwards if it is above.
title: A rod topples
parameters: {length: 1 m, tilt: 1 deg, friction: 0.2}
until: 2
gravity: [0, -9.81]
material: {restitution: 0.3, friction: friction}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
bodies:
  - {name: rod, size: [length, 0], position: [length/2*sin(tilt), length/2*cos(tilt)], angle: 90*deg - tilt}
