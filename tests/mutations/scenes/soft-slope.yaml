# Models: spring
title: A soft disk, already sunk in by its weight, that only static friction keeps rolling
until: 0.5
gravity: [6, -8]
material: {restitution: 0.5, friction: 0.15, static_friction: 0.6, stiffness: 1e5}
walls: [{name: slope, point: [0, 0], normal: [0, 1]}]
bodies: [{position: [0, 0.1 - 8/1e5], radius: 0.1}]
