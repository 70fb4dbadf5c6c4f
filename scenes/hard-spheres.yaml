# A crystal melts into the hard-sphere fluid, whose compressibility at this packing is 9.40.
title: Hard-sphere fluid
parameters: {count: 4000, packing: 0.45}
until: 30
measure: {after: 10}
bodies:
  - {fill: {lattice: fcc, count: count, packing: packing}, radius: 0.5, temperature: 1}
