# Two point masses end at one place on the floor, and neither has passed through it.
# expect: bodies.A.position = [0] within 1e-12
# expect: bodies.B.position = [0] within 1e-12
# expect: energy.dissipated = 29.43 within 1e-08
until: 10
material: {restitution: 0.5}
gravity: -9.81
walls:
  - {name: floor, point: 0, normal: 1}
bodies:
  - {name: A, position: 1, radius: 0}
  - {name: B, position: 2, radius: 0}
