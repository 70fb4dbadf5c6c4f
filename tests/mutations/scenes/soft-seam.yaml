# Models: spring
title: A ball that strikes the seam between two segments
until: 1
material: {restitution: 0.7, stiffness: 1e6}
walls: [{from: [-1, 0], to: [0, 0]}, {from: [0, 0], to: [1, 0]}]
bodies: [{position: [0, 0.5], velocity: [0, -1], radius: 0.1}]
