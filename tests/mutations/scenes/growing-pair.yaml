# Models: events impulse
title: Two disks that grow as they meet
until: 1
material: {restitution: 0.9}
bodies:
  - {position: [0, 0], radius: 0.1, velocity: [2, 0], growth: 0.1}
  - {position: [1, 0.05], radius: 0.1, growth: 0.05}
