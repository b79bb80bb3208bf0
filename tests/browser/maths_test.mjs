// The viewport's geometry and the link's formats, which need no browser.

import assert from 'node:assert/strict';
import test from 'node:test';

import {Emitter} from '../../viewer/link/emitter.js';
import {patched} from '../../viewer/link/json_patch.js';
import {Parcels} from '../../viewer/link/parcels.js';
import {centredOn, clearOf, lensOfEye, orbited, otherProjection, zoomed} from '../../viewer/viewport/camera.js';
import {section} from '../../viewer/viewport/figures.js';
import {Handles} from '../../viewer/viewport/handles.js';
import {Lens} from '../../viewer/viewport/lens.js';
import {Meter} from '../../viewer/viewport/meter.js';
import {reliefOf, restart} from '../../viewer/viewport/relief.js';
import {limited} from '../../viewer/viewport/sizing.js';
import {projected} from '../../viewer/viewport/sketch.js';
import {Steering} from '../../viewer/viewport/steering.js';
import {add, cornersOf, distance, dot, normalized, subtract} from '../../viewer/viewport/vectors.js';

import {assertNear, random, randomVector} from './trials.mjs';

const size = [640, 400];

/** Cameras of both kinds on data of awkward sizes and places. */
function* trials() {
  for (const [scale, offset] of [[1, 0], [1, 1e7], [1e-9, 0], [1e20, 0]])
    for (const orthographic of [false, true])
      for (let count = 0; count < 10; ++count) {
        const centre = [offset, -offset, offset];
        const position = add(centre, normalized([random(), random(), random() / 2]), 6 * scale);
        const camera = {position, look_at: centre, up: [0, 0, 1], fov: 30};
        yield {
          camera: orthographic ? otherProjection(camera) : camera,
          bounds: centre.flatMap(middle => [middle - scale, middle + scale]),
          somewhere: () => add(centre, randomVector(), scale),
          scale,
        };
      }
}

const pixelOf = (camera, point) => Lens.of(camera, size).project(point).slice(0, 2);

test('a matrix of floats reprojects to where a point is seen from elsewhere', () => {
  for (const {camera, somewhere, scale} of trials()) {
    const projection = {...Lens.of(camera, size).projection, shift: [50 * random(), 9 * random()]};
    const near_z = camera.orthographic ? 0 : 1e-4 * scale;
    const source = new Lens({...projection, near_z, far_z: 10 * scale}, size);
    const turned = orbited(camera, random(), random() / 2);
    for (const moved of [turned, otherProjection(turned)]) {
      const middle = Lens.of(moved, [500, 300]);
      const target = moved.orthographic ? middle : middle.aside(random() / 20, 6 * scale);
      const matrix = Float32Array.from(source.reprojectionTo(target));
      const point = somewhere();
      const [x, y, depth] = source.project(point);
      const vertex = Float32Array.of(x / size[0], y / size[1], source.nearnessAt(depth), 1);
      const [cx, cy, cz, cw] = [0, 1, 2, 3].map(
          row =>
              vertex.reduce((sum, part, at) => sum + Math.fround(part * matrix[4 * at + row]), 0));
      const seen = target.project(point);
      assertNear([250 * (1 + cx / cw), 150 * (1 - cy / cw)], seen.slice(0, 2), 0.01);
      assertNear([target.depthAt((1 + cz / cw) / 2)], [seen[2]], target.pixelAt(seen[2]));
    }
  }
});

test('an orbit keeps its distance and never passes a pole', () => {
  for (const {camera, scale} of trials())
    for (const rise of [9, -9]) {
      const moved = orbited(orbited(camera, 0, rise), 0, rise);
      const [before, after] = [camera, moved].map(it => subtract(it.position, it.look_at));
      assertNear([distance(moved.position, moved.look_at) / scale], [6], 1e-6);
      assert(after[2] * rise > 0 && before[0] * after[0] + before[1] * after[1] > 0);
    }
});

