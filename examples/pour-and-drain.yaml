# Fills a silo, lets it settle, weighs the grains on the gate, and opens it.
title: Pour, settle and drain
model: spring
gravity: [0, 0, -9.81]
material: {stiffness: 5e3, restitution: 0.5, friction: 0.4}
walls:
  - {name: silo, point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, 3 cm], [3 cm, 5 cm], [18 cm, 5 cm]]}
  - {name: gate, point: [0, 0, 0], normal: [0, 0, 1]}
source:
  name: tap
  min: [-2.5 cm, -2.5 cm, 12 cm]
  max: [2.5 cm, 2.5 cm, 16 cm]
  velocity: [0, 0, -0.5]
  rate: 600
  radius: {min: 4.5 mm, max: 5.5 mm}
  density: 2500
stages:
  - {name: pour, duration: 0.7}
  - {name: settle, remove: [tap], duration: 0.5}
  - {name: weigh, duration: 0.1}
  - {name: drain, remove: [gate], add: {sink: {max: [1, 1, -6 cm]}}, duration: 0.8}
