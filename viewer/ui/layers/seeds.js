// Where streamlines, pathlines and particles start.

import {add, between, scaled, subtract, worldAxes} from '../../viewport/vectors.js';
import {button, iconButton} from '../buttons.js';
import {form, objectTarget} from '../controls/form.js';
import {choice, number, slider, vector} from '../controls/inputs.js';
import {namePicker} from '../controls/names.js';
import {div, indices, keyedList} from '../dom.js';
import {icon} from '../icons.js';
import {defaultsFor} from '../model/edits.js';
import {mainAxis, tidied} from '../model/space.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../tools/handles.js').Grip} Grip */
/** @typedef {import('../types').Keys} Keys */
/** @typedef {import('../types').Target} Target */
/** @typedef {import('../../protocol').Vec3} Vec3 */
/** @typedef {import('../types').Control<Layer>} Control */

const SHAPES = {
  line: 'Line',
  plane: 'Plane',
  sphere: 'Sphere',
  points: 'Points',
  patch: 'Patches'
};
const USUAL_COUNT = 100;
/** A longer list of points comes from a script, and is not for editing one by one. */
const MOST_EDITED = 100;

/** @type {(seeds: any) => Keys} A list of points as a shape like the others. */
const asShape = seeds => Array.isArray(seeds) ? {shape: 'points', points: seeds} : seeds || {};

/** @type {(shape: Keys) => unknown} */
const asSeeds = shape => shape.shape === 'points' ? shape.points : shape;

/**
 * @param {unknown} asked May leave the shape or the count to the server.
 * @param {unknown} chosen
 */
function resolved(asked, chosen) {
  const [mine, theirs] = [asShape(asked), asShape(chosen)];
  if (Array.isArray(asked)) return asked;
  return mine.shape in SHAPES ? {count: theirs.count, ...mine} : chosen || asked;
}

/** @type {(layer: Layer) => unknown} */
export const seedsOf = ({asked, chosen}) => resolved(asked.seeds, chosen.seeds);

/**
 * The change for new seeds. The default direction and duration depend on whether seeds are given,
 * so the first change keeps them as they are.
 * @param {unknown} seeds
 * @param {Layer} layer
 */
export function seedsChange(seeds, layer) {
  if (!seeds) return defaultsFor(['seeds', 'direction', 'duration']);
  return {...layer.isSet('seeds') ? {} : layer.asChosen(['direction', 'duration']), seeds};
}

/** @type {(layer: Layer) => unknown[]} */
export const emittersOf = layer =>
    (layer.get('emitters') || [])
        .map(
            (/** @type {unknown} */ emitter, /** @type {number} */ at) =>
                resolved(emitter, (layer.chosen.emitters || [])[at]));

/** @type {(shape: Keys) => Vec3|undefined} */
const middleOf = ({center, from, to, points = []}) =>
    center || (from && between(from, to, 0.5)) || points[0];

/**
 * A shape of another kind, about where the old one was.
 * @param {string} shape
 * @param {Keys} old
 * @param {Layer} layer
 * @returns {Keys}
 */
function reshaped(shape, old, layer) {
  const {focus, size, toEye} = layer.gaze;
  const center = tidied(middleOf(old) || focus, size / 10);
  const radius = Number((size / 8).toPrecision(2));
  const [u, v] = [1, 2].map(turn => scaled(worldAxes[(mainAxis(toEye) + turn) % 3], radius));
  const count = old.count || USUAL_COUNT;
  const along = tidied(old.u || u, size / 10);
  switch (shape) {
    case 'line': return {shape, from: subtract(center, along), to: add(center, along), count};
    case 'plane': return {shape, center, u, v, count};
    case 'sphere': return {shape, center, radius, count};
    case 'points': return {shape, points: [center]};
    default: {
      const {patches} = layer.data;
      return {shape, patches: [patches.find(name => /^in/i.test(name)) || patches[0]], count};
    }
  }
}

/**
 * A control for each item of a list, which keeps at least one.
 * @param {string} noun
 * @param {Control} control
 * @param {(items: any[], layer: Layer) => unknown} another
 * @returns {Control}
 */
const listOf = (noun, control, another) => ({id, change}, layer) => {
  /** @type {unknown[]} */
  let items = [];
  const list = div('stack');
  const showList = keyedList(list, (/** @type {number} */ at) => {
    const label = `${noun} ${at + 1}`;
    const replace = (/** @type {unknown[]} */...others) =>
        change(items.flatMap((item, i) => i === at ? others : [item]));
    const widget = control({id: `${id}-${at}`, label, change: replace}, layer);
    const remove = iconButton(
        'remove', `Remove ${label}`, {id: `${id}-${at}-remove`, onclick: () => replace()});
    return {
      element: div(`line listed ${noun}`, widget.element, remove),
      show() {
        widget.show(items[at]);
        remove.disabled = items.length === 1;
      },
    };
  });
  const more = button(
      {id: `${id}-add`, class: 'small', onclick: () => change([...items, another(items, layer)])},
      icon('add'), `Add ${noun}`);
  return {
    element: div('stack', list, div('line', more)),
    show(latest = []) {
      items = latest;
      showList(indices(items.slice(0, MOST_EDITED)));
      more.disabled = items.length >= MOST_EDITED;
    },
  };
};

