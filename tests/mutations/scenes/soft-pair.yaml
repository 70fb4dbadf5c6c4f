# Models: spring
title: Two balls so soft that their contact lasts for much of the run
until: 0.3
material: {restitution: 0.6, stiffness: 1000}
bodies:
  - {position: 0, radius: 0.5, velocity: 1}
  - {position: 1.1, radius: 0.5}
