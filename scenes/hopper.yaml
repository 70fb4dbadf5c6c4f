# Unlike water, grains leave at one rate however full the hopper is. Make `opening` a few grains wide, and it jams.
title: A hopper
model: spring
until: 2
gravity: [0, -9.81]
parameters: {opening: 6 cm}
spring: {step: 2.5e-5}
material: {stiffness: 2e4, restitution: 0.5, friction: 0.4}
box: {min: [-15 cm, -15 cm], max: [15 cm, 55 cm], boundary: [wall, open]}
walls:
  - {name: left, from: [-15 cm, 15 cm], to: [-opening/2, 0]}
  - {name: right, from: [15 cm, 15 cm], to: [opening/2, 0]}
bodies:
  - fill: {lattice: random, count: 700, min: [-15 cm, 15 cm], max: [15 cm, 45 cm]}
    radius: {min: 4 mm, max: 6 mm}
    mass: 2 g
sink: {max: [1, -15 cm]}
