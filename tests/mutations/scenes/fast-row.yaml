# Models: events rigid spring impulse
title: A fast, small ball whose impacts follow one another within a step of impulse
until: 0.1
material: {restitution: 0.9}
impulse: {step: 0.02}
walls: [{from: [-1, -1], to: [-1, 1]}]
bodies:
  - {position: [0, 0], radius: 0.02, velocity: [50, 0]}
  - {position: [0.5, 0.002], radius: 0.02, mass: 10}
  - {position: [0.6, 0], radius: 0.02}
