# A sink that a body can cross within one step gets a warning.
# message: cross a sink
model: impulse
until: 1
impulse: {step: 0.1}
sink: {min: [1,-1], max: [1.01,1]}
bodies: [{position: [0,0], velocity: [7.3,0], radius: 0.1}]
