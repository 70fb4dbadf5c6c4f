# Models: events rigid spring impulse
title: A ball that strikes a rough wall, which moves along itself and towards the ball
until: 1
material: {restitution: 0.7, friction: 0.2}
walls: [{point: [0, 0], normal: [0, 1], velocity: [2, 0.5]}]
bodies: [{position: [0, 1], radius: 0.1, velocity: [0.5, -2]}]
