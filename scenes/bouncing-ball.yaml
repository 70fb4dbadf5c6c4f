# Endless bounces take a finite time: here sqrt(2 h / g) (1 + e) / (1 - e) = 4.07 s. Then the ball rests.
title: Bouncing ball
gravity: -9.8
material: {restitution: 0.8}
walls:
  - {name: floor, point: 0, normal: 1}
bodies:
  - {name: ball, position: 1.1, radius: 0.1}
