# A damping ratio of 2.5 gives a restitution of exp(-2 z arccosh z / sqrt(z² - 1)) = 0.0327.
# The disk slides throughout, so it loses friction x (1 + restitution) x 1 m/s along the floor.
# expect: bodies.disk.velocity = [0.7967, 0.0327] within 2e-3
model: spring
until: 0.05
material: {stiffness: 1e6, damping: 5000, friction: 0.1}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies: [{name: disk, position: [0, 0.11], radius: 0.1, velocity: [0.9, -1]}]
