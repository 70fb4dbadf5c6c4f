# Models: spring
title: A ball that strikes the inside of a slow drum head-on, and grips
until: 1
material: {restitution: 0.7, friction: 0.4, stiffness: 1e6}
walls: [{center: [3, 1], radius: 1, spin: 1}]
bodies: [{position: [3, 0.5], velocity: [0, -1], radius: 0.1}]
