# Models: spring
title: Two very soft spheres under Hertz's law
until: 0.3
spring: {law: hertz}
material: {restitution: 0.8, young: 1e4}
bodies:
  - {position: [0, 0, 0], radius: 0.5, velocity: [1, 0, 0]}
  - {position: [1.1, 0, 0], radius: 0.5}
