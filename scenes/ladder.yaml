# With no friction, a ladder leaves the wall when its top is at two thirds of its first height.
# With friction on the floor it stands if that is at least 1 / (2 tan lean).
title: A ladder slides down a wall
parameters: {length: 2 m, lean: 75 deg, floor_friction: 0, wall_friction: 0}
until: 1.2
gravity: [0, -9.81]
material: {restitution: 0.2}
materials:
  ground: {friction: floor_friction}
  plaster: {friction: wall_friction}
  wood: {friction: floor_friction + wall_friction}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1], material: ground}
  - {name: wall, point: [0, 0], normal: [1, 0], material: plaster}
bodies:
  - name: ladder
    size: [length, 0]
    position: [length/2*cos(lean), length/2*sin(lean)]
    angle: -lean
    mass: 10
    material: wood
