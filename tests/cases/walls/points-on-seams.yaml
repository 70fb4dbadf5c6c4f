# Points land exactly on a vertex and on a seam of a flat mesh, and leave as from a plane.
# expect: counts.collisions = 2
# expect: bodies.vertex.velocity = [0.3, 0.1, 1] within 1e-14
# expect: bodies.seam.velocity = [0.3, -0.2, 1] within 1e-14
model: events
until: 2
walls:
  - {mesh: fan.obj}
bodies:
  - {name: vertex, radius: 0, position: [-0.3, -0.1, 1], velocity: [0.3, 0.1, -1]}
  - {name: seam, radius: 0, position: [0.4, 1.6, 1], velocity: [0.3, -0.2, -1]}
