// The plane of a slice, a clip or glyphs.

import {add, dot, length, normalized, scaled, worldAxes} from '../../viewport/vectors.js';
import {button, iconButton} from '../buttons.js';
import {slider, vector} from '../controls/inputs.js';
import {div, setPressed} from '../dom.js';
import {centreOf, extentOf, mainAxis, reachAlong, tidied} from '../model/space.js';
import {formatNumber} from '../numbers.js';

/** @typedef {import('../model/layer.js').Layer} Layer */
/** @typedef {import('../../protocol').Vec3} Vec3 */

/** @param {Layer} layer */
export function hasPlane(layer) {
  return layer.type === 'glyphs' ? layer.isSet('origin') || layer.isSet('normal') :
                                   layer.type === 'slice' || layer.type === 'clip';
}

/**
 * @param {Layer} layer
 * @returns {{origin: Vec3, normal: Vec3, along: Vec3, axis: number}} `along` is the unit normal,
 *     turned so that positions count as coordinates do. `axis` is -1 for an oblique plane.
 */
function planeOf(layer) {
  const normal = layer.get('normal') || worldAxes[2];
  const main = mainAxis(normal);
  const along = scaled(normalized(normal), Math.sign(normal[main]));
  return {
    origin: layer.get('origin') || centreOf(layer.data.bounds),
    normal,
    along,
    axis: along[main] > 1 - 1e-12 ? main : -1
  };
}

/** @param {Layer} layer */
export function describePlane(layer) {
  const {origin, axis} = planeOf(layer);
  return axis < 0 ? 'oblique' : `${'xyz'[axis]} = ${formatNumber(origin[axis])}`;
}

/**
 * @param {Layer} layer
 * @returns {import('../tools/handles.js').Grip[]}
 */
export function planeGrips(layer) {
  const {placement, report: {bounds}} = layer;
  if (!hasPlane(layer) || !bounds) return [];
  const {origin, normal} = planeOf(layer);
  return [{
    handle: {
      id: 'plane',
      kind: 'plane',
      origin: placement.pointToScene(origin),
      normal: placement.normalToScene(normal),
      bounds
    },
    drag: to => layer.set({
      origin: tidied(placement.pointToData(to.origin), layer.gaze.size / 10),
      normal: tidied(placement.normalToData(to.normal), 0.1),
    }),
  }];
}

/** @type {import('../types').Control<Layer>} */
function orientation({id, change}, layer) {
  const axes = [...'XYZ'].map(
      (name, axis) => button(
          {
            id: `${id}-${'xyz'[axis]}`,
            'aria-label': `Normal along ${name}`,
            onclick: () => change(worldAxes[axis])
          },
          name));
  const flip = iconButton(
      'flip', 'Flip the normal',
      {id: `${id}-flip`, onclick: () => change(scaled(planeOf(layer).normal, -1))});
  const face = iconButton(
      'facing', 'Face the camera', {id: `${id}-camera`, onclick: () => change(layer.gaze.toEye)});
  return {
    element: div('line', div('segments', ...axes), flip, face),
    show: () => axes.forEach((one, axis) => setPressed(one, axis === planeOf(layer).axis)),
  };
}

/** @type {import('../types').Row<Layer>[]} */
export const PLANE_ROWS = [
  {
    key: 'axis',
    label: 'Plane',
    control: orientation,
    required: true,
    when: hasPlane,
    write: normal => ({normal}),
  },
  {
    key: 'position',
    label: 'Position',
    hint: 'Along the normal',
    control: slider(layer => reachAlong(layer.data.bounds, planeOf(layer).along)),
    required: true,
    when: hasPlane,
    read: layer => dot(planeOf(layer).origin, planeOf(layer).along),
    write(position, layer) {
      const {origin, along} = planeOf(layer);
      const moved = add(origin, scaled(along, position - dot(origin, along)));
      return {origin: tidied(moved, 1e-8 * length(extentOf(layer.data.bounds)))};
    },
  },
  {
    key: 'origin',
    label: 'Origin',
    control: vector,
    when: hasPlane,
    read: layer => planeOf(layer).origin
  },
  {
    key: 'normal',
    label: 'Normal',
    control: vector,
    when: hasPlane,
    required: true,
    read: layer => planeOf(layer).normal
  },
];
