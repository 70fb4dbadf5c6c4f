# A slow ball rolls round the edge, slips and then leaves it. One faster than sqrt(g radius) flies straight off.
title: A ball rolls off a table
parameters: {speed: 0.2 m/s, radius: 5 cm, height: 76 cm, static_friction: 0.5, friction: 0.4}
gravity: [0, -9.81]
material: {static_friction: static_friction, friction: friction}
stop: {contact: [ball, floor]}
walls:
  - {name: floor, point: [0, -height], normal: [0, 1]}
bodies:
  - {name: table, size: [12*radius, radius/2], position: [-6*radius, -radius/4], fixed: true}
  - name: ball
    radius: radius
    mass: 0.5
    inertia: 2/5 * 0.5 * radius^2
    position: [-2*radius, radius]
    velocity: [speed, 0]
    spin: -speed/radius
