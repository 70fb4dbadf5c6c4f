# One log lies on two that do not touch. They stand, as the friction exceeds tan(lean / 2) = 0.284.
# expect: bodies.top.position = [0, 0.540440890611] within 1e-08
# expect: bodies.left.position = [-0.21, 0.2] within 1e-08
# expect: bodies.right.position = [0.21, 0.2] within 1e-08
# expect: walls.floor.force.mean = 294.3 within 1e-06
# expect: energy.kinetic < 1e-12
model: rigid
until: 3
gravity: [0, -9.81]
material: {restitution: 0.3, friction: 0.35}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
bodies:
  - {name: left, radius: 0.2, mass: 10, position: [-0.21, 0.2]}
  - {name: right, radius: 0.2, mass: 10, position: [0.21, 0.2]}
  - {name: top, radius: 0.2, mass: 10, position: [0, 0.2 + sqrt(0.4^2 - 0.21^2)]}
