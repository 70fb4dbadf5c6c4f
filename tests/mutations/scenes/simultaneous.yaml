# Models: events rigid spring impulse
title: A disk that strikes two others at once
until: 1
material: {restitution: 0.8, friction: 0.05}
bodies:
  - {position: [0, 0], radius: 0.1, velocity: [2, 0], spin: 5}
  - {position: [1, 0.12], radius: 0.1}
  - {position: [1, -0.12], radius: 0.1}
