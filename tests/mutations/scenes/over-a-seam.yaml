# Models: spring
title: A disk that rolls slowly over a seam
until: 1
gravity: [0, -10]
material: {restitution: 0.3, friction: 0.5, stiffness: 1e5}
walls: [{from: [-1, 0], to: [0, 0]}, {from: [0, 0], to: [1, 0]}]
bodies: [{position: [-0.02, 0.1], velocity: [0.04, 0], spin: -0.4, radius: 0.1}]
