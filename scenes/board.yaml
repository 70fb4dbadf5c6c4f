# A board whose centre overhangs the table pivots on the edge, slides, leaves it and spins to the floor.
# The values are those that Bacon, Heald and James measured. `push` is a first speed towards the edge.
title: A board falls off a table
parameters:
  length: 10.2 cm
  thickness: 1.3 cm
  overhang: 0.55 cm
  static_friction: 0.32
  friction: 0.24
  height: 76 cm
  push: 0 m/s
gravity: [0, -9.8]
material: {restitution: 0, static_friction: static_friction, friction: friction}
stop: {contact: [board, floor]}
walls:
  - {name: floor, point: [0, -height], normal: [0, 1]}
bodies:
  - {name: table, size: [6*length, length/5], position: [-3*length, -length/10], fixed: true}
  - {name: board, size: [length, thickness], position: [overhang, thickness/2], velocity: [push, 0], mass: 50 g}