test('a zoom keeps its pivot in place, and has ends', () => {
  for (const {camera, bounds, somewhere, scale} of trials()) {
    const pivot = somewhere();
    assertNear(pixelOf(zoomed(camera, 3, pivot, bounds), pivot), pixelOf(camera, pivot), 1e-4);
    for (const factor of [1e30, 1e-30]) {
      const lens = Lens.of(zoomed(camera, factor, camera.look_at, bounds), size);
      const shown = size[1] * lens.pixelAt(lens.depthOf(camera.look_at)) / scale;
      assert(shown > 1e-5 && shown < 1e4, `${shown}`);
    }
  }
});

test('a new centre comes to the middle, and a new projection keeps sizes there', () => {
  for (const {camera, somewhere, scale} of trials()) {
    const point = somewhere();
    assertNear(pixelOf(centredOn(camera, point), point), [320, 200], 1e-4);
    const beside = add(camera.look_at, Lens.of(camera, size).projection.right, scale);
    assertNear(pixelOf(otherProjection(camera), beside), pixelOf(camera, beside), 1e-4);
  }
});

test('an orthographic camera inside the data steps out of it, and shows the same', () => {
  for (const {camera, bounds, somewhere} of trials()) {
    const inside = {...camera, orthographic: true, height: 1, position: somewhere()};
    const lens = Lens.of(clearOf(inside, bounds), size);
    assert(cornersOf(bounds).every(corner => lens.depthOf(corner) >= 0));
    assertNear(lens.projection.forward, Lens.of(inside, size).projection.forward, 1e-7);
  }
});

test('an eye turns with the camera', () => {
  for (const {camera, scale} of trials()) {
    const turned = orbited(camera, 1, 0);
    if (camera.orthographic) {
      const eye = Lens.of(orbited(camera, 0.05, 0), size).projection;
      const {projection} = lensOfEye(turned, size, camera, eye);
      assertNear(projection.eye, orbited(camera, 1.05, 0).position, 1e-6 * scale);
      continue;
    }
    const eye = Lens.of(camera, size).aside(0.05, 6 * scale).projection;
    const [lens, middle] = [lensOfEye(turned, size, camera, eye), Lens.of(turned, size)];
    assertNear(
        middle.inView(subtract(lens.projection.eye, turned.position)), [0.3 * scale, 0, 0],
        1e-6 * scale);
    assertNear(lens.project(middle.unproject([7, 9], 6 * scale)).slice(0, 2), [7, 9], 1e-3);
  }
});

test('a plane\'s outline lies in the plane and on the box', () => {
  for (const {bounds, somewhere, scale} of trials()) {
    const [origin, normal] = [somewhere(), normalized(randomVector())];
    const outline = section(origin, normal, bounds);
    assert(outline.length >= 3 && outline.length <= 6);
    for (const point of outline) {
      const outside = point.map((at, i) => Math.max(bounds[2 * i] - at, at - bounds[2 * i + 1]));
      const gaps = [dot(subtract(point, origin), normal), Math.max(...outside)];
      assertNear(gaps, [0, 0], 1e-6 * scale);
    }
  }
  assert.equal(section([0, 0, 2], [0, 0, 1], [0, 1, 0, 1, 2, 2]).length, 4);
  assert.equal(section([0, 0, 3], [0, 0, 1], [0, 1, 0, 1, 0, 2]).length, 0);
});

/** Takes hold of a handle at a pixel, and moves the pointer. */
function dragged(handle, camera, pixel, way, constrained = false) {
  const lens = Lens.of(camera, size);
  const handles = new Handles();
  handles.list = [{id: 1, ...handle}];
  return handles.drag(handles.find(pixel, 6, lens, 1), {lens, way, constrained});
}

