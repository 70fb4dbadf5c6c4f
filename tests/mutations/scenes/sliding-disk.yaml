# Models: rigid spring impulse
title: A disk that slides on a floor until it rolls
until: 0.6
gravity: [0, -9.81]
material: {restitution: 0.5, friction: 0.3}
walls: [{name: floor, point: [0, 0], normal: [0, 1]}]
bodies: [{position: [0, 0.1], radius: 0.1, velocity: [3, 0]}]
