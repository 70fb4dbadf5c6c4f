# A ball bounces under quadratic drag. It falls with v = V tanh(g t / V) and rises with a tangent, where V is the
# terminal speed.
# expect: events.impact.0.time = 1.183292471964 within 1e-08
# expect: events.impact.0.after.ball.velocity = [0, 5.20994767619] within 1e-08
# expect: events.impact.1.time = 2.131268903838 within 1e-08
# expect: events.impact.1.after.ball.velocity = [0, 3.344134502002] within 1e-08
# expect: events.impact.2.time = 2.778414588462 within 1e-08
# expect: events.impact.2.after.ball.velocity = [0, 2.414210491667] within 1e-08
model: rigid
until: 3.3
gravity: [0, -9.81]
material: {restitution: 0.8}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
bodies:
  - {name: ball, radius: 0.1, mass: 0.1, position: [0, 5.1], drag: {quadratic: 0.02}}
