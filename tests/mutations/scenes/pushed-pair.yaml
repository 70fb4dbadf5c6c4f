# Models: rigid spring impulse
title: A disk that pushes another along a floor, so that they rub on each other
until: 0.5
gravity: [0, -9.81]
material: {restitution: 0.3, friction: 0.2}
walls: [{name: floor, point: [0, 0], normal: [0, 1]}]
bodies:
  - {position: [0, 0.1], radius: 0.1, force: [6, 0]}
  - {position: [0.2, 0.1], radius: 0.1, mass: 2}
