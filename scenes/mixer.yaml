# Four pitched blades stir a bed of grains, and the report gives the torque on them. For a mesh of your own, put the path
# of an STL or OBJ file in place of the built-in one.
title: A mixer
model: spring
until: 0.8
gravity: [0, 0, -9.81]
parameters: {spin: 10 rad/s}
measure: {after: 0.3}
material: {stiffness: 5e3, restitution: 0.5, friction: 0.4}
walls:
  - {name: bowl, point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, 0], [0, 6 cm], [10 cm, 6 cm]]}
  - {name: blades, mesh: "example:impeller", scale: 1 mm, spin: [0, 0, -spin]}
bodies:
  - fill: {inside: bowl, count: 500}
    radius: {min: 4.5 mm, max: 5.5 mm}
    density: 2500
