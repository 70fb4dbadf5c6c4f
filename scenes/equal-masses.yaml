# Equal elastic bodies swap velocities, so the motion is handed down the line.
title: Equal masses, elastic
material: {restitution: 1}
bodies:
  - {name: A, position: 2, radius: 0.5, velocity: 6}
  - {name: B, position: 8, radius: 0.5}
  - {name: C, position: 12, radius: 0.5}
