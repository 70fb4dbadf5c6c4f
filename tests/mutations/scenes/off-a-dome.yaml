# Models: events rigid spring impulse
title: A smooth disk that slides off a fixed one
until: 0.8
gravity: [0, -9.81]
material: {restitution: 0.5}
bodies:
  - {position: [1.1*sin(0.3), 1.1*cos(0.3)], radius: 0.1}
  - {position: [0, 0], radius: 1, fixed: true}
