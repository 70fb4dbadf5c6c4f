# Lively balls land hard at a coarse step. The column must still rise to its full height.
# expect: bodies.J.position = [9.5] within 0.002
# expect: energy.kinetic < 1e-06
model: impulse
until: 15
impulse: {step: 1/30}
gravity: -9.8
material: {restitution: 0.8}
walls:
  - {name: floor, point: 0, normal: 1}
bodies:
  - {name: A, position: 0.6, radius: 0.5}
  - {name: B, position: 1.7, radius: 0.5}
  - {name: C, position: 2.8, radius: 0.5}
  - {name: D, position: 3.9, radius: 0.5}
  - {name: E, position: 5.0, radius: 0.5}
  - {name: F, position: 6.1, radius: 0.5}
  - {name: G, position: 7.2, radius: 0.5}
  - {name: H, position: 8.3, radius: 0.5}
  - {name: I, position: 9.4, radius: 0.5}
  - {name: J, position: 10.5, radius: 0.5}
