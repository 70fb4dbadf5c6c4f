# Grains drain through a round hole at a rate that goes as its width to the power 5/2. Make `opening` 2 cm, and they jam.
title: A silo
model: spring
until: 0.8
gravity: [0, 0, -9.81]
parameters: {opening: 5 cm}
material: {stiffness: 2e3, restitution: 0.5, friction: 0.4}
walls:
  - {name: silo, point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, opening/2], [4 cm, 6 cm], [18 cm, 6 cm]]}
bodies:
  - fill: {inside: silo, count: 1000}
    radius: {min: 4.5 mm, max: 5.5 mm}
    density: 2500
sink: {max: [1, 1, -6 cm]}
