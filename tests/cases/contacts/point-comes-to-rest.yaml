# A point mass stops bouncing at the origin, where it has no size or place to measure round-off by.
# expect: events.rest.0.time = 1.35526185435788 within 0.0001
# expect: bodies.A.position = [0] within 1e-12
# expect: energy.dissipated = 9.8 within 1e-08
until: 9
material: {restitution: 0.5}
gravity: -9.8
walls:
  - {name: floor, point: 0, normal: 1}
bodies:
  - {name: A, position: 1, radius: 0}
