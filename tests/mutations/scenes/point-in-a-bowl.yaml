# Models: impulse
title: A point that lands in a hollow sphere, and slides round it
until: 5
gravity: [0, 0, -1]
material: {restitution: 0}
walls: [{center: [0, 0, 0], radius: 1.2}]
bodies: [{position: [-0.3, 0.3, -0.15], velocity: [0.48, -0.05, 1.1], radius: 0}]
