# Models: events rigid spring impulse
title: Two smooth disks that meet across a periodic side
until: 1
box: {min: [0, 0], max: [4, 4], boundary: periodic}
material: {restitution: 0.9}
bodies:
  - {position: [0.6, 2], radius: 0.2, velocity: [-1, 0]}
  - {position: [3.4, 2.1], radius: 0.2, mass: 2, velocity: [1, 0]}
