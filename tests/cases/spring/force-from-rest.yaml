# A force pushes two touching bodies from rest. Its first step is no blow-up, and both travel F t^2 / 2M.
# expect: bodies.A.position = [0.02] within 0.001
# expect: bodies.B.position = [1.02] within 0.001
model: spring
until: 0.2
bodies:
  - {name: A, position: 0, radius: 0.5, mass: 2, force: 3}
  - {name: B, position: 1, radius: 0.5, mass: 1}
