title: Falling ladder
description: >-
  A ladder slides down a smooth wall, with its foot on a smooth floor. The wall can push but not
  pull, so the ladder leaves it when its top is at two thirds of its starting height. From then on
  its centre moves away from the wall at a steady speed.
parameters:
  m: 12 kg
  l: 4 m
  g: 9.81 m/s^2
  lean: 10 deg
coordinates: [x, y, theta]
bodies:
  ladder:
    mass: m
    inertia: m*l^2/12
    position: [x, y]
    angle: theta
    points: {top: [0, l/2], foot: [0, -l/2]}
gravity: [0, -g]
constraints:
  wall: top_x >= 0
  floor: foot_y >= 0
initial: {x: l*sin(lean)/2, y: l*cos(lean)/2, theta: lean}
duration: 5 s
stop:
  landed: top_y < 0
outputs:
  height: top_y
presets:
  nearly_upright: {lean: 1 deg}
  shallow: {lean: 45 deg}
drawing:
  room: {kind: surface, through: [[0, 1.05*l], [0, 0], [1.25*l, 0]]}
  ladder: {kind: rod, radius: l/70}
  top: {kind: point, trail: true}
  push: {kind: force, at: top, vector: [wall, 0], label: wall}
  support: {kind: force, at: foot, vector: [0, floor], label: floor}
