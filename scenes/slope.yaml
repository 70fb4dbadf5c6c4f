# The block stays put while tan(slope) is within its static friction. Past that it gains
# g (sin slope - friction cos slope) of speed each second.
title: A block on a slope
parameters: {slope: 30 deg, static_friction: 0.5, friction: 0.4, speed: 0 m/s}
until: 1.5
gravity: [0, -9.81]
material: {static_friction: static_friction, friction: friction}
walls:
  - {name: ramp, point: [0, 0], normal: [sin(slope), cos(slope)]}
bodies:
  - name: block
    size: [0.3, 0.1]
    angle: -slope
    position: [0.05*sin(slope), 0.05*cos(slope)]
    velocity: [speed*cos(slope), -speed*sin(slope)]
