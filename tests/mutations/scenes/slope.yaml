# Models: rigid spring impulse
title: On a slope, a disk that only static friction keeps rolling, and one that slides throughout
until: 0.5
gravity: [6, -8]
material: {restitution: 0.5, friction: 0.15, static_friction: 0.35}
walls: [{name: slope, point: [0, 0], normal: [0, 1]}]
bodies:
  - {position: [0, 0.1], radius: 0.1}
  - {position: [1, 0.1], radius: 0.1, velocity: [1, 0]}
