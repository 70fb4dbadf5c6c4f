# Disks in a box. Run it with `model: spring` and with `model: impulse`: the paths soon differ, and the gas does not.
title: A cloud in a box
model: impulse
until: 30
parameters: {count: 150, temperature: 4}
spring: {stiffness: 2e4}
box: {min: [0, 0], max: [32, 20]}
bodies:
  - {fill: {lattice: random, count: count, min: [0, 0], max: [14, 20]}, radius: 0.4, temperature: temperature}
