title: Hénon-Heiles system, just under the energy of escape
coordinates: [x, y]
kinetic: (x'^2 + y'^2)/2
potential: (x^2 + y^2)/2 + x^2*y - y^3/3
initial: {x: 0, y: -0.1, x': 0.55}
duration: 100
