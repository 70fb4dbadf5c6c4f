# A steady force pushes a heavy piston into a gas that can lose no heat. The gas warms as it is squeezed, and the piston
# swings on it as on a spring. For a thin gas in 2D, the temperature times the area stays the same.
title: An adiabatic piston
until: 200
parameters: {force: 20 N}
box: {max: [25, 10]}
walls:
  - {name: piston, point: [20, 0], normal: [-1, 0], mass: 2000, force: force}
bodies:
  - {fill: {count: 200, max: [20, 10]}, radius: 0.08, temperature: 1}
