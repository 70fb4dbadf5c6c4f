# The first domino starts tilted past its balance. Each knocks over the next, and they end leaning on one another.
title: Ten dominoes
parameters: {height: 48 mm, thickness: 7.5 mm, spacing: 30 mm, tilt: 12 deg, friction: 0.2, floor_friction: 0.8}
until: 1.5
gravity: [0, -9.81]
material: {restitution: 0, friction: friction}
materials:
  tile: {}
  felt: {}
pairs:
  - {between: [tile, felt], friction: floor_friction}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1], material: felt}
bodies:
  - size: [thickness, height]
    position: [thickness/2*(1 - cos(tilt)) + height/2*sin(tilt), thickness/2*sin(tilt) + height/2*cos(tilt)]
    angle: -tilt
    mass: 8 g
    material: tile
  - {size: [thickness, height], position: [1*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [2*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [3*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [4*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [5*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [6*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [7*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [8*spacing, height/2], mass: 8 g, material: tile}
  - {size: [thickness, height], position: [9*spacing, height/2], mass: 8 g, material: tile}
