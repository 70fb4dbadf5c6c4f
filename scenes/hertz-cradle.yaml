# Real steel balls are springs, and the blow takes time to cross the row. The last ball gets 99% of the speed,
# the one before it follows at 13%, and the first three recoil. Under `--model events` the cradle is the ideal one.
title: A real Newton's cradle
model: spring
until: 0.1
spring: {law: hertz}
material: {young: 200e9, poisson: 0.3}
parameters: {speed: 0.5 m/s}
bodies:
  - {name: A, position: [-2 cm, 0], velocity: [speed, 0], radius: 1 cm, mass: 33 g}
  - {name: B, position: [2 cm, 0], radius: 1 cm, mass: 33 g}
  - {name: C, position: [4 cm, 0], radius: 1 cm, mass: 33 g}
  - {name: D, position: [6 cm, 0], radius: 1 cm, mass: 33 g}
  - {name: E, position: [8 cm, 0], radius: 1 cm, mass: 33 g}
