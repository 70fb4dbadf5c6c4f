# A cart pushed with 10 N strikes a heavier one after 1 s. The work is the force times the distance.
# expect: events.impact.0.time = 1 within 1e-09
# expect: events.impact.count = 1
# expect: bodies.A.position = [2.925] within 1e-08
# expect: bodies.A.velocity = [2.1] within 1e-08
# expect: bodies.B.velocity = [3.6] within 1e-08
# expect: energy.work = 29.25 within 1e-07
# expect: exact_until = 1.5 within 1e-09
model: rigid
until: 1.5
material: {restitution: 0.8}
bodies:
  - {name: A, position: 0, radius: 0.5, mass: 2, force: 10}
  - {name: B, position: 3.5, radius: 0.5, mass: 3}
