// Seeded input and approximate checks.

import assert from 'node:assert/strict';

let seed = 7;
export const random = () => (seed = seed * 48271 % 2147483647) / 2147483647 * 2 - 1;
export const randomVector = () => [random(), random(), random()];

export function assertNear(actual, expected, tolerance) {
  const gaps = expected.map((value, index) => Math.abs(value - actual[index]));
  assert(gaps.every(gap => gap <= tolerance), `${actual} is not ${expected}`);
}
