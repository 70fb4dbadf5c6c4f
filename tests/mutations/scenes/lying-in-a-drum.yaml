# Models: rigid spring impulse
title: A disk that lies in a drum, which sets it rolling
until: 1
gravity: [0, -10]
material: {restitution: 0.5, friction: 0.3}
walls: [{center: [0, 1], radius: 1, spin: 2}]
bodies: [{position: [0, 0.1], radius: 0.1}]
