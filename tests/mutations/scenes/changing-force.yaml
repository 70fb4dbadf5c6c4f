# Models: rigid spring impulse
title: A disk under a force and a torque that change with time
until: 1
bodies: [{position: [0, 0], radius: 0.1, force: ["6*time", "4*exp(-time)"], torque: "0.1*max(0, 0.5 - time)"}]
