# Inelastic disks cool as 1 / t^2 (Haff's law) and then gather in clumps.
# The collapse time keeps the clumps from having endless impacts.
title: Cooling gas
until: 500
material: {restitution: 0.9}
spring: {stiffness: 1e4}
events: {collapse_time: 1e-5}
dimension: 2
bodies:
  - {fill: {lattice: random, count: 2000, packing: 0.25}, radius: 0.5, temperature: 1}
