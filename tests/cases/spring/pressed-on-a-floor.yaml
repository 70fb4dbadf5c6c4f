# As laid-on-a-slope, but steady forces take the place of gravity. Each disk rolls, at 2/3 of 6 m/s².
# The second is on a fixed disk so large that it is all but flat.
# expect: bodies.on-wall.velocity = [0.4, 0] within 1e-3
# expect: bodies.on-body.velocity = [0.4, 0] within 1e-3
model: spring
until: 0.1
material: {restitution: 0.5, friction: 0.15, static_friction: 0.35}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies:
  - {name: on-wall, position: [0, 0.1], radius: 0.1, force: [6, -8]}
  - {position: [0, 101], radius: 100, fixed: true}
  - {name: on-body, position: [0, 201.1], radius: 0.1, force: [6, -8]}
