# The bounces sum to 3 s, and the run ends because the ball is at rest.
# expect: stopped_by = "rest"
# expect: time = 3 within 0.01
model: impulse
stop: {rest: true}
gravity: -10
material: {restitution: 0.5}
walls: [{name: floor, point: 0, normal: 1}]
bodies: [{name: A, position: 5.5, radius: 0.5}]
