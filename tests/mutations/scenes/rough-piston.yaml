# Models: events rigid spring impulse
title: A disk that strikes a light, rough piston aslant, and grips
until: 0.5
material: {restitution: 0.5, friction: 0.6}
walls: [{point: [1, 0], normal: [-1, 0], mass: 0.5}]
bodies: [{position: [0.5, 0], velocity: [2, 0.5], radius: 0.1}]
