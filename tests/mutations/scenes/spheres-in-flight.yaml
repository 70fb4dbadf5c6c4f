# Models: events spring impulse
title: Two rough spheres that meet in the air, and then bounce on a floor
until: 0.9
gravity: [0, 0, -9.81]
material: {restitution: 0.7, friction: 0.15, static_friction: 0.3}
walls: [{point: [0, 0, 0], normal: [0, 0, 1]}]
bodies:
  - {position: [0, 0, 1], radius: 0.1, velocity: [3, 0, 1], spin: [10, -30, 40]}
  - {position: [1, 0.08, 1.05], radius: 0.15, mass: 2, velocity: [-1, 0, 1]}
