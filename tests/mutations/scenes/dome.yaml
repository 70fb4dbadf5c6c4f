# Models: auto
title: A smooth disk that comes to slide on a fixed one, where events hands over to rigid
until: 0.6
gravity: [0, -9.81]
material: {restitution: 0.2}
bodies:
  - {position: [0.1, 1.15], radius: 0.1, spin: 5}
  - {position: [0, 0], radius: 1, fixed: true}
  - {position: [3, 2], radius: 0.1}
