# Overdamped contacts creep open with no force, while spring and dashpot cancel. The rounding in what is left must not
# be reported as friction outside its cone. The momentum is the sum of mass x velocity at the start.
# expect: momentum.final = [-62.3104, -38.962] within 1e-9
model: spring
until: 2
material: {restitution: 0, friction: 0.2}
bodies:
  - {position: [-0.744, -1.09], radius: 0.02, velocity: [2.19, 3.24], mass: 3.35}
  - {position: [1.1, 1.02], radius: 0.02, velocity: [-3.27, -3.1], mass: 1.27}
  - {position: [0.423, 0.772], radius: 0.02, velocity: [-1.23, -2.27], mass: 9.2}
  - {position: [0.352, 0.572], radius: 0.02, velocity: [-1.06, -1.76], mass: 1.78}
  - {position: [-1.37, 1.45], radius: 0.02, velocity: [4.16, -4.35], mass: 2.58}
  - {position: [1.36, 0.241], radius: 0.02, velocity: [-4.04, -0.682], mass: 15.6}
