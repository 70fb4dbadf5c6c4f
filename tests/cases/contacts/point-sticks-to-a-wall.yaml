# With e = 0 a point mass stays at a wall through the origin.
# expect: events.impact.0.time = 2.33333333333333 within 1e-12
# expect: bodies.A.position = [0] within 1e-12
until: 10
material: {restitution: 0}
walls:
  - {point: 0, normal: 1}
bodies:
  - {name: A, position: 0.7, velocity: -0.3, radius: 0}
