# Models: events rigid spring impulse
title: A ball that rides a floor until that throws it off
until: 0.2
gravity: [0, -9.81]
material: {restitution: 0}
walls: [{point: [0, 0], normal: [0, 1], amplitude: -0.05, frequency: 4}]
bodies: [{position: [0, 0.1], radius: 0.1, velocity: [0, -0.05*8*pi]}]
