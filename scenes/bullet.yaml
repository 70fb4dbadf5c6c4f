# The bullet is on one side of the ball at the end of a step, and on the other at the end of the next. The audit
# catches the miss. With `detection: swept`, or with the step that the audit advises, it hits.
title: A bullet that tunnels
model: impulse
until: 0.1
parameters: {speed: 300 m/s}
impulse: {step: 1/60, detection: overlap}
bodies:
  - {name: bullet, position: [-12.5, 0], velocity: [speed, 0], radius: 0.05}
  - {name: ball, position: [0, 0], radius: 0.5}
