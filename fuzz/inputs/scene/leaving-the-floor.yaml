until: 1
gravity: [0, -9.81]
material: {friction: 0.2}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies: [{radius: 0.2, position: [0, 0.2], velocity: [3, 1]}]
