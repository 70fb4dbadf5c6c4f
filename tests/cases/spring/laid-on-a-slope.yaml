# Rolling needs a friction of 0.25, which only the static limit gives. The first disk rolls, at 2/3 of 6 m/s².
# The second is sliding at the start, and goes on sliding at 6 - 0.15 x 8 m/s².
# expect: bodies.laid.velocity = [2, 0] within 1e-3
# expect: bodies.laid.spin = -20 within 1e-2
# expect: bodies.pushed.velocity = [3.4, 0] within 1e-3
model: spring
until: 0.5
gravity: [6, -8]
material: {restitution: 0.5, friction: 0.15, static_friction: 0.35}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies:
  - {name: laid, position: [0, 0.1], radius: 0.1}
  - {name: pushed, position: [1, 0.1], radius: 0.1, velocity: [1, 0]}
