# Spheres grow while they collide, until they jam near a packing of 0.64 (Lubachevsky and Stillinger 1990).
title: Random close packing
dimension: 3
events: {thermostat: 1}
stop: {pressure: 1e6}
bodies:
  - {fill: {lattice: random, count: 500, packing: 0.2}, radius: 0.34, growth: 0.005, temperature: 1}
