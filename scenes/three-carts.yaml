# A reaches B first, although B and C start closer together.
title: Three carts
material: {restitution: 0.8}
bodies:
  - {name: A, position: 2, radius: 0.5, mass: 1, velocity: 4}
  - {name: B, position: 8, radius: 0.5, mass: 2, velocity: 1}
  - {name: C, position: 12, radius: 0.5, mass: 1}
