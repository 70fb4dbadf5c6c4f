# Models: rigid
title: A gas with walls on two sides, and about as many bodies as rigid can run quickly
until: 0.4
box: {boundary: [wall, periodic]}
material: {restitution: 0.95}
bodies: [{fill: {lattice: square, count: 289, packing: 0.55}, radius: 0.5, temperature: 1}]
