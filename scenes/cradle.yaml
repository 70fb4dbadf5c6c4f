# One ball strikes four that touch, and one ball leaves. Try --set material.restitution=0.9.
title: Newton's cradle
until: 4
material: {restitution: 1}
bodies:
  - {name: A, position: -2, radius: 0.5, velocity: 1}
  - {name: B, position: 1, radius: 0.5}
  - {name: C, position: 2, radius: 0.5}
  - {name: D, position: 3, radius: 0.5}
  - {name: E, position: 4, radius: 0.5}
