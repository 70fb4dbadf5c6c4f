# The Brazil nut effect: each shake lets small grains slip under the large one, so it rises although it is no lighter.
# `shaking` is the floor's greatest acceleration, in units of gravity. Below 1 the bed never leaves the floor.
title: A shaken bed
model: spring
until: 4
gravity: [0, -9.81]
parameters: {shaking: 3, hertz: 8}
spring: {step: 2e-5}
material: {stiffness: 4e4, restitution: 0.6, friction: 0.5}
box: {min: [0, -2 cm], max: [20 cm, 35 cm], boundary: [wall, open]}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1], amplitude: shaking*9.81/(2*pi*hertz)^2, frequency: hertz}
bodies:
  - {name: nut, position: [10 cm, 2.1 cm], radius: 2 cm, density: 25}
  - fill: {lattice: random, count: 250, min: [0, 0], max: [20 cm, 18 cm]}
    radius: {min: 4 mm, max: 6 mm}
    density: 25
