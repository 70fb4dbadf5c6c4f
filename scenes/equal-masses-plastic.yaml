# With no bounce at all, A and B go on as one, reach C together, and all three share A's momentum.
title: Equal masses, plastic
material: {restitution: 0}
bodies:
  - {name: A, position: 2, radius: 0.5, velocity: 6}
  - {name: B, position: 8, radius: 0.5}
  - {name: C, position: 12, radius: 0.5}
