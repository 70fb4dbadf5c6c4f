# A heavy block drives a light one against a wall, and the impacts count out pi (Galperin 2003).
title: Digits of pi
parameters: {digits: 3}
walls:
  - {name: wall, point: 0, normal: 1}
bodies:
  - {name: light, position: 2, radius: 0.5, mass: 1}
  - {name: heavy, position: 5, radius: 0.5, mass: 100^(digits - 1), velocity: -1}
