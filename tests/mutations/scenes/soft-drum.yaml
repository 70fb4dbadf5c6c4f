# Models: spring
title: A ball that glances off the inside of a drum
until: 0.5
material: {restitution: 0.7, friction: 0.2, stiffness: 1e6}
walls: [{center: [3, 1], radius: 1, spin: -4}]
bodies: [{position: [2.6, 0.3], velocity: [2, -1], radius: 0.1}]
