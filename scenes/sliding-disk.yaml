# Whatever the friction, a disk launched without spin starts to roll at two thirds of its speed.
title: A sliding disk starts to roll
parameters: {speed: 3 m/s, spin: 0, radius: 20 cm, friction: 0.2}
until: 1
gravity: [0, -9.81]
material: {friction: friction}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
bodies:
  - {name: disk, radius: radius, position: [0, radius], velocity: [speed, 0], spin: spin}
