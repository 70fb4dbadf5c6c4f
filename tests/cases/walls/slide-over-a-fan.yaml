# Smooth balls slide on a flat mesh under a slanted gravity: over its vertex, along a seam and across seams. None feels
# a bump, and the mesh bears their weight at the mean of their places.
# expect: counts.collisions = 0
# expect: bodies.vertex.position = [1.5, 1, 0.1] within 1e-11
# expect: bodies.along.position = [2.5, 0, 0.1] within 1e-11
# expect: bodies.across.position = [2, 2, 0.1] within 1e-11
# expect: walls.floor.load.force = [0, 0, -30] within 1e-10
# expect: walls.floor.load.torque = [-20, 11.25, 0] within 1e-9
model: events
until: 2
gravity: [0.75, 0, -10]
walls:
  - {name: floor, mesh: fan.obj}
bodies:
  - {name: vertex, radius: 0.1, position: [-0.75, -1, 0.1], velocity: [0.375, 1, 0]}
  - {name: along, radius: 0.1, position: [1, 0, 0.1]}
  - {name: across, radius: 0.1, position: [-2.5, 2, 0.1], velocity: [1.5, 0, 0]}