/** @type {(points: Vec3[], layer: Layer) => Vec3} */
function anotherPoint(points, layer) {
  const {right, size} = layer.gaze;
  return tidied(add(points[points.length - 1], scaled(right, size / 20)), size);
}

/**
 * @param {Layer} layer
 * @returns {import('../types').Row<Target>[]}
 */
function shapeRows(layer) {
  const shapes = Object.entries(SHAPES).filter(
      ([shape]) => shape !== 'patch' || layer.data.patches.length > 0);
  const points = listOf('point', vector, anotherPoint);
  /** @type {import('../types').Row<Target>[]} */
  const rows = [
    {
      key: 'shape',
      label: 'Shape',
      control: choice(shapes.map(([value, label]) => ({value, label})))
    },
    {
      key: 'count',
      label: 'Count',
      control: slider([1, 5000], {log: true, least: 1, whole: true}),
      when: shape => !shape.isSet('points')
    },
    {key: 'from', label: 'From', control: vector},
    {key: 'to', label: 'To', control: vector},
    {key: 'center', label: 'Centre', control: vector},
    {key: 'u', label: 'Side u', control: vector, hint: 'From the centre to an edge'},
    {key: 'v', label: 'Side v', control: vector, hint: 'From the centre to the next edge'},
    {key: 'radius', label: 'Radius', control: number({least: Number.MIN_VALUE})},
    {key: 'points', label: 'Points', control: binding => points(binding, layer), wide: true},
    {
      key: 'patches',
      label: 'Patches',
      control: namePicker(() => layer.data.patches, ''),
      wide: true,
      write: patches => patches ? {patches} : {},
    },
  ];
  return rows.map(row => ({required: true, when: shape => shape.isSet(row.key), ...row}));
}

/** @type {Control} */
export function seedShape({id, change}, layer) {
  /** @type {Keys} */
  let shown = {};
  const target = objectTarget(() => shown, keys => {
    change(asSeeds(keys.shape === shown.shape ? keys : reshaped(keys.shape, shown, layer)));
  });
  const {element, show} = form(shapeRows(layer), target, id);
  return {
    element,
    show(seeds) {
      shown = asShape(seeds);
      show();
    },
  };
}

export const emitterList = listOf('emitter', seedShape, (emitters, layer) => {
  const last = asShape(emitters[emitters.length - 1]);
  const middle = middleOf(last);
  return reshaped(
      'sphere', {count: last.count, center: middle && anotherPoint([middle], layer)}, layer);
});

/**
 * @param {Layer} layer
 * @param {string} id
 * @param {Keys} shape
 * @param {(seeds: unknown) => void} change
 * @returns {Grip[]}
 */
function shapeGrips(layer, id, shape, change) {
  const {placement} = layer;
  /** @param {Keys} keys */
  const move = keys => change(asSeeds({...shape, ...keys}));
  /** @param {Vec3} point */
  const pointIn = point => tidied(placement.pointToData(point), layer.gaze.size / 10);
  /** @param {Vec3} side */
  const sideIn = side => tidied(placement.vectorToData(side), layer.gaze.size / 10);
  switch (shape.shape) {
    case 'line':
      return [{
        handle: {
          id,
          kind: 'line',
          from: placement.pointToScene(shape.from),
          to: placement.pointToScene(shape.to)
        },
        drag: ({from, to}) => move({from: pointIn(from), to: pointIn(to)}),
      }];
    case 'plane':
      return [{
        handle: {
          id,
          kind: 'rectangle',
          center: placement.pointToScene(shape.center),
          u: placement.vectorToScene(shape.u),
          v: placement.vectorToScene(shape.v)
        },
        drag: ({center, u, v}) => move({center: pointIn(center), u: sideIn(u), v: sideIn(v)}),
      }];
    case 'sphere':
      return [{
        handle: {
          id,
          kind: 'sphere',
          center: placement.pointToScene(shape.center),
          radius: shape.radius * placement.meanScale
        },
        drag: ({center, radius}) => move({
          center: pointIn(center),
          radius: Number((radius / placement.meanScale).toPrecision(4))
        }),
      }];
    case 'points': {
      /** @type {Vec3[]} */
      const points = shape.points;
      return points.slice(0, MOST_EDITED)
          .map(
              (point, at) => ({
                handle: {id: `${id}-${at}`, kind: 'point', position: placement.pointToScene(point)},
                drag: ({position}) =>
                    move({points: points.map((old, i) => i === at ? pointIn(position) : old)}),
              }));
    }
    default: return [];
  }
}

/**
 * @param {Layer} layer
 * @returns {Grip[]}
 */
export function seedGrips(layer) {
  const emitters = emittersOf(layer);
  return [
    ...shapeGrips(
        layer, 'seeds', asShape(seedsOf(layer)), seeds => layer.set(seedsChange(seeds, layer))),
    ...emitters.flatMap(
        (emitter, at) => shapeGrips(
            layer, `emitter-${at}`, asShape(emitter),
            moved => {
              layer.set({emitters: emitters.map((old, i) => i === at ? moved : old)});
            })),
  ];
}
