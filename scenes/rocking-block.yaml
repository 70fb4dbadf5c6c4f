# Housner's block keeps the same share of its spin each time it lands on the other corner, and ends upright.
title: A block rocks to rest
parameters: {width: 10 cm, height: 40 cm, tilt: 10 deg, friction: 0.8}
until: 5.5
gravity: [0, -9.81]
material: {restitution: 0, friction: friction}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
bodies:
  - name: block
    size: [width, height]
    angle: -tilt
    position: [height/2*sin(tilt) - width/2*cos(tilt), width/2*sin(tilt) + height/2*cos(tilt)]
