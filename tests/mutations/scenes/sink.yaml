# Models: spring impulse
title: One ball that enters a sink, and one that passes beside it
until: 1
sink: {min: [1, 0], max: [2, 1]}
bodies:
  - {position: [0, 0.5], radius: 0.1, velocity: [3, 0]}
  - {position: [0, -0.3], radius: 0.1, velocity: [3, 0]}
  - {position: [0, -2], radius: 0.1, velocity: [3, 0]}
