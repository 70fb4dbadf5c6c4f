# Models: rigid spring impulse
title: A piston that pushes a disk, which rolls down its face
until: 0.5
gravity: [0, -2]
material: {restitution: 0, friction: 0.5}
walls: [{point: [0, 0], normal: [1, 0], mass: 2, force: 12}]
bodies: [{position: [0.1, 0], radius: 0.1}]
