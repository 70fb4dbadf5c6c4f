model: events
until: 1
gravity: [0, -10]
box: {min: [0, 0], max: [4, 4], boundary: [wall, wall]}
material: {restitution: 0.8}
bodies:
  - {name: A, position: [1, 0.5], radius: 50 cm, velocity: [4, 0]}
  - {name: B, position: [2.1, 0.6], radius: 0.5, mass: 2}
  - {position: [3, 3], radius: 0.25, fixed: true}
