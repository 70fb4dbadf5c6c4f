# Rough disks rain down a funnel, bounce, roll, and come to stand as a pile.
title: A pile of disks
model: impulse
until: 12
parameters: {friction: 0.5, restitution: 0.3}
impulse: {step: 1/120}
gravity: [0, -9.8]
box: {min: [0, 0], max: [20, 36]}
material: {restitution: restitution, friction: friction}
spring: {stiffness: 5e5}
walls:
  - {name: left, from: [0, 20], to: [6.5, 14]}
  - {name: right, from: [20, 20], to: [13.5, 14]}
bodies:
  - {fill: {lattice: random, count: 200, min: [0, 21], max: [20, 36]}, radius: {min: 0.35, max: 0.55}, density: 1}
