# Models: spring
title: A light piston that strikes a ball
until: 0.5
material: {restitution: 0.7, stiffness: 1e6}
walls: [{point: [0, 0], normal: [1, 0], mass: 0.5, velocity: [2, 0]}]
bodies: [{position: [0.5, 0], radius: 0.1}]