test('what is dragged stays under the pointer', () => {
  for (const {camera, somewhere, scale} of trials()) {
    const [point, other] = [somewhere(), add(camera.look_at, [0, 0, 2], scale)];
    const pixel = pixelOf(camera, point);
    for (const [handle, key] of [
             [{kind: 'point', position: point}, 'position'],
             [{kind: 'line', from: point, to: other}, 'from'],
             [{kind: 'line', from: other, to: point}, 'to'],
             [{kind: 'sphere', center: point, radius: scale}, 'center'],
    ]) {
      const moved = dragged(handle, camera, pixel, [30, -20])[key];
      assertNear(pixelOf(camera, moved), [pixel[0] + 30, pixel[1] - 20], 1e-3);
    }
  }
});

const front = {
  position: [0, -6, 0],
  look_at: [0, 0, 0],
  up: [0, 0, 1],
  fov: 30
};
const flat = {
  ...front,
  orthographic: true,
  height: 4
};  // 100 pixels to a unit

test('each part of a handle does its own job', () => {
  const plane =
      {kind: 'plane', origin: [0, 0, 0], normal: [2, 0, 0], bounds: [-1, 1, -1, 1, -1, 1]};
  assertNear(dragged(plane, flat, [320, 120], [50, 33]).origin, [0.5, 0, 0], 1e-9);
  assertNear(dragged(plane, flat, [320, 120], [500, 0]).origin, [1, 0, 0], 1e-3);
  assertNear(dragged(plane, flat, [384, 200], [0, -64]).normal, normalized([1, 0, 1]), 1e-9);
  assert.deepEqual(dragged(plane, flat, [384, 200], [-63, -70]).normal, [0, 0, 1]);
  const headOn = dragged({...plane, normal: [0, -1, 0]}, flat, [220, 200], [0, 20]);
  assert(Math.abs(headOn.origin[1]) > 0.1);

  const line = {kind: 'line', from: [-1, 0, 0], to: [1, 0, 0]};
  const {from, to} = dragged(line, flat, [300, 202], [10, -50], true);
  assertNear([...from, ...to], [-1, 0, 0.5, 1, 0, 0.5], 1e-9);

  const sphere = {kind: 'sphere', center: [0, 0, 0], radius: 1};
  assertNear([dragged(sphere, flat, [320, 100], [0, -50]).radius], [1.5], 1e-9);

  const rectangle = {kind: 'rectangle', center: [0, 0, 0], u: [1, 0, 0], v: [0, 1, 0]};
  assertNear(dragged(rectangle, flat, [220, 200], [-50, 9]).u, [1.5, 0, 0], 1e-9);
  const {u, v} = dragged(rectangle, flat, [320, 136], [70, 64]);
  assertNear([...u, ...v], [0, 0, -1, 0, 1, 0], 1e-9);
});

test('a stroke is cut where it passes the eye', () => {
  const lens = Lens.of(front, size);
  assert.deepEqual(projected([[1, -7, 0], [1, -9, 0]], lens, 0), []);
  const ends = projected([[1, -9, 0], [1, 0, 0]], lens, 0).map(([x]) => x);
  assertNear(ends, [2 * size[0], pixelOf(front, [1, 0, 0])[0]], 1e-6);
});

test('a relief keeps slopes and thin things, and only guesses across gaps', () => {
  const projection = {...Lens.of(flat, size).projection, near_z: 0, far_z: 10};
  const [width, height] = size;
  const slope = x => 0.2 + x / 1e4;
  const column = x => x === 203 ? 0.9 : x < 400 ? slope(x) : 0;
  const values = Float32Array.from({length: width * height}, (_, cell) => column(cell % width));
  const {vertices, strips, surfaceCount} =
      reliefOf({width, height, values}, projection, size, 4000);
  const pointsOf = indices =>
      [...indices]
          .filter(index => index !== restart)
          .map(index => [Math.round(vertices[3 * index] * width), vertices[3 * index + 2]]);
  const surface = pointsOf(strips.subarray(0, surfaceCount));
  for (const [x, nearness] of surface) {
    // A rim is off by the slope across it.
    const [expected, tolerance] = x === 200 || x === 208 ? [0.9, 2e-3] : [slope(x), 2e-4];
    assertNear([nearness], [expected], tolerance);
  }
  assert.equal(Math.max(...surface.map(([x]) => x)), 400);
  for (let at = 0; at + 2 < surfaceCount; ++at) {
    const corners = pointsOf(strips.subarray(at, at + 3));
    if (corners.length === 3) assertNear([corners[0][1]], [corners[2][1]], 0.01);
  }
  assert(pointsOf(strips.subarray(surfaceCount)).some(([x]) => x === 192));
});

