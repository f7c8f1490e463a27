title: The catalogue's double pendulum, with its rods as constraints
parameters:
  l1: 1 m
  l2: 0.8 m
  theta1: 120 deg
  theta2: -10 deg
coordinates: [x1, y1, x2, y2]
particles:
  upper: {mass: 1, position: [x1, y1]}
  lower: {mass: 0.75, position: [x2, y2]}
gravity: [0, -9.81]
constraints:
  upper_rod: l1 = sqrt(x1^2 + y1^2)
  lower_rod: l2 = sqrt((x2 - x1)^2 + (y2 - y1)^2)
initial:
  x1: l1*sin(theta1)
  y1: -l1*cos(theta1)
  x2: l1*sin(theta1) + l2*sin(theta2)
  y2: -l1*cos(theta1) - l2*cos(theta2)
duration: 5 s
