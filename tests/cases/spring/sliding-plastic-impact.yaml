# The disk slides throughout, so it loses friction x (1 + restitution) x 1 m/s along the floor.
# expect: bodies.disk.velocity = [0.798, 0.02] within 2e-3
model: spring
until: 0.3
material: {restitution: 0.02, friction: 0.1}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies: [{name: disk, position: [0, 0.11], radius: 0.1, velocity: [0.9, -1]}]
