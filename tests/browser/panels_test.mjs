// What lies behind the viewer's panels, and needs no browser.

import assert from 'node:assert/strict';
import test from 'node:test';
import {setImmediate as turn, setTimeout as sleep} from 'node:timers/promises';

import {csvOf} from '../../viewer/ui/csv.js';
import {Edits} from '../../viewer/ui/model/edits.js';
import {quantile} from '../../viewer/ui/model/histograms.js';
import {History} from '../../viewer/ui/model/history.js';
import {Placement} from '../../viewer/ui/model/space.js';
import {formatNumber, formatWithin, ticks} from '../../viewer/ui/numbers.js';
import {wildcardTest} from '../../viewer/ui/wildcards.js';
import {cross, dot} from '../../viewer/viewport/vectors.js';

import {assertNear, random, randomVector} from './trials.mjs';

const oneOf = list => list[Math.floor((random() + 1) / 2 * list.length)];

/** RFC 7386. */
function merged(target, patch) {
  if (patch === null || typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const result = target && target.constructor === Object ? {...target} : {};
  for (const [key, value] of Object.entries(patch)) {
    result[key] = merged(result[key], value);
    if (value === null) delete result[key];
  }
  return result;
}

/** Edits of one layer, whose server answers when it is told to. */
function slowServer(patienceMs) {
  const server = {keys: {}, inbox: []};
  const send = (_, patch) => new Promise(done => server.inbox.push({patch, done}));
  server.edits = new Edits(send, () => server.keys, () => {}, patienceMs);
  server.answer = async (accept = true) => {
    const {patch, done} = server.inbox.shift();
    if (accept) server.keys = merged(server.keys, patch);
    done();
    await turn();
  };
  return server;
}

test('each key has one edit in flight, and ends with its last value', async () => {
  const values = [1, 2, null, [3, 4], {shape: 'line', from: 0}, {shape: 'sphere', radius: 1}];
  const server = slowServer(1e6);
  const wanted = {};
  for (let step = 0; step < 2000; ++step) {
    const change = Object.fromEntries([0, 1].map(() => [oneOf([...'abcd']), oneOf(values)]));
    server.edits.set(7, change);
    Object.assign(wanted, change);
    const flying = server.inbox.flatMap(({patch}) => Object.keys(patch));
    assert.equal(new Set(flying).size, flying.length);
    while (server.inbox.length > 0 && random() > 0.2) await server.answer();
    assert.deepEqual(server.edits.expected(7), merged({}, wanted));
  }
  while (server.inbox.length > 0) await server.answer();
  assert.deepEqual(server.keys, merged({}, wanted));
});

test('an edit that takes long is overtaken by the newest', async () => {
  const server = slowServer(0);
  for (const seeds of [{from: 1}, {center: 2}, {radius: 3}]) server.edits.set(7, {seeds});
  while (server.inbox.length < 2) await sleep(1);
  while (server.inbox.length > 0) await server.answer();
  assert.deepEqual(server.keys, {seeds: {radius: 3}});
});

test('a refused edit leaves what the server has', async () => {
  const server = slowServer(1e6);
  server.keys = {opacity: 0.5};
  server.edits.set(7, {opacity: 9});
  await server.answer(false);
  assert.deepEqual(server.edits.expected(7), {opacity: 0.5});
});

test('a gesture is undone whole, even after its layer was removed and came back', async () => {
  const taken = [];
  const history = new History(async ({layer, before, after}) => {
    taken.push([layer, after]);
    return before ? layer : layer + 1;
  });
  for (const x of [1, 2, 3]) history.record({layer: 5, before: {x: x - 1}, after: {x}});
  history.beginGesture();
  history.record({layer: 5, before: {x: 3}, after: null});
  history.undo();
  history.undo();
  history.undo();
  await history.redo();
  assert.deepEqual(taken, [[5, {x: 3}], [6, {x: 0}], [6, {x: 3}]]);
});

test('points and planes go to the scene and back under any transform', () => {
  for (let trial = 0; trial < 100; ++trial) {
    const rows = [0, 1, 2].map(() => [...randomVector(), random()]);
    const placement = new Placement([...rows, [0, 0, 0, 1]]);
    const [point, u, v] = [0, 1, 2].map(randomVector);
    const expected = rows.map(row => dot(row, point) + row[3]);
    assertNear(placement.pointToScene(point), expected, 1e-12);
    assertNear(placement.pointToData(expected), point, 1e-9);
    const normal = placement.normalToScene(cross(u, v));
    assertNear([u, v].map(side => dot(normal, placement.vectorToScene(side))), [0, 0], 1e-9);
    assert(dot(placement.normalToData(normal), cross(u, v)) > 0);
    assertNear([u, v].map(side => dot(placement.normalToData(normal), side)), [0, 0], 1e-9);
  }
});

test('a transform comes apart into steps that make it again', () => {
  const angle = () => oneOf([0, 90, -90, 180, 180 * random()]);
  for (let trial = 0; trial < 300; ++trial) {
    const placement = new Placement({scale: randomVector(), rotate: [angle(), angle(), angle()]});
    assertNear(new Placement(placement.steps()).axes.flat(), placement.axes.flat(), 1e-9);
  }
  assert.deepEqual(new Placement({scale: [1, -1, 1]}).steps().scale, [1, -1, 1]);
  assertNear(new Placement({rotate: [90, 0, 90]}).vectorToScene([0, 0, 1]), [1, 0, 0], 1e-12);
});

test('wildcards match as a shell does', () => {
  const names = ['wall', 'wall.1', 'wallA', 'in(let)', 'a[1]', 'a1', 'a*', 'é'];
  const cases = [
    ['wall*', ['wall', 'wall.1', 'wallA']],
    ['wall.?', ['wall.1']],
    ['wall[!.]', ['wallA']],
    ['*(let)', ['in(let)']],
    ['a[1]', ['a[1]', 'a1']],
    ['a[0-9]', ['a1']],
    ['a\\*', ['a*']],
    ['?', ['é']],
    ['a[9-0]', []],
    ['a[', []],
  ];
  for (const [pattern, fitting] of cases)
    assert.deepEqual(names.filter(wildcardTest(pattern)), fitting, pattern);
});

test('names in a CSV file stay text, and numbers stay numbers', () => {
  assert.equal(
      csvOf([['a,"b"', '=1+1', ' @x', '-p', '\tq'], [-1.5, null, 1e-30]]),
      `"a,""b""","'=1+1","' @x","'-p","'\tq"\r\n-1.5,,1e-30\r\n`);
});

test('numbers are short, and ticks are round and within the range', () => {
  assert.deepEqual(
      [0, -0.25, 1 / 3, 512345.6, 1e-7, 1.5e10, 1e20].map(value => formatNumber(value)),
      ['0', '-0.25', '0.3333', '512346', '1e-7', '1.5e10', '1e20']);
  assert.deepEqual(
      [-0.1234, -0.01234, -1.234e-5, 1234567].map(value => formatWithin(value, 7)),
      ['-0.1234', '-0.0123', '-1.2e-5', '1234567']);
  assert.deepEqual(ticks([-0.11, 0.3], 4), [-0.1, 0, 0.1, 0.2, 0.3]);
  for (let trial = 0; trial < 200; ++trial) {
    const extent = 10 ** (20 * random());
    const low = 100 * extent * random();
    const values = ticks([low, low + extent], 5);
    assert(values.length >= 2 && values.length <= 9, String(values));
    assert(values.every(value => Math.abs(value - low - extent / 2) < 0.500001 * extent));
  }
});

test('quantiles are read from within a bin', () => {
  const histogram = {range: [10, 18], counts: [1, 0, 2, 1]};
  assert.deepEqual([0, 0.25, 0.5, 1].map(share => quantile(histogram, share)), [10, 12, 15, 18]);
});
