# Grains flow down a rough slope. Gravity is tilted instead of the floor, and what leaves one end comes in at the other.
# Below about 20 degrees the flow stops.
title: Flow down a chute
model: spring
until: 2
parameters: {slope: 28 deg}
gravity: [9.81*sin(slope), 0, -9.81*cos(slope)]
spring: {step: 5e-5}
material: {stiffness: 2000, restitution: 0.7, friction: 0.5}
box: {min: [0, 0, 0], max: [12 cm, 6 cm, 12 cm], boundary: [periodic, periodic, open]}
walls:
  - {name: floor, point: [0, 0, 0], normal: [0, 0, 1]}
bodies:
  - {fill: {lattice: square, count: 32, min: [0, 0, 0], max: [12 cm, 6 cm, 1.2 cm]}, radius: 6 mm, fixed: true}
  - fill: {lattice: random, count: 500, min: [0, 0, 1.2 cm], max: [12 cm, 6 cm, 9 cm]}
    radius: {min: 4.5 mm, max: 5.5 mm}
    density: 2500
