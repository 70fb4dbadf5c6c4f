# A body that crosses a sink within one step is removed all the same.
# expect: counts.removed = 1
model: impulse
until: 1
impulse: {step: 0.1}
sink: {min: [1,-1], max: [1.01,1]}
bodies: [{position: [0,0], velocity: [7.3,0], radius: 0.1}]
