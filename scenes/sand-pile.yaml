# Round grains stand in a heap only if they resist rolling. Set `rolling` to 0, and they spread over the floor.
title: A pile of sand
model: spring
until: 5
gravity: [0, -9.81]
parameters: {rolling: 0.3}
spring: {step: 5e-5}
material: {stiffness: 4000, restitution: 0.3, friction: 0.6, rolling_friction: rolling}
box: {min: [-40 cm, 0], max: [40 cm, 35 cm], boundary: [wall, open]}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
source:
  min: [-3 cm, 22 cm]
  max: [3 cm, 26 cm]
  velocity: [0, -0.3]
  rate: 100
  count: 400
  radius: {min: 4 mm, max: 6 mm}
  mass: 2 g
