# A floor that shakes at about 4 g gives back to the grains what their impacts take.
title: Vibrated bed
until: 60
measure: {after: 20}
gravity: [0, -1]
box: {min: [0, 0], max: [60, 30], boundary: [periodic, open]}
material: {restitution: 0.95}
spring: {stiffness: 1e5}
walls:
  - {name: floor, point: [0, -0.5], normal: [0, 1], amplitude: 0.5, frequency: 0.45}
bodies:
  - {fill: {lattice: random, count: 500}, radius: 0.5, temperature: 1}
