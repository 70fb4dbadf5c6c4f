# The cue ball meets fifteen that touch. The impact is one event, and a straight shot gives a symmetric break.
title: Pool break
parameters: {r: 0.028575, aim: 0}
until: 2
box: {min: [-1.27, -0.635], max: [1.27, 0.635]}
material: {restitution: 0.95}
bodies:
  - {name: cue, position: [-0.635, 0], velocity: [8*cos(aim), 8*sin(aim)], radius: r, mass: 170 g}
  - {name: "1", position: [0.635, 0], radius: r, mass: 170 g}
  - {name: "2", position: [0.635 + 1*sqrt(3)*r, -1*r], radius: r, mass: 170 g}
  - {name: "3", position: [0.635 + 1*sqrt(3)*r, 1*r], radius: r, mass: 170 g}
  - {name: "4", position: [0.635 + 2*sqrt(3)*r, -2*r], radius: r, mass: 170 g}
  - {name: "5", position: [0.635 + 2*sqrt(3)*r, 0], radius: r, mass: 170 g}
  - {name: "6", position: [0.635 + 2*sqrt(3)*r, 2*r], radius: r, mass: 170 g}
  - {name: "7", position: [0.635 + 3*sqrt(3)*r, -3*r], radius: r, mass: 170 g}
  - {name: "8", position: [0.635 + 3*sqrt(3)*r, -1*r], radius: r, mass: 170 g}
  - {name: "9", position: [0.635 + 3*sqrt(3)*r, 1*r], radius: r, mass: 170 g}
  - {name: "10", position: [0.635 + 3*sqrt(3)*r, 3*r], radius: r, mass: 170 g}
  - {name: "11", position: [0.635 + 4*sqrt(3)*r, -4*r], radius: r, mass: 170 g}
  - {name: "12", position: [0.635 + 4*sqrt(3)*r, -2*r], radius: r, mass: 170 g}
  - {name: "13", position: [0.635 + 4*sqrt(3)*r, 0], radius: r, mass: 170 g}
  - {name: "14", position: [0.635 + 4*sqrt(3)*r, 2*r], radius: r, mass: 170 g}
  - {name: "15", position: [0.635 + 4*sqrt(3)*r, 4*r], radius: r, mass: 170 g}
