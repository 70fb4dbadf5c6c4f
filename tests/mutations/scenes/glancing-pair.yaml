# Models: events rigid spring impulse
title: An elastic, rough disk that spins as it strikes another, and slips throughout
until: 1.3
material: {restitution: 1, friction: 0.2}
bodies:
  - {position: [0, 0], radius: 0.02, velocity: [5, 0], spin: 1500}
  - {position: [2.3, 0.01], radius: 0.02}
