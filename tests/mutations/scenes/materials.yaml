# Models: events rigid spring impulse
title: Three materials and a rule for one pair of them, with a segment for a wall
until: 2
material: {restitution: 0.95, friction: 0.3}
materials:
  rubber: {restitution: 0.8, friction: 0.25}
  steel: {restitution: 0.9, friction: 0.1}
  felt: {restitution: 0.5, friction: 0.2, static_friction: 0.3}
pairs: [{between: [steel, rubber], restitution: 0.6}]
walls:
  - {from: [-3, -1], to: [3, -1], material: felt}
bodies:
  - {position: [0, 0], radius: 0.1, velocity: [2, -1], spin: 40, material: rubber}
  - {position: [0.8, -0.25], radius: 0.1, mass: 2, material: steel}
  - {position: [0, 3], radius: 0.1, velocity: [2, 0], material: steel}
  - {position: [0.8, 3.1], radius: 0.1, material: rubber}
