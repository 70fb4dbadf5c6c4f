# Models: events spring impulse
title: A gas with walls on two sides, and too many bodies to be audited throughout
until: 3
box: {boundary: [wall, periodic]}
material: {restitution: 0.95}
spring: {stiffness: 2e4}
bodies: [{fill: {lattice: square, count: 4900, packing: 0.5}, radius: 0.5, temperature: 1}]
