# Models: spring
title: A ball that strikes a seam of a chain
until: 1
material: {restitution: 0.7, stiffness: 1e6}
walls: [{points: [[-1, 0], [0, 0], [1, 0]]}]
bodies: [{position: [0, 0.5], velocity: [0, -1], radius: 0.1}]
