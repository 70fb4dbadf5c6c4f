# Grains ride up the side of a turning drum and cascade down. Above a `spin` of about 10 rad/s they cling to it.
title: A turning drum
model: spring
until: 2.5
gravity: [0, -9.81]
parameters: {spin: 3 rad/s}
measure: {after: 1}
material: {stiffness: 5e3, restitution: 0.5, friction: 0.6}
walls:
  - {name: drum, center: [0, 0], radius: 12 cm, spin: spin}
bodies:
  - fill: {inside: drum, count: 400}
    radius: {min: 3 mm, max: 4.5 mm}
    mass: 1 g
