# A smooth puck slides into a loop of radius R. Its centre goes round a circle of radius R - r, and it stays on at the
# top only if its speed at the bottom is at least the root of 5 g (R - r), which is 4.7 m/s here. Try 4.4.
title: Loop the loop
until: 1.5
gravity: [0, -9.81]
parameters: {speed: 4.8 m/s}
material: {restitution: 0.3}
walls:
  - {name: loop, center: [0, 0.5], radius: 0.5}
bodies:
  - {name: puck, position: [0, 0.05], velocity: [speed, 0], radius: 0.05}
