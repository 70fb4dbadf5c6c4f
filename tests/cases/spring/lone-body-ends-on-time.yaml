# With nothing to touch, the default step still lands on the end time.
# expect: time = 2 within 1e-12
# expect: bodies.A.position = [1, 0] within 1e-09
model: spring
until: 2
bodies:
  - {name: A, position: [0, 0], radius: 0.1, mass: 2, force: [1, 0]}
