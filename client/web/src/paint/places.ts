// Points and directions in a drawing: x is to the right, y upwards and z towards the viewer.

export interface Place {
  x: number;
  y: number;
  z: number;
}

export const origin: Place = { x: 0, y: 0, z: 0 };
export const rightward: Place = { x: 1, y: 0, z: 0 };
export const upward: Place = { x: 0, y: 1, z: 0 };

export function dot(a: Place, b: Place): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function norm({ x, y, z }: Place): number {
  return Math.hypot(x, y, z);
}

// from + amount × way.
export function along(from: Place, way: Place, amount: number): Place {
  return { x: from.x + amount * way.x, y: from.y + amount * way.y, z: from.z + amount * way.z };
}