test('a view past the limits keeps its shape', () => {
  assert.deepEqual(limited([801, 600], 1000, 1e6), [801, 600]);
  assert.deepEqual(limited([4000, 1000], 1000, 1e6), [1000, 250]);
  assert.deepEqual(limited([4000, 1000], 9000, 1e6), [2000, 500]);
});

test('rates are those of the last second, and latency runs from the input shown', () => {
  const meter = new Meter();
  for (let step = 1; step <= 30; ++step) {
    meter.asked(step, 100 * step - 70);
    meter.shown(step, 500 * step, 100 * step);
  }
  meter.shown(30, 15500, 3050);
  assert.deepEqual(meter.rates(3050), {framesASecond: 11, bitsASecond: 44000});
  assert.equal(meter.latencyMs, 70);
  assert.deepEqual(meter.rates(5000), {framesASecond: 0, bitsASecond: 0});
});

test('the server chooses the camera until the user moves or the scene is edited', () => {
  const views = [];
  const connection = Object.assign(new Emitter(), {following: null, follow() {}});
  connection.send = view => views.push(view.camera);
  const steering = new Steering(connection, new Meter(), () => {});
  const drawn = camera => {
    steering.flush();
    steering.drawn({input: views.length, camera});
    return steering.camera;
  };
  steering.resize(size);
  assert.deepEqual(drawn({...front, height: 3}), front);
  connection.dispatchEvent(Object.assign(new Event('state'), {detail: {revision: 2}}));
  assert.deepEqual(drawn(flat), front);
  steering.ask({view: 'top'});
  steering.drawn({input: views.length, camera: flat});
  assert.deepEqual(steering.camera, front);
  assert.deepEqual(drawn(flat), flat);
  assert.deepEqual(views, [undefined, front, {view: 'top'}]);
});

test('a patch leaves its original alone', () => {
  const before = {list: [1, 2, 3], 'a/b': {'~': 1}, gone: null};
  const text = JSON.stringify(before);
  const after = patched(before, [
    {op: 'remove', path: '/list/0'},
    {op: 'add', path: '/list/-', value: {deep: [0]}},
    {op: 'add', path: '/list/1', value: 9},
    {op: 'replace', path: '/list/3/deep/0', value: null},
    {op: 'replace', path: '/a~1b/~0', value: 2},
    {op: 'remove', path: '/gone'},
  ]);
  assert.deepEqual(after, {list: [2, 9, 3, {deep: [null]}], 'a/b': {'~': 2}});
  assert.equal(JSON.stringify(before), text);
});

test('parcels are whole however they are cut and mingled', () => {
  const header = {type: 'picture', id: 1, parts: [{bytes: 2}, {bytes: 0}, {bytes: 1}]};
  const text = new TextEncoder().encode(JSON.stringify(header));
  const words = (...numbers) => new Uint8Array(Uint32Array.from(numbers).buffer);
  const bytes = [...words(text.length), ...text, 5, 6, 7];
  const chunk = (number, from, to) =>
      Uint8Array.of(...words(number, bytes.length, from), ...bytes.slice(from, to)).buffer;
  const expected = {header, parts: [[5, 6], [], [7]].map(part => Uint8Array.from(part))};
  const parcels = new Parcels();
  for (let cut = 1; cut < bytes.length; ++cut) {
    assert.equal(parcels.add(chunk(1, 0, cut)), null);
    assert.equal(parcels.add(chunk(2, 0, cut)), null);
    assert.deepEqual(parcels.add(chunk(3, 0)), expected);
    parcels.drop(2);
    assert.deepEqual(parcels.add(chunk(1, cut)), expected);
    assert.equal(parcels.unfinished.size, 0);
  }
});
